"""docker-compose.yml, without a Docker engine: Compose reads it, and its commands run natively."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from ipaddress import ip_network
from pathlib import Path

import httpx
import pytest
from fastapi.testclient import TestClient
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from tests.main_job import do_main_job
from tests.processes import environment, free_port, wait_until

ROOT = Path(__file__).parents[2]


@pytest.fixture
def read_compose(tmp_path):
    if not shutil.which("docker-compose"):
        pytest.skip("needs docker-compose on PATH")
    # A copy, away from the developer's .env.
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)

    def read(**variables):
        command = ["docker-compose", "config", "--format", "json"]
        variables["PATH"] = os.environ["PATH"]
        return subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)

    return read


def test_there_is_no_default_password(read_compose):
    refusal = read_compose()
    assert refusal.returncode != 0
    assert "POSTGRES_PASSWORD" in refusal.stderr


def test_only_the_web_is_published_and_all_is_checked_and_kept(read_compose):
    services = json.loads(read_compose(POSTGRES_PASSWORD="chosen").stdout)["services"]
    assert {name for name, service in services.items() if "ports" in service} == {"web"}
    assert services["web"]["ports"][0]["host_ip"] == "127.0.0.1"
    assert all("healthcheck" in service for service in services.values())
    assert all(services[name]["volumes"] for name in ("web", "worker", "postgres"))
    assert "\nUSER 1000\n" in (ROOT / "Dockerfile").read_text()


def test_a_proxy_on_the_host_is_believed_and_nobody_else(read_compose, application, client):
    compose = json.loads(read_compose(POSTGRES_PASSWORD="chosen").stdout)
    trusted = compose["services"]["web"]["environment"]["FORWARDED_ALLOW_IPS"]
    gateway = next(ip_network(compose["networks"]["default"]["ipam"]["config"][0]["subnet"]).hosts())
    for peer, seen in ((str(gateway), "203.0.113.7"), ("192.168.1.20", "192.168.1.20")):
        browser = TestClient(ProxyHeadersMiddleware(application, trusted), client=(peer, 50000))
        browser.post("/login", data={"name": "admin"}, headers={"X-Forwarded-For": "203.0.113.7"})
        assert client.get("/api/v1/audit").json()["items"][0]["detail"] == f"admin, from {seen}"


def test_its_commands_do_the_main_job(read_compose, empty_database_url, tmp_path):
    """The hosts, ports and volume become local ones, and the test database stands in for the image's."""
    text = read_compose(POSTGRES_PASSWORD="chosen").stdout
    web_port = free_port()
    local = {"8000": web_port, "6379": free_port(), "0.0.0.0": "127.0.0.1", "//redis:": "//127.0.0.1:"}
    services = json.loads(text)["services"]

    def here(value):
        for theirs, ours in local.items():
            value = value.replace(theirs, str(ours))
        return value

    variables = {name: here(value) for name, value in services["worker"]["environment"].items()}
    variables |= environment(
        data=tmp_path / "data", database_url=empty_database_url, engine="classic", words="off"
    )
    variables["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"env": variables, "cwd": tmp_path}

    def is_healthy(name):
        check = [here(part) for part in services[name]["healthcheck"]["test"][1:]]
        return subprocess.run(check, capture_output=True, **options).returncode == 0

    assert not is_healthy("worker")
    with ExitStack() as stack:
        for name in ("redis", "web", "worker", "worker"):
            process = stack.enter_context(
                subprocess.Popen([*map(here, services[name]["command"])], **options)
            )
            stack.callback(process.terminate)
        for name in ("redis", "web", "worker"):
            wait_until(lambda name=name: is_healthy(name))
        token = subprocess.check_output(["celebvoices", "token", "create", "test"], text=True, **options)
        headers = {"Authorization": f"Bearer {token.strip()}"}
        with httpx.Client(base_url=f"http://127.0.0.1:{web_port}", headers=headers, timeout=60) as api:
            do_main_job(api)
