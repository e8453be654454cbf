from datetime import timedelta

from sqlalchemy import update

from app.archive.tables.words import Transcript
from app.core.database import now, transaction
from app.features.alerts.tables import Delivery
from app.jobs import Job
from tests.airings import air, enrol, say
from tests.receivers import HttpReceiver, MailReceiver


def add(client, url, **fields):
    return client.post(
        "/api/v1/alerts/destinations", json={"name": "A", "url": url, **fields}
    ).raise_for_status()


def test_a_match_is_told_once_when_its_words_or_its_speaker_arrive(client, run_jobs):
    ana, rui = enrol("Ana"), enrol("Rui")
    saved = client.post("/api/v1/searches", json={"name": "Homes", "q": "hous*", "speaker_id": ana}).json()
    turns, lines = (
        [(ana, 0, 9, "named"), (rui, 9, 20, "named")],
        {1: "Housing is dear. Yes.", 10: "Houses too."},
    )
    with HttpReceiver() as hook, MailReceiver() as mail:
        for url in (hook.url, mail.url):
            add(client, url, search_ids=[saved["id"]], appearances=False)
        say(air(turns, now() - timedelta(days=9)), lines)
        show = say(air(turns, now(), channel="One"), lines)
        say(show, {1.1: "Housing is deer.", 10: "Houses too."})
        client.post(f"/api/v1/speakers/{ana}/merge", json={"source_id": rui}).raise_for_status()
        assert run_jobs("alerts") == []
    events = [(each.json["type"], each.json["data"]["quote"]["text"]) for each in hook.received]
    assert events == [("quote.found", "Housing is dear."), ("quote.found", "Houses too.")]
    assert [each["Subject"] for each in mail.received] == ["Homes: Ana in News"] * 2
    text = mail.received[0].get_body(("plain",)).get_content()
    assert all(
        part in text for part in ("“Housing is dear.”", "automatic transcript", f"/shows/{show}?t=1.0")
    )


def test_mail_waits_a_minute_for_its_quote_and_a_webhook_does_not(client, run_jobs):
    def run():
        with transaction() as session:
            session.execute(update(Job).values(due_at=now()))
        run_jobs("alerts")

    with HttpReceiver() as hook, MailReceiver() as mail:
        for url in (hook.url, mail.url):
            add(client, url)
        soon, late = (air([(enrol(name), 0, 9, "named")], now()) for name in ("Ana", "Rui"))
        with transaction() as session:
            session.add_all(Transcript(show_id=show, track=1) for show in (soon, late))
        run()
        assert (len(hook.received), mail.received) == (2, [])
        say(soon, {1: "Housing is dear."})
        run()
        [first] = mail.received
        assert "“Housing is dear.” (automatic transcript)" in first.get_body(("plain",)).get_content()
        with transaction() as session:
            session.execute(update(Delivery).values(created_at=now() - timedelta(seconds=61)))
        run()
        assert [each["Subject"] for each in mail.received] == ["Ana in News", "Rui in News"]
