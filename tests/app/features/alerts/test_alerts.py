from datetime import timedelta

import pytest
from apprise.plugins.discord import NotifyDiscord
from sqlalchemy import delete, select, update
from standardwebhooks.webhooks import Webhook

from app.archive.counting.appearances import Appearance
from app.archive.segments.totals import recount
from app.archive.tables.segments import Segment
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Speaker
from app.core.database import now, transaction
from app.features.alerts.jobs import RETRY_SECONDS
from app.features.demo import SUITE
from app.jobs import Job
from tests.airings import AWKWARD_NAME, add_turns, air, enrol, place_turns
from tests.corpus import MODELS
from tests.processes import free_port
from tests.receivers import HttpReceiver, MailReceiver

DESTINATIONS = "/api/v1/alerts/destinations"


@pytest.fixture
def hook():
    with HttpReceiver() as receiver:
        yield receiver


def add(client, url, **fields):
    return client.post(DESTINATIONS, json={"name": "Editor", "url": url, **fields}).raise_for_status().json()


def log(client):
    return client.get("/api/v1/alerts/deliveries").json()["items"]


def retry_now(run_jobs):
    with transaction() as session:
        session.execute(update(Job).values(due_at=now()))
    run_jobs("alerts")


def rewrite(show_ids, turns):
    with transaction() as session:
        session.execute(delete(Segment).where(Segment.show_id.in_(show_ids)))
        for show_id in show_ids:
            place_turns(session, session.get(Show, show_id), turns)
        recount(session, show_ids, session.scalars(select(Speaker.id)).all())


def test_an_appearance_is_told_once_and_signed(client, hook, run_jobs):
    secret = add(client, hook.url)["secret"]
    ze, twin = enrol(AWKWARD_NAME), enrol("Twin")
    show = air([(ze, 1, 5, "named"), (ze, 9, 12, "named"), (twin, 20, 30, "suggested")], now())
    rewrite([show], [])
    rewrite([show], [(ze, 1.2, 5.5, "confirmed"), (ze, 40, 50, "named")])
    client.post(f"/api/v1/speakers/{twin}/merge", json={"source_id": ze}).raise_for_status()
    run_jobs("alerts")
    [request] = hook.received
    event = Webhook(secret).verify(request.body, request.headers)
    assert event["type"] == "appearance.found"
    assert event["data"]["speaker"] == {"id": ze, "name": AWKWARD_NAME}
    assert [event["data"][key] for key in ("start", "end", "seconds")] == [1, 12, 7]


def test_analysing_and_matching_again_tell_nothing_new(client, hook, run_jobs, configure):
    configure(models=MODELS)
    add(client, hook.url)
    bruno = enrol("Bruno Figment")
    first, second = sorted((SUITE / "speakers/Bruno Figment").iterdir())

    def upload(path, file):
        answer = client.post(f"/api/v1{path}", files={"file": (file.name, file.read_bytes())})
        assert run_jobs() == []
        return answer.raise_for_status().json()["id"]

    upload(f"/speakers/{bruno}/samples", first)
    show = upload("/shows", SUITE / "shows/morning-radio.opus")
    last = client.get(f"/api/v1/shows/{show}/segments").json()["items"][-1]
    client.put(f"/api/v1/segments/{last['id']}/review", json={"speaker_id": bruno}).raise_for_status()
    client.post(f"/api/v1/shows/{show}/analysis").raise_for_status()
    upload(f"/speakers/{bruno}/samples", second)
    assert [request.json["data"]["show"]["id"] for request in hook.received] == [show]


def test_an_old_archive_sends_no_flood(client, hook):
    add(client, hook.url)
    ana = enrol("Ana")
    turns = [(ana, 0, 5, "named")]
    old = [air(turns, now() - timedelta(days=3)), air(turns, backlog=True)]
    assert log(client) == []
    recent = [air([], now() - timedelta(hours=hours), title=f"{hours} h ago") for hours in range(1, 9)]
    for _ in range(2):
        rewrite(old + recent, turns)
    assert [delivery["subject"] for delivery in log(client)] == [
        f"Ana in {hours} h ago" for hours in (3, 2, 1)
    ]


def test_work_that_is_rolled_back_tells_nobody(client, hook, session):
    add(client, hook.url)
    ana, show = enrol("Ana"), air([])
    add_turns(session, session.get(Show, show), [(ana, 0, 5, "named")])
    session.rollback()
    session.commit()
    assert log(client) == []


def test_a_destination_hears_only_of_its_speakers_and_not_while_paused(client, hook):
    ana, rui = enrol("Ana"), enrol("Rui")
    destination = add(client, hook.url, speaker_ids=[rui])
    air([(ana, 0, 5, "named"), (rui, 5, 9, "named")])
    client.patch(f"{DESTINATIONS}/{destination['id']}", json={"enabled": False})
    air([(rui, 5, 9, "named")])
    client.delete(f"/api/v1/speakers/{rui}")
    client.patch(f"{DESTINATIONS}/{destination['id']}", json={"enabled": True})
    air([(ana, 0, 5, "named")])
    assert [delivery["subject"] for delivery in log(client)] == ["Rui in News"]


def test_a_refused_webhook_is_retried_under_one_id_then_given_up_and_logged(client, hook, run_jobs):
    attempts = len(RETRY_SECONDS) + 1
    hook.statuses = [302] + [503] * (attempts - 1)
    client.post(f"{DESTINATIONS}/{add(client, hook.url)['id']}/test")
    for made in range(attempts):
        assert (log(client)[0]["status"], len(hook.received)) == ("pending", made)
        retry_now(run_jobs)
    [delivery] = log(client)
    assert (delivery["status"], delivery["attempts"][-1]["detail"]) == (
        "failed",
        "HTTP 503 Service Unavailable",
    )
    assert "HTTP 503" in client.get("/alerts").text
    client.post(f"/api/v1/alerts/deliveries/{delivery['id']}/retry")
    run_jobs("alerts")
    assert log(client)[0]["status"] == "delivered"
    assert [request.headers["webhook-id"] for request in hook.received] == [delivery["message_id"]] * (
        attempts + 1
    )


def test_people_get_one_message_a_show_in_which_names_stay_text(client, hook, run_jobs):
    with MailReceiver() as mail:
        add(client, mail.url)
        add(client, hook.chat_url + "?format=markdown")
        air([(enrol(AWKWARD_NAME), 0, 5, "named"), (enrol("@everyone [a](b)"), 5, 9, "named")])
        run_jobs("alerts")
    [message], [chat] = mail.received, hook.received
    assert message["Subject"] == f"{AWKWARD_NAME} in News, and 1 more"
    assert message.get_content_type() == "text/plain" and AWKWARD_NAME in message.get_content()
    said = chat.json["title"] + chat.json["message"]
    assert "Zé" in said and not any(markup in said for markup in ("<b>", "@everyone", "[a](b)"))


@pytest.mark.parametrize(("date_only", "when"), [(False, "2 Mar 2026, 00:00 UTC"), (True, "2 Mar 2026")])
def test_a_summary_claims_no_more_than_is_known(configure, date_only, when):
    configure(time_zone="UTC")
    appearance = Appearance(
        speaker={"id": 1, "name": "Ana"},
        show={
            "id": 1,
            "title": "News",
            "channel": None,
            "aired_at": "2026-03-02T00:00Z",
            "date_only": date_only,
        },
        segments=[{"id": 1, "start": 0, "end": 5, "confidence": 0.999, "status": "named", "url": ""}],
        start=0,
        end=5,
        seconds=5,
        url="",
    )
    assert (
        appearance.summary == f"{when} · 5 s in 1 segment · recognised automatically, lowest confidence >99%"
    )


def test_only_an_administrator_sets_destinations_and_their_passwords_never_return(client, client_as, hook):
    url = f"http://user:hunter2@{hook.address}/hunter2?key=hunter2"
    editor = client_as("editor")
    assert editor.post(DESTINATIONS, json={"name": "Editor", "url": url}).status_code == 403
    secret = add(client, url)["secret"]
    for path in (DESTINATIONS, "/alerts", "/alerts/destinations/1"):
        assert editor.get(path).status_code == 403
        text = client.get(path).text
        assert hook.address in text and "hunter2" not in text and secret not in text


@pytest.mark.parametrize(
    "url", ["", "press@example.org", "http://", "https://[", "nothing://x", "mailto://", "json://["]
)
def test_an_address_that_leads_nowhere_is_refused(client, url):
    response = client.post(DESTINATIONS, json={"name": "Editor", "url": url})
    assert (response.status_code, response.json()["error"]["fields"][0]["field"]) == (422, "url")


def test_the_forms_add_and_change_a_destination(client, hook):
    ana = enrol(AWKWARD_NAME)
    refused = client.post("/alerts", data={"name": "Editor", "url": "editor"})
    assert (refused.status_code, refused.json()["error"]["fields"][0]["field"]) == (422, "url")
    assert "<b>" not in client.get("/alerts/new").text
    assert (
        "whsec_"
        in client.post("/alerts", data={"name": "Editor", "url": hook.url, "speaker_ids": [ana]}).text
    )
    client.post("/alerts/destinations/1", data={"name": "Night editor", "every_speaker": True})
    [destination] = client.get(DESTINATIONS).json()["items"]
    assert [destination[key] for key in ("name", "enabled", "speaker_ids")] == ["Night editor", False, None]


def test_a_destination_whose_speakers_are_deleted_is_never_widened_by_saving(client, hook):
    ana, rui = enrol("Ana"), enrol("Rui")
    add(client, hook.url, speaker_ids=[rui])
    client.delete(f"/api/v1/speakers/{rui}")
    client.post("/alerts/destinations/1", data={"name": "Editor", "enabled": True}).raise_for_status()
    [destination] = client.get(DESTINATIONS).json()["items"]
    client.patch(f"{DESTINATIONS}/1", json=destination).raise_for_status()
    air([(ana, 0, 5, "named")])
    assert log(client) == []
    assert "Nobody" in client.get("/alerts").text
    for path in ("/alerts", f"/alerts/destinations/{add(client, hook.url)['id']}"):
        none_ticked = {"name": "Editor", "url": hook.url, "every_speaker": False}
        assert client.post(path, data=none_ticked).status_code == 422


def test_a_refused_recipient_costs_the_others_no_second_copy_and_the_log_says_why(client, run_jobs):
    with MailReceiver() as mail:
        mail.refused = {"gone@example.org", "left@example.org"}
        url = f"{mail.url},gone@example.org&cc=boss@example.org,left@example.org&bcc=file@example.org"
        client.post(f"{DESTINATIONS}/{add(client, url)['id']}/test")
        for _ in range(2):
            retry_now(run_jobs)
        assert sorted(mail.recipients) == ["boss@example.org", "file@example.org", "press@example.org"]
        detail = log(client)[0]["attempts"][-1]["detail"]
        assert detail.startswith('550 no such mailbox; Sending email to "gone@example.org" failed')
        mail.refused = set()
        retry_now(run_jobs)
    assert sorted(mail.recipients[3:]) == ["gone@example.org", "left@example.org"]
    assert log(client)[0]["status"] == "delivered"


def test_a_mail_server_that_is_down_is_named_as_the_cause(client, run_jobs):
    url = f"mailto://voices:hunter2@127.0.0.1:{free_port()}?from=voices@example.org&to=press@example.org"
    client.post(f"{DESTINATIONS}/{add(client, url)['id']}/test")
    run_jobs("alerts")
    detail = log(client)[0]["attempts"][0]["detail"]
    assert "Connection refused" in detail and "hunter2" not in detail


def test_a_pause_stops_retries_for_good_but_not_a_test(client, hook, run_jobs):
    hook.statuses = [503]
    add(client, hook.url)
    air([(enrol("Ana"), 0, 5, "named")])
    run_jobs("alerts")
    for enabled in (False, True, False):
        client.patch(f"{DESTINATIONS}/1", json={"enabled": enabled})
        retry_now(run_jobs)
    assert (len(hook.received), log(client)[0]["status"]) == (1, "failed")
    assert client.post("/api/v1/alerts/deliveries/1/retry").status_code == 409
    client.post(f"{DESTINATIONS}/1/test")
    run_jobs("alerts")
    assert [request.json["type"] for request in hook.received] == ["appearance.found", "test"]


def test_the_log_refreshes_for_as_long_as_a_message_waits(client, hook, run_jobs):
    hook.statuses = [503] * 4
    client.post(f"{DESTINATIONS}/{add(client, hook.url)['id']}/test")
    for attempt in range(1, 6):
        retry_now(run_jobs)
        assert ("<li data-busy" in client.get("/alerts").text) == (attempt < 5)


def test_an_address_can_be_corrected_and_keeps_its_signing_secret(client, hook, run_jobs):
    secret = add(client, f"http://127.0.0.1:{free_port()}/hunter2")["secret"]
    client.post(f"{DESTINATIONS}/1/test")
    run_jobs("alerts")
    assert client.patch(f"{DESTINATIONS}/1", json={"url": hook.chat_url}).status_code == 422
    changed = client.patch(f"{DESTINATIONS}/1", json={"url": f"{hook.url}?key=hunter2"}).json()
    assert (changed["address"], changed["secret"]) == (f"http://{hook.address}", None)
    retry_now(run_jobs)
    [request] = hook.received
    assert Webhook(secret).verify(request.body, request.headers)["type"] == "test"
    [event] = client.get("/api/v1/audit?action=destination.change").json()["items"]
    assert hook.address in event["detail"] and "hunter2" not in event["detail"]


@pytest.mark.parametrize(
    ("url", "field", "limit"),
    [
        ("discord://123456789/" + "t" * 64, "content", 2000),
        ("mmost://{address}/" + "t" * 26, "text", 4000),
    ],
)
def test_a_long_chat_message_arrives_once_in_parts_that_hold_no_markup(
    client, hook, run_jobs, monkeypatch, url, field, limit
):
    monkeypatch.setattr(NotifyDiscord, "notify_url", hook.url)
    monkeypatch.setattr("apprise.url.URLBase.throttle", lambda *_, **__: None)
    add(client, url.format(address=hook.address))
    names = [f"**Nº{n}** [here](there) {'x' * 150}" for n in range(15)]
    air([(enrol(name), n, n + 1, "named") for n, name in enumerate(names)])
    hook.statuses = [200, 500]
    for _ in range(2):
        retry_now(run_jobs)
    first, _refused, *rest = [request.json[field] for request in hook.received]
    assert max(map(len, [first, *rest])) <= limit
    said = "\n".join([first, *rest])
    assert [said.count(f"Nº{n}\\*") for n in range(15)] == [1] * 15
    assert "**" not in said and "[here](" not in said
    assert said.count("http://127.0.0.1:8000/shows/1?t=") == 15
