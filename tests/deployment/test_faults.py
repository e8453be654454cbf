from tests.faults import run_with_faults

HASTE = {"lease_seconds": 10, "max_attempts": 3}


def test_four_shows_survive_faults_on_the_embedded_broker(start_server, tmp_path, monkeypatch):
    run_with_faults(start_server, tmp_path, monkeypatch, 4, **HASTE)
