"""From a search to a shared clip, on the real network and real speech."""

import json
import re

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.audit import faults_of
from tests.browser.newsroom import as_video, wait_until_playing
from tests.corpus import celebvoices


@pytest.fixture
def show(newsroom, shared, tmp_path):
    video = as_video(shared / "corpus/words/shows/pt-read.opus", tmp_path / "pt.mp4", "-ss", 85.6, "-t", 24.5)
    newsroom.call("PUT", "/words", json={"enabled": True})
    show = newsroom.call("POST", "/shows", files={"file": ("Jornal.mp4", video.read_bytes())})
    newsroom.server.wait_for_jobs(500)
    yield newsroom.call("GET", f"/shows/{show['id']}")
    newsroom.call("PUT", "/words", json={"enabled": False})
    newsroom.call("DELETE", f"/shows/{show['id']}")


def test_search_play_correct_clip_and_share(page, open_page, newsroom, show, shared, tmp_path):
    assert (show["words_status"], show["words_error"]) == ("ready", None)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto("/quotes")
    page.get_by_role("searchbox").fill('"TERRENO montanhoso" -mandibulas')
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_have_text(["terreno", re.compile("montanhoso")])
    expect(page.get_by_role("heading", name="1 sentence")).to_be_visible()
    assert faults_of(page) == []
    [quote] = newsroom.items("/quotes", q="terreno")
    start = next(word["start"] for word in quote["words"] if word["matches"])
    page.locator(".found .cover").click()
    wait_until_playing(page, start - 0.25, quote["end"])
    page.wait_for_function("() => document.querySelector('video').textTracks[0]?.cues?.length > 2")

    page.get_by_role("link", name="Transcript").click()
    page.locator(".sentence > span", has_text="terreno").click()
    expect(page.locator(".spoken")).to_have_text(re.compile("inimigo"))
    assert faults_of(page) == []
    page.get_by_role("button", name="Correct").click()
    page.get_by_label("What is said").fill(corrected := quote["text"].replace("acidente", "<b>desastre</b>"))
    theirs = {"start": quote["start"], "end": quote["end"], "text": quote["text"].replace("fogo", "tiro")}
    newsroom.call("POST", f"/shows/{show['id']}/corrections", json=theirs)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text(re.compile("tiro inimigo.*Save again"))).to_be_visible()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".sentence.checked")).to_have_text(corrected)

    page.locator(".sentence > span", has_text="fogo").dblclick()
    expect(page.get_by_text("1 selected")).to_be_visible()
    page.get_by_role("button", name="Copy quote").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").startswith("“fogo” — Unnamed voice")

    page.locator(".sentence > span", has_text="terreno").click()
    page.locator(".transcript").get_by_role("button", name="Clip").click()
    page.get_by_role("button", name="Create link").click()
    link = page.get_by_label("Share link").input_value()
    (stranger := open_page(newsroom.server)).goto(link)
    expect(stranger.locator(".said")).to_have_text(f"“{corrected}” checked by a person")

    # The clip's sound is that sentence, whole, and nothing more.
    (clip := tmp_path / "clip.mp4").write_bytes(httpx.get(f"{link}/clip.mp4", timeout=60).content)
    assert celebvoices("scan", "--words", clip, "--out", tmp_path, models=shared / "models").returncode == 0
    heard = [
        word["text"]
        for each in json.loads(clip.with_suffix(".json").read_text())["segments"]
        for word in each["words"]
    ]
    assert (heard[:3], heard[-2:]) == (["O", "acidente", "ocorreu"], ["fogo", "inimigo."])
