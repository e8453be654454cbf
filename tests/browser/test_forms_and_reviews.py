"""Nothing that was typed or decided is lost, and nothing is done twice."""

import pytest
from playwright.sync_api import expect

from tests.browser.newsroom import pick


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


def test_reloading_makes_no_second_webhook_or_user(page, newsroom):
    for address, typed, button, secret, listing in (
        (
            "/alerts/new",
            {"name": "Once", "url": newsroom.server.url},
            "Add destination",
            "Signing secret",
            "/alerts/destinations",
        ),
        ("/users", {"name": "Once"}, "Add user", "Link", "/users"),
    ):
        page.goto(address)
        if address == "/users":
            page.get_by_role("button", name=button).click()
        for name, text in typed.items():
            page.locator(f"[name={name}]:visible").fill(text)
        page.get_by_role("button", name=button).last.click()
        expect(page.get_by_role("textbox", name=secret)).not_to_be_editable()
        assert page.reload().request.method == "GET"
        [made] = [each for each in newsroom.items(listing) if each["name"] == "Once"]
        newsroom.call("DELETE", f"{listing}/{made['id']}")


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


def open_on_timeline(page, segment):
    page.goto(f"/segments/{segment['id']}")
    panel = page.get_by_role("region", name="Chosen stretch")
    expect(panel).to_contain_text(segment["speaker_name"])
    return panel


def test_a_stale_answer_or_undo_shows_the_colleagues_review(page, newsroom, segment):
    path, other = f"/segments/{segment['id']}", newsroom.speakers["Reader 6930"]
    panel, toast = open_on_timeline(page, segment), page.locator(".toast")
    newsroom.call("PUT", f"{path}/review", json={"speaker_id": other})
    panel.get_by_role("button", name="Reject").click()
    expect(toast).to_contain_text("has confirmed Reader 6930")
    expect(panel.get_by_role("heading", name="Reader 6930")).to_be_visible()

    newsroom.call("PUT", f"{path}/review", json={"speaker_id": segment["speaker_id"]})
    panel.get_by_role("button", name="Undo review").click()
    expect(toast).to_contain_text("has confirmed António Sócrates")
    expect(panel.get_by_role("heading", name="António Sócrates")).to_be_visible()
    panel.get_by_role("button", name="Undo review").click()
    expect(panel.get_by_role("heading", name="Reader 6930")).to_be_visible()
    newsroom.call("DELETE", f"{path}/review")

    page.goto("/review?status=named")
    expect(page.get_by_role("heading", name="Is this")).to_be_visible()
    first = f"/segments/{page.locator('#queue li').first.get_attribute('data-segment')}"
    newsroom.call("PUT", f"{first}/review", json={"speaker_id": other})
    page.keyboard.press("n")
    expect(toast).to_contain_text("has confirmed Reader 6930")
    expect(page.locator("#queue li").first).to_be_hidden()
    assert newsroom.call("GET", first)["speaker_id"] == other
    newsroom.call("DELETE", f"{first}/review")


def test_marked_times_are_saved_as_typed_or_not_at_all(page, newsroom, segment):
    path, middle = f"/segments/{segment['id']}", round(segment["start"]) + 3
    panel, toast = open_on_timeline(page, segment), page.locator(".toast")
    end = panel.locator("[name=end]")
    for mistyped in ("1;05", "0:75", "0"):
        end.fill(mistyped)
        end.blur()
        panel.get_by_role("button", name="Confirm").click()
        expect(toast).to_contain_text("Nothing was saved")
        expect(panel.locator("[aria-invalid]")).to_have_value(mistyped)
    assert newsroom.call("GET", path)["review"] is None

    end.fill(str(middle))
    panel.get_by_role("button", name="Reject").click()
    expect(panel).to_contain_text("A name was rejected")
    rest = newsroom.call("GET", path)
    assert (rest["start"], rest["end"], rest["status"]) == (middle, segment["end"], "named")
    toast.get_by_role("button", name="Undo").click()
    expect(toast).to_have_text("Undone.")

    open_on_timeline(page, segment)
    part = newsroom.call("PUT", f"{path}/review", json={"speaker_id": None, "end": middle})
    panel.get_by_role("button", name="Confirm").click()
    expect(toast).to_contain_text("Confirmed.")
    assert newsroom.call("GET", path)["start"] == middle
    page.goto(f"/shows/{segment['show_id']}?t={middle}&end={middle + 1}")
    panel.get_by_role("button", name="Add as a turn").click()
    pick(page, "6930")
    question = page.get_by_role("dialog", name="Are you sure?")
    expect(question).to_contain_text("has confirmed António Sócrates")
    question.get_by_role("button", name="Both speak at once").click()
    toast.get_by_role("button", name="Undo").click()
    expect(toast).to_have_text("Undone.")
    newsroom.call("DELETE", f"{path}/review")
    newsroom.call("DELETE", f"/segments/{part['id']}/review")


def test_a_double_click_answers_for_one_segment(page, newsroom):
    page.goto("/review?status=named")
    expect(page.get_by_role("heading", name="Is this")).to_be_visible()
    rows = page.locator("#queue li")
    first, second = (f"/segments/{rows.nth(n).get_attribute('data-segment')}" for n in (0, 1))
    page.locator("[data-decide=confirm]").dblclick(delay=100)
    expect(rows.first).to_be_hidden()
    page.keyboard.press("j")  # takes its turn behind any second answer
    page.wait_for_load_state("networkidle")
    assert [newsroom.call("GET", each)["status"] for each in (first, second)] == ["confirmed", "named"]
    newsroom.call("DELETE", f"{first}/review")


def test_times_that_swallow_other_turns_are_asked_about(page, newsroom, segment):
    turns = f"/shows/{segment['show_id']}/segments"
    before = newsroom.items(turns)
    panel = open_on_timeline(page, segment)
    panel.locator("[name=start]").fill("0")
    panel.locator("[name=end]").fill(str(before[-1]["end"]))
    panel.get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("dialog", name="Are you sure?")).to_contain_text("other turns")
    page.keyboard.press("Escape")
    assert newsroom.items(turns) == before
