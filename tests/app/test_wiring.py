"""What import-linter cannot see of the layout."""

import re
import shutil
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter

import grimp

from app import wiring
from app.core.events import listeners_of
from app.core.parts import installed_parts
from app.core.resources import PACKAGE
from tests.processes import environment

IN_A_COPY = """
from fastapi.testclient import TestClient
import app, worker
from app.cli.main import commands
from app.core.database import transaction
from app.core.migrate import migrate
from app.jobs.registry import registry
from app.web import credentials
from app.web.application import create_app
from app.web.tables import User

migrate()
with transaction() as session:
    _, token = credentials.issue(session, User(name="a", name_key="a", role="admin"), "token")
client = TestClient(create_app(), headers={"Authorization": f"Bearer {token}"})
ids = [client.post("/api/v1/speakers", json={"name": name}).json()["id"] for name in "AB"]
merged = client.post(f"/api/v1/speakers/{ids[0]}/merge", json={"source_id": ids[1]})
page = client.get(f"/speakers/{ids[0]}")
codes = merged.status_code, page.status_code, client.get("/alerts").status_code
print(app.__file__, *codes, *registry().queues)
print("/alerts" in page.text, "/feeds" in page.text, "/reports" in page.text, "/review" in page.text)
"""


def test_no_package_imports_one_that_imports_it_not_even_its_parent():
    graph, needs = grimp.build_graph("app", "celebvoices", "worker"), defaultdict(set)

    def package(module):
        return module if graph.find_children(module) else module.rpartition(".")[0]

    for module in graph.modules:
        needs[package(module)] |= set(map(package, graph.find_modules_directly_imported_by(module)))
    order = list(TopologicalSorter({each: own - {each} for each, own in needs.items()}).static_order())
    assert order.index("app.archive.tables") < order.index("app.archive.segments")


def test_the_wiring_lists_every_feature_and_exactly_who_listens():
    features = {f"features.{path.parent.name}" for path in PACKAGE.glob("features/*/__init__.py")}
    assert {part.package for part in wiring.FEATURES} == features
    listed = {part.package: {kind.__name__ for kind in part.listens_to} for part in installed_parts()}
    listening = [".".join(path.relative_to(PACKAGE).parent.parts) for path in PACKAGE.rglob("listeners.py")]
    assert {name: own for name, own in listed.items() if own} == {n: set(listeners_of(n)) for n in listening}


def test_a_feature_goes_with_its_package_and_one_line(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "app", ignore=shutil.ignore_patterns("suite"))
    for name in ("templates", "static", "migrations"):
        (tmp_path / name).symlink_to(PACKAGE.parent / name)
    lines = (PACKAGE / "wiring.py").read_text()
    for feature in ("alerts", "feeds", "reports", "clips", "imports", "voices", "demo"):
        shutil.rmtree(tmp_path / "app/features" / feature)
        lines, count = re.subn(rf'.*Part\("features.{feature}".*\n', "", lines)
        assert count == 1
    (tmp_path / "app/wiring.py").write_text(lines)
    variables = environment(data=tmp_path / "data", broker_url="memory://")
    done = subprocess.run(
        [sys.executable, "-c", IN_A_COPY], cwd=tmp_path, env=variables, capture_output=True, text=True
    )
    queues = "analysis samples matching playback words"
    assert done.stdout == f"{tmp_path}/app/__init__.py 200 200 404 {queues}\nFalse False False True\n", (
        done.stderr
    )
