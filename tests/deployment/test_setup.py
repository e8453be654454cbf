"""`scripts/setup`, in a copy that has a PATH of its own and nothing to install."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def write_program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def write_older_python(path):
    """Answers `-c CODE` as 3.14 would, and has a pip."""
    run_code = f'exec "{sys.executable}" -c "import sys; sys.version_info = (3, 14, 0); $2"'
    write_program(path, f'[ "$1" != -c ] || {run_code}')


@pytest.fixture
def checkout(tmp_path):
    """With a `.venv` of an older Python, which is also the only one on the PATH."""
    (tmp_path / "scripts").mkdir()
    shutil.copy(ROOT / "scripts" / "setup", tmp_path / "scripts")
    (tmp_path / "pyproject.toml").touch()
    # Found before the real pip, since `python -m` looks in the working folder first.
    (tmp_path / "pip.py").write_text("import sys; print(*sys.argv[1:], file=open('pip.log', 'a'))")
    for python in ("bin/python3", ".venv/bin/python"):
        write_older_python(tmp_path / python)
    (tmp_path / ".venv" / "leftover").touch()
    for name in ("bash", "cat", "cksum", "dirname", "ffmpeg", "ffprobe", "tee"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    return tmp_path


def set_up(checkout):
    command = checkout / "scripts" / "setup"
    return subprocess.run(command, env={"PATH": str(checkout / "bin")}, capture_output=True, text=True)


def test_an_older_environment_is_replaced_once(checkout):
    write_program(checkout / "bin" / "python3.15", f'exec "{sys.executable}" "$@"')
    first = set_up(checkout)
    assert first.returncode == 0, first.stderr
    assert "Replacing .venv" in first.stderr
    assert not (checkout / ".venv" / "leftover").exists()
    version = subprocess.check_output([checkout / ".venv/bin/python", "-VV"], text=True)
    assert sys.version in version

    second = set_up(checkout)
    assert second.returncode == 0
    assert "Replacing" not in second.stderr
    assert (checkout / "pip.log").read_text().count("install") == 1


def test_without_a_recent_python_it_says_how_to_get_one_and_deletes_nothing(checkout):
    result = set_up(checkout)
    assert result.returncode == 1
    assert "needs Python 3.15" in result.stderr
    assert "uv python install 3.15" in result.stderr
    assert (checkout / ".venv" / "leftover").exists()
