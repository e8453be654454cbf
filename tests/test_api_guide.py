import re
from pathlib import Path

from standardwebhooks.webhooks import Webhook

from app.features.demo import SUITE
from app.web.application import API, route_table
from celebvoices.media.probe import probe
from tests.receivers import HttpReceiver

GUIDE = (Path(__file__).parents[1] / "docs/api.md").read_text(encoding="utf-8")


def test_the_examples_run(start_server, tmp_path, monkeypatch):
    for folder in ("speakers", "shows"):
        (tmp_path / folder).symlink_to(SUITE / folder)
    names = {}
    with start_server() as server, HttpReceiver() as hook:
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("CELEBVOICES_URL", server.url)
        monkeypatch.setenv("CELEBVOICES_TOKEN", server.token)
        monkeypatch.setenv("WEBHOOK_URL", hook.url)
        for example in re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL):
            exec(example, names)
        [request] = hook.wait_for(1)
    assert Webhook(names["secret"]).verify(request.body, request.headers)["type"] == "test"
    assert (
        names["row"]["group"] == "Harbour Party"
        and names["row"]["total_seconds"] >= names["turn"]["duration"]
    )
    for name in ("march.csv", "show.csv", "show.json", "show.vtt", "feed.atom"):
        assert "Bruno Figment" in Path(name).read_text(encoding="utf-8"), name
    for name in ("clip.mp4", "reel.mp4"):
        assert probe(tmp_path / name).seconds > names["turn"]["duration"]


def test_the_routes_that_it_names_exist():
    routes = {
        f"{method} {re.sub(r'{.*?}', '{id}', path)}"
        for path, methods, _ in route_table()
        for method in methods
    }
    named = {f"{method} {API}{path}" for method, path in re.findall(r"`([A-Z]+) (/\S+)`", GUIDE)}
    assert named and named <= routes
