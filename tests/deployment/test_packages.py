"""What people install runs the main job outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.main_job import do_main_job

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    return subprocess.run([*map(str, command)], check=True, capture_output=True, text=True, **options).stdout


def wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT)
    (path,) = folder.glob("*.whl")
    top_level = {name.split("/")[0] for name in zipfile.ZipFile(path).namelist() if ".dist-info" not in name}
    assert top_level == {"app", "celebvoices", "worker"}
    return path


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_package_does_the_main_job(package, tmp_path, start_server, monkeypatch):
    python = tmp_path / "venv" / "bin" / "python"
    venv.create(tmp_path / "venv", symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", python, "install"]
    if os.environ.get("TEST_FRESH_DEPENDENCIES"):
        run(*pip, package(tmp_path))
    else:
        # This environment lends its libraries. A plain path leaves its link to the checkout unread.
        run(*pip, "--no-deps", package(tmp_path))
        (site,) = tmp_path.glob("venv/lib/*/site-packages")
        (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    assert str(tmp_path) in run(python, "-c", "import app; print(app.__file__)", cwd=tmp_path)
    with start_server(command=[python.with_name("celebvoices")]) as server:
        do_main_job(server.api)
    shutil.rmtree(tmp_path / "venv")
