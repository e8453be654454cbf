from datetime import timedelta

import pytest
from sqlalchemy import select, update

from app.core.database import now
from app.features.accounts import sign_in, users
from app.web import credentials
from app.web.tables import Credential, User

PASSWORD = "a long enough one"


@pytest.fixture
def ana(client):
    return client.post("/api/v1/users", json={"name": "Ana", "role": "editor", "password": PASSWORD}).json()


@pytest.fixture
def browser(client_as):
    return client_as(None)


def submit(browser, password=PASSWORD, name="Ana", **form):
    return browser.post("/login", data={"name": name, "password": password, **form}, follow_redirects=False)


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def test_a_password_opens_a_session_and_signing_out_ends_it(ana, browser, session):
    answer = submit(browser, name=" ANA ", next="/jobs?status=failed")
    assert answer.headers["location"] == "/jobs?status=failed"
    assert "HttpOnly" in answer.headers["set-cookie"]
    assert browser.get("/api/v1/me").json()["role"] == "editor"
    assert session.get(User, ana["id"]).password_hash.startswith("$argon2id$")

    cookie = browser.cookies[credentials.session_cookie()]
    browser.post("/sign-out")
    browser.cookies[credentials.session_cookie()] = cookie
    assert browser.get("/api/v1/me").status_code == 401


def test_signing_in_never_leads_to_another_site(ana, browser):
    for url in ("//example.org", "/\\example.org", "https://example.org", "/\t/example.org"):
        assert submit(browser, next=url).headers["location"] == "/"


def test_guessing_is_throttled(ana, browser):
    assert [submit(browser, "wrong").status_code for _ in range(6)] == [401] * 5 + [429]
    refused = submit(browser, next="/jobs")
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "600")
    assert all(kept in refused.text for kept in ("Too many wrong passwords", 'value="Ana"', 'value="/jobs"'))
    assert submit(browser, name="nobody").status_code == 401


def test_a_link_signs_in_once_and_looking_at_it_spends_nothing(session, client_as):
    link = sign_in.create_link(session, users.owner(session)).removeprefix("http://127.0.0.1:8000")
    session.commit()
    first, second = client_as(None), client_as(None)
    assert [second.request(method, link).status_code for method in ("HEAD", "GET")] == [200, 200]
    assert second.get("/api/v1/me").status_code == 401
    assert first.post(link, follow_redirects=False).status_code == 303
    assert first.get("/api/v1/me").json()["is_owner"]
    assert (second.get(link).status_code, second.post(link).status_code) == (410, 410)
    assert second.get("/api/v1/me", headers=bearer(link.rpartition("/")[2])).status_code == 401


def test_a_link_resets_a_forgotten_password_once_and_for_a_while(ana, client, browser, session):
    def follow_link():
        browser.post(
            client.post(f"/api/v1/users/{ana['id']}/sign-in-link").json()["url"].partition("8000")[2]
        )

    def reset(password):
        return browser.put("/api/v1/me/password", json={"password": password}).status_code

    follow_link()
    assert "current_password" not in browser.get("/account").text
    assert (reset("the second one"), reset("the third one")) == (204, 422)
    follow_link()
    session.execute(update(Credential).values(created_at=now() - timedelta(hours=2)))
    session.commit()
    assert reset("the fourth one") == 422
    assert submit(browser, "the second one").status_code == 303
    assert reset("the fifth one") == 422


def test_the_audit_log_says_what_changed_and_can_be_filtered(ana, client, browser):
    submit(browser)
    client.patch(f"/api/v1/users/{ana['id']}", json={"name": "Ana Sá", "role": "viewer"})
    client.post("/api/v1/tokens", json={"name": "100% script"})

    def found(**filters):
        return [event["action"] for event in client.get("/api/v1/audit", params=filters).json()["items"]]

    [change] = client.get("/api/v1/audit?action=user.change").json()["items"]
    assert change["detail"] == "Ana Sá: name “Ana” → “Ana Sá”; role “editor” → “viewer”"
    assert found(action="user", subject_id=ana["id"]) == ["user.change", "user.sign_in", "user.create"]
    assert found(actor="Ana") == ["user.sign_in"]
    assert found(q="% SCRIPT") == ["token.create"]
    today = now().date()
    assert len(found(**{"from": today - timedelta(days=1), "to": today})) == 4
    assert found(to=today - timedelta(days=2)) == found(**{"from": today + timedelta(days=1)}) == []
    page = client.get("/audit?actor=Ana&action=&from=&to=&q=").text
    assert "by password" in page and "100% script" not in page
    assert f"Only #{ana['id']}" in client.get(f"/audit?action=user&subject_id={ana['id']}").text


def test_a_token_is_stored_hashed_and_can_be_revoked(client, browser, session):
    made = client.post("/api/v1/tokens", json={"name": "Script"}).json()
    assert browser.get("/api/v1/users", headers=bearer(made["token"])).status_code == 200
    assert made["token"] not in session.scalars(select(Credential.secret_hash)).all()
    assert made["token"] not in client.get("/api/v1/tokens").text + client.get("/account").text
    client.delete(f"/api/v1/tokens/{made['id']}")
    assert browser.get("/api/v1/me", headers=bearer(made["token"])).status_code == 401


def test_a_lesser_token_cannot_regain_its_users_role(client, browser):
    token = client.post("/api/v1/tokens", json={"name": "Read", "role": "viewer"}).json()["token"]
    browser.headers.update(bearer(token))
    assert browser.get("/api/v1/users").status_code == 403
    assert browser.post("/api/v1/tokens", json={"name": "More", "role": "admin"}).status_code == 403
    assert browser.put("/api/v1/me/password", json={"password": PASSWORD}).status_code == 403


def test_a_user_cannot_revoke_anothers_token(client, client_as):
    token_id = client.get("/api/v1/tokens").json()["items"][0]["id"]
    assert client_as("editor").delete(f"/api/v1/tokens/{token_id}").status_code == 404


def test_demotion_and_removal_take_effect_at_once(ana, client, browser):
    submit(browser)
    client.patch(f"/api/v1/users/{ana['id']}", json={"role": "viewer"})
    assert browser.get("/api/v1/me").json()["role"] == "viewer"
    client.delete(f"/api/v1/users/{ana['id']}")
    assert browser.get("/api/v1/me").status_code == 401
    events = [(event["actor"], event["action"]) for event in client.get("/api/v1/audit").json()["items"]]
    assert events[:3] == [("admin", "user.delete"), ("admin", "user.change"), ("Ana", "user.sign_in")]


def test_a_new_password_needs_the_old_one_and_ends_other_sessions(ana, client_as):
    here, elsewhere = client_as(None), client_as(None)
    submit(here), submit(elsewhere)
    change = {"current_password": "wrong", "password": "another long one"}
    assert here.put("/api/v1/me/password", json=change).status_code == 422
    assert here.put("/api/v1/me/password", json=change | {"current_password": PASSWORD}).status_code == 204
    assert (here.get("/api/v1/me").status_code, elsewhere.get("/api/v1/me").status_code) == (200, 401)


def test_nobody_else_can_change_the_owner(client, session):
    url = f"/api/v1/users/{users.owner(session).id}"
    session.commit()
    answers = [
        client.patch(url, json={"password": PASSWORD}),
        client.delete(url),
        client.post(f"{url}/sign-in-link"),
    ]
    assert [answer.status_code for answer in answers] == [403, 403, 403]


def test_names_differ_by_more_than_case_and_stay_text(client):
    assert "/login/cv_" in client.post("/users", data={"name": "=1+1 <b>Zé</b>", "password": ""}).text
    assert client.post("/api/v1/users", json={"name": "=1+1 <B>ZÉ</B>"}).status_code == 409
    for page in ("/users", "/audit"):
        assert "=1+1 &lt;b&gt;Zé&lt;/b&gt;" in client.get(page).text


def test_the_users_time_zone_wins_over_the_browsers(client):
    client.cookies["tz"] = "Europe%2FLisbon"
    assert 'data-zone="Europe/Lisbon"' in client.get("/account").text
    assert (
        'data-zone="Asia/Tokyo"' in client.post("/account/preferences", data={"time_zone": "Asia/Tokyo"}).text
    )
    for zone in ("Mars/Olympus", "Europe", "../x", "a" * 500):
        assert client.put("/api/v1/me/preferences", json={"time_zone": zone}).status_code == 422
