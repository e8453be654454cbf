import ast
import tomllib
from pathlib import Path
from string import Formatter

import pytest
from sqlalchemy import text
from sqlalchemy.exc import StatementError

from app.core.resources import PACKAGE
from app.jobs import Job
from celebvoices.base.messages import Message, wording

ROOTS = PACKAGE, PACKAGE.with_name("celebvoices")


def test_every_code_is_worded_once_with_the_values_that_it_is_given():
    used = set()
    for path in (path for root in ROOTS for path in root.rglob("*.py")):
        for call in ast.walk(ast.parse(path.read_text())):
            is_message = isinstance(call, ast.Call) and getattr(call.func, "id", "") == "Message"
            if is_message and isinstance(code := call.args[0], ast.Constant):
                wanted = {name for _, name, _, _ in Formatter().parse(wording()[code.value]) if name}
                assert {keyword.arg for keyword in call.keywords} == wanted, (path, code.value)
                used.add(code.value)
    files = [file for root in ROOTS for file in root.rglob("messages.toml")]
    codes = [code for file in files for code in tomllib.loads(file.read_text())]
    assert sorted(codes) == sorted(used | {"review_times"})  # which only a migration gives


def test_a_cause_is_stored_as_its_code_and_worded_when_shown(session, client):
    cause = Message("in_file", filename="{a}.ts", cause=Message("media_changed", path=Path("/x")))
    session.add(
        job := Job(kind="test", subject_id=1, queue="clips", priority=1, status="failed", cause=cause)
    )
    session.commit()
    assert "has changed" not in session.scalar(text("SELECT cause FROM jobs"))
    worded = client.get(f"/api/v1/jobs/{job.id}").json()["cause"]
    assert worded == "{a}.ts: /x has changed since it was added. Add it again as a new show."
    job.cause = "A sentence."
    with pytest.raises(StatementError, match="has no code"):
        session.flush()


def test_a_code_of_a_feature_that_was_taken_out_still_reads():
    assert str(Message("gone", name="Ada", count=2)) == "gone: Ada, 2"
