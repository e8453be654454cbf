import re
import shutil
import signal
import subprocess
import sys

import httpx
import psutil
import pytest

from celebvoices.runtime.networks import SEGMENTATION, fetch
from tests.main_job import SHOW, ended, upload
from tests.processes import COMMAND, all_ended, wait_until


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_service(start_server, stop):
    with start_server(engine="classic", web_processes=2) as server:
        wait_until(lambda: "Engine: classic" in server.log)
        supervisor = psutil.Process(server.process.pid)
        wait_until(lambda: len(supervisor.children()) == 5)  # two for the web, and three workers
        children = supervisor.children(recursive=True)
        server.process.send_signal(stop)
        assert server.process.wait(60) == (0 if stop == signal.SIGINT else -stop)
        wait_until(lambda: all_ended(children), 30)
        assert "Traceback" not in server.log


def test_the_first_start_prints_a_link_and_a_second_on_its_port_says_why_not(start_server):
    with start_server("--no-worker") as server, httpx.Client() as browser:
        browser.post(wait_until(lambda: re.search(r"http\S+/login/\S+", server.log))[0])
        assert browser.get(f"{server.url}/api/v1/me").json()["is_owner"]

        second = subprocess.run([*COMMAND, "serve"], env=server.env, capture_output=True, text=True)
        assert (second.returncode, second.stderr[:23]) == (1, "Error: Cannot listen on")

        del server.env["CELEBVOICES_PORT"]
        assert server.sign_in_link().startswith(f"{server.url}/login/")


def test_shows_wait_for_a_missing_network_and_then_go_on(start_server, tmp_path, monkeypatch):
    network = fetch(SEGMENTATION, None)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    with start_server(models=tmp_path) as server:
        wait_until(lambda: f"{SEGMENTATION.file_name} in {tmp_path}" in server.log)
        show_id = upload(server.api, "/api/v1/shows", SHOW)
        wait_until(lambda: "Shows are waiting" in server.api.get("/shows").text)
        assert server.api.get(f"/api/v1/shows/{show_id}").json()["status"] == "queued"
        shutil.copy(network, tmp_path / "arriving")
        (tmp_path / "arriving").rename(tmp_path / SEGMENTATION.file_name)
        assert wait_until(lambda: ended(server.api, show_id))["status"] == "ready"


def test_the_demo_leaves_the_real_archive_alone(start_server):
    with start_server("--demo", "--no-worker") as server:
        wait_until(lambda: server.api.get("/api/v1/shows").json()["items"])
        assert "scripts/run serve" in server.api.get("/").text
        assert [path.name for path in server.data.parent.iterdir()] == ["demo"]


def test_a_wrong_setting_is_named():
    answer = subprocess.run(
        ["env", "CELEBVOICES_ENGINE=fast", *COMMAND, "login"], capture_output=True, text=True
    )
    assert answer.stderr.startswith("Error: CELEBVOICES_ENGINE: Input should be")


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import app.cli.main", {"fastapi", "numpy", "pydantic", "sqlalchemy"}),
        (
            "import app.wiring, app.web.application as web; app.wiring.wire(); web.create_app()",
            {"apprise", "celery", "huggingface_hub", "matplotlib", "openvino", "scipy", "sklearn"},
        ),
    ],
)
def test_help_and_the_web_process_import_nothing_heavy(code, unwanted):
    loaded = subprocess.check_output(
        [sys.executable, "-c", f"import sys; {code}; print(*sys.modules)"], text=True
    )
    assert unwanted & set(loaded.split()) == set()
