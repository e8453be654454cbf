import subprocess

import pytest
from kombu.exceptions import OperationalError
from pydantic import ValidationError

from app.jobs.broker import celery_app
from tests.processes import free_port, wait_until


def refusal(url):
    with celery_app(url).connection_for_write() as connection:
        try:
            connection.ensure_connection(max_retries=0)
        except OperationalError as error:
            return str(error)
    return None


def test_rediss_checks_the_certificate_and_its_name(tmp_path):
    port, key, certificate = free_port(), tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    command = f"redis-server --bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no".split()
    files = ["--tls-cert-file", certificate, "--tls-key-file", key, "--save", ""]
    with subprocess.Popen([*command, *files], stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: refusal(f"rediss://127.0.0.1:{port}/0?ssl_ca_certs={certificate}") is None, 30)
            assert "self-signed" in str(refusal(f"rediss://127.0.0.1:{port}/0"))
            assert "mismatch" in str(refusal(f"rediss://localhost:{port}/0?ssl_ca_certs={certificate}"))
        finally:
            server.kill()


def test_a_mistyped_option_does_not_turn_the_check_off(configure):
    with pytest.raises(ValidationError, match="ssl_cert_reqs"):
        configure(broker_url="rediss://127.0.0.1/0?ssl_cert_reqs=require")
