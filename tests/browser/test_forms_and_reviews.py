"""Nothing that was typed or decided is lost, and nothing is done twice."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def segment(newsroom):
    theirs = newsroom.items("/segments", speaker_id=newsroom.speakers["Reader 260"], status="named")
    return max(theirs, key=lambda each: each["duration"])


def test_reloading_makes_no_second_secret(page, newsroom, segment):
    feeds = f"/speakers/{segment['speaker_id']}/feeds"
    for address, button, secret, listing in (
        (feeds, "Create a feed address", "Feed address", feeds),
        (f"/segments/{segment['id']}/clip", "Create link", "Share link", "/shares"),
        ("/account", "Create token", "The token", "/tokens"),
    ):
        before = len(newsroom.items(listing))
        page.goto(address)
        if address == "/account":
            page.get_by_label("What it is for").fill("Reloaded")
        page.get_by_role("button", name=button).click()
        assert "cv_" in page.get_by_label(secret).input_value()
        page.reload()
        assert len(newsroom.items(listing)) == before + 1
        assert "cv_" not in page.content()


def test_a_refused_form_keeps_what_was_typed_and_marks_the_field(page, segment):
    page.goto("/account")
    page.get_by_label("What it is for").fill("  ")
    page.get_by_label("Role").select_option("editor")
    page.get_by_role("button", name="Create token").click()
    expect(page.get_by_role("alert")).to_have_text("It cannot be blank.")
    expect(page.locator("[aria-invalid]:focus")).to_have_attribute("name", "name")
    expect(page.get_by_label("Role")).to_have_value("editor")

    page.goto(f"/speakers/{segment['speaker_id']}?from=2024-05-02")
    page.locator("[name=to]").fill("2024-05-01")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("alert")).to_contain_text("The period ends (2024-05-01) before it begins")
    page.locator("[aria-invalid]").fill("2024-05-03")
    expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_role("button", name="Apply").click()
    page.wait_for_url("**to=2024-05-03**")
