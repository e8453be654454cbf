"""Nothing is shown or sent to somebody whom it is not meant for."""

from playwright.sync_api import expect

from tests.processes import wait_until
from tests.receivers import HttpReceiver


def test_a_link_resets_a_password_and_back_shows_nothing_after_signing_out(open_page, newsroom):
    user = newsroom.call("POST", "/users", json={"name": "Forgetful", "password": "long forgotten"})
    link = newsroom.call("POST", f"/users/{user['id']}/sign-in-link")["url"]
    open_page(newsroom.server).goto(link)  # A mail scanner.
    page = open_page(newsroom.server)
    page.goto(link)
    page.get_by_role("button", name="Choose a new password").click()
    page.get_by_label("New password").fill("one to remember")
    page.get_by_role("button", name="Set password").click()
    expect(page.get_by_label("Current password")).to_be_visible()

    page.get_by_label("What it is for").fill("Private")
    page.get_by_role("button", name="Create token").click()
    token = page.get_by_label("The token").input_value()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_text("You are signed out")).to_be_visible()
    page.go_back()
    assert token not in page.content()
    assert page.title().startswith("Sign in")
    newsroom.call("DELETE", f"/users/{user['id']}")


def test_a_destination_stays_narrow_and_its_log_stays_current(page, newsroom):
    speaker = newsroom.call("POST", "/speakers", json={"name": "Soon gone"})["id"]
    with HttpReceiver([503] * 4) as hook:
        wanted = {"name": "Narrow", "url": f"{hook.url}/mistyped", "speaker_ids": [speaker]}
        path = f"/alerts/destinations/{newsroom.call('POST', '/alerts/destinations', json=wanted)['id']}"
        newsroom.call("DELETE", f"/speakers/{speaker}")
        page.goto(path)
        page.get_by_label("New address").fill(hook.url)
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("Nobody: its speakers were deleted")).to_be_visible()

        delivery = newsroom.call("POST", f"{path}/test")["id"]
        for made in range(1, 5):
            wait_until(lambda made=made: len(newsroom.items("/alerts/deliveries")[0]["attempts"]) >= made)
            if made == 4:
                page.reload()
            newsroom.server.api.post(f"/api/v1/alerts/deliveries/{delivery}/retry")
        expect(page.locator("#log li").first).to_contain_text("Delivered")
        assert {request.path for request in hook.received} == {"/hook"}
    newsroom.call("DELETE", path)
