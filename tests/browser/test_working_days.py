"""Three kinds of user, each through their day."""

import csv
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from celebvoices.media.probe import probe
from tests.browser.newsroom import PRESENTER, as_video, days_ago, pick, wait_until_playing
from tests.receivers import HttpReceiver, MailReceiver


def download(page, link_name):
    with page.expect_download() as started:
        page.get_by_role("link", name=link_name).click()
    return Path(started.value.path())


def test_a_press_office_is_told_and_sends_yesterdays_appearances(page, open_page, newsroom, tmp_path):
    with HttpReceiver() as hook, MailReceiver() as mail:
        for name, address in (("Newsdesk", hook.url), ("Press office", mail.url)):
            page.goto("/alerts/new")
            page.get_by_label("Name", exact=True).fill(name)
            page.get_by_label("Address").fill(address)
            page.get_by_text("Only some speakers").click()
            page.get_by_label("Reader 6930").check()
            page.get_by_role("button", name="Add destination").click()
            expect(page.get_by_role("link", name=name).first).to_be_visible()

        page.goto("/shows/upload")
        show = as_video(newsroom.studio / "shows" / "studio-2.opus", tmp_path / "late.mp4", "-t", 90)
        page.get_by_label("recordings").set_input_files(show)
        page.get_by_label("Title").fill("Late Edition")
        page.get_by_label("Channel", exact=True).fill("Three")
        page.get_by_label("Broadcast time").fill(f"{days_ago(1)}T21:00")
        page.get_by_role("button", name="Upload", exact=True).click()
        expect(page.get_by_role("heading", name="Who spoke when")).to_be_visible()
        show_path = page.url.removeprefix(newsroom.server.url)
        assert "Reader 6930" in hook.wait_for(1)[0].body.decode()
        assert "Reader 6930" in mail.wait_for(1)[0]["Subject"]
        for destination in newsroom.items("/alerts/destinations"):
            newsroom.call("DELETE", f"/alerts/destinations/{destination['id']}")

    page.get_by_role("link", name="Reader 6930").click()
    row = page.get_by_role("listitem").filter(has_text="Late Edition").first
    expect(row).to_contain_text("21:01")
    row.get_by_role("button", name="More actions").click()
    page.get_by_role("button", name="Confirm", exact=True).click()
    expect(row).to_contain_text("Confirmed")
    row.get_by_role("button", name="More actions").click()
    page.get_by_role("link", name="Clip and share").click()
    assert probe(download(page, "Download MP4")).video
    page.get_by_role("button", name="Create link").click()
    link = page.get_by_label("Share link").input_value()

    boss = open_page(newsroom.server)
    boss.goto(link)
    boss.locator("video").evaluate("video => { video.muted = true; video.play() }")
    wait_until_playing(boss, 0, 30)
    boss.goto(show_path)
    expect(boss.get_by_role("heading", name="Sign in")).to_be_visible()

    page.goto(f"/reports/daily?day={days_ago(1)}")
    theirs = page.locator("section").filter(has_text="Reader 6930")
    expect(theirs).to_contain_text("Late Edition")
    theirs.get_by_role("button", name="Make a reel").click()
    expect(page.get_by_role("heading", name="Reel of Reader 6930")).to_be_visible()
    assert probe(download(page, "Download MP4")).video
    newsroom.call("DELETE", show_path)


def test_a_regulator_reviews_counts_by_party_and_freezes(page, newsroom, suggestions):
    speaker = newsroom.speakers["Reader 1580"]
    page.goto(f"/speakers/{speaker}/profile")
    page.get_by_role("combobox", name="Group").fill("Harbour Party")
    page.get_by_label("From", exact=True).fill("2020-01-01")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#identity")).to_contain_text("Harbour Party")

    def status(segment):
        return newsroom.call("GET", f"/segments/{segment['id']}")["status"]

    theirs = [each for each in suggestions if each["speaker_id"] == speaker]
    first, second = theirs[:2]
    page.get_by_role("link", name="Segments", exact=True).click()
    page.get_by_role("link", name="may be theirs").click()
    expect(page.get_by_role("heading", name="Is this Reader 1580?")).to_be_visible()
    page.get_by_role("button", name="Replay").click()
    wait_until_playing(page, first["start"], first["end"])
    page.keyboard.press("n")
    wait_until_playing(page, second["start"], second["end"])
    assert status(first) != "suggested"
    page.keyboard.press("u")
    wait_until_playing(page, first["start"], first["end"])
    assert status(first) == "suggested"
    for done in range(1, len(theirs) + 1):
        page.keyboard.press("y")
        expect(page.get_by_text(f"{done} reviewed")).to_be_visible()
    expect(page.get_by_role("heading", name="All done")).to_be_visible()
    assert {status(segment) for segment in theirs} == {"confirmed"}
    page.get_by_role("link", name="Precision").click()
    expect(page.get_by_role("table")).to_contain_text("100%")

    page.goto("/reports")
    expect(page.get_by_role("link", name=re.compile("suggestions? awaits? review"))).to_be_visible()
    page.get_by_role("link", name="Group", exact=True).click()
    expect(page.get_by_role("row", name="Harbour Party")).to_be_visible()
    page.get_by_role("button", name="Freeze", exact=True).click()
    page.get_by_label("Title").fill("Pluralism")
    page.get_by_role("button", name="Freeze report").click()
    expect(page.get_by_role("heading", name="Pluralism")).to_be_visible()

    newsroom.call("PUT", f"/segments/{first['id']}/review", json={"speaker_id": None})
    page.goto(f"{page.url}&by=group")
    page.get_by_role("row", name="Harbour Party").get_by_role("link").last.click()
    expect(page.locator("li.segment")).to_have_count(len(theirs))
    page.get_by_role("button", name="Export").click()
    rows = csv.DictReader(download(page, "Segments (CSV)").read_text("utf-8-sig").splitlines())
    assert sum(float(row["seconds"]) for row in rows) == pytest.approx(sum(s["duration"] for s in theirs))


def test_an_archive_names_recurring_voices_and_searches_by_voice(page, newsroom, tmp_path):
    page.goto("/voices")
    most_heard = page.locator("#voices section").first
    example = most_heard.locator("[data-play]").first
    example.click()
    wait_until_playing(
        page, float(example.get_attribute("data-start")), float(example.get_attribute("data-end"))
    )
    most_heard.get_by_role("button", name="Name this voice").click()
    pick(page, "The Presenter")
    expect(page.get_by_role("heading", name="The Presenter", level=1)).to_be_visible()
    presenter = page.url.removeprefix(newsroom.server.url)
    for stem, show_id in newsroom.shows.items():
        expect(page.get_by_role("listitem").filter(has_text=stem).first).to_be_visible()
        found = newsroom.items(f"{presenter}/segments", show_id=show_id, min_duration=2)
        assert {newsroom.true_speaker(stem, (s["start"] + s["end"]) / 2) for s in found} == {PRESENTER}

    # Somebody heard once, from 59 to 75 s, is enrolled from the timeline.
    page.goto(f"/shows/{newsroom.shows['studio-1']}")
    heard = newsroom.items(f"/shows/{newsroom.shows['studio-1']}/segments")
    turn = next(segment for segment in heard if segment["start"] < 66 < segment["end"])
    page.locator(f"#lanes [data-start='{turn['start']:g}']").click()
    page.get_by_label("enrol a new speaker").fill("Guest")
    page.get_by_role("button", name="Enrol").click()
    expect(page.locator("#lanes").get_by_role("link", name="Guest")).to_be_visible()

    page.goto(presenter)
    page.get_by_role("button", name="More actions").first.click()
    page.get_by_role("button", name="Merge with another").click()
    pick(page, "guest")
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(page.get_by_role("link", name="Samples 3")).to_be_visible()
    page.get_by_role("button", name="More actions").first.click()
    page.get_by_role("button", name="Delete…").click()
    page.get_by_role("button", name="Delete speaker").click()
    page.get_by_role("searchbox", name="Search speakers").fill("antonio SOCRATES")
    expect(page.locator("#speakers").get_by_role("link")).to_have_text([re.compile("António Sócrates")])

    page.goto("/voices/search")
    clip = as_video(newsroom.samples("Reader 260")[0], tmp_path / "clip.mp4", "-t", 10)
    page.get_by_label("clip of one voice").set_input_files(clip)
    who, where = (page.locator("#results section").nth(index) for index in (0, 1))
    expect(who).to_contain_text("António Sócrates")
    expect(where.get_by_role("listitem").first).to_contain_text("António Sócrates")
    newsroom.server.wait_for_jobs()
