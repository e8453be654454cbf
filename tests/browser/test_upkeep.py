"""Looking after speakers and shows, on an archive of the demo's synthetic recordings."""

import subprocess

import pytest
from playwright.sync_api import expect

from app.features.demo import SUITE
from tests.browser.newsroom import wait_until_playing


@pytest.fixture(scope="module")
def demo(start_server):
    with start_server("--demo") as server:
        yield server


@pytest.fixture
def page(open_page, demo):
    page = open_page(demo)
    demo.sign_in(page)
    expect(page.get_by_text("This is the demo")).to_contain_text("scripts/run serve")
    expect(page.locator("#latest").get_by_role("link", name="Bruno Figment").first).to_be_visible()
    demo.wait_for_jobs()
    return page


def test_a_segment_gives_its_speaker_a_photo_and_a_sample(page, demo):
    page.goto("/speakers")
    page.get_by_role("link", name="Bruno Figment").click()
    row = page.get_by_role("listitem").filter(has_text="Evening News").first
    row.click()
    page.keyboard.press("j")
    second = page.locator("[data-step]").nth(1)
    wait_until_playing(
        page, float(second.get_attribute("data-start")), float(second.get_attribute("data-end"))
    )

    photo = page.locator("#identity img")
    before = photo.get_attribute("src")
    for action, outcome in (
        ("as the photo", "was saved"),
        ("Confirm", "Confirmed."),
        ("as a sample", "with this sample"),
    ):
        row.get_by_role("button", name="More actions").click()
        page.get_by_role("button", name=action).click()
        expect(page.locator(".toast", has_text=outcome)).to_be_visible()
    expect(photo).not_to_have_attribute("src", before)

    page.get_by_role("link", name="Samples 3").click()
    page.get_by_role("listitem").last.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("link", name="Samples 2")).to_be_visible()

    page.get_by_role("link", name="Profile").click()
    page.get_by_role("button", name="Remove the photo").click()
    expect(page.locator("#identity span.avatar")).to_be_visible()
    page.wait_for_load_state()
    page.get_by_label("drop a photo").set_input_files(SUITE / "cast.json")
    expect(page.get_by_role("alert")).to_be_visible()
    page.get_by_label("drop a photo").set_input_files(SUITE / "photos" / "Bruno Figment.jpg")
    expect(photo).to_be_visible()

    page.goto("/speakers/new?name=bruno+figment")
    page.get_by_role("button", name="Add speaker").click()
    expect(page.get_by_role("alert")).to_contain_text("is a speaker already")


def test_a_sample_is_renamed_and_moved_and_a_group_is_renamed(page, demo):
    memberships = [{"group": "Greens"}]
    newcomer = demo.api.post("/api/v1/speakers", json={"name": "Zoe", "memberships": memberships}).json()[
        "id"
    ]
    page.goto("/speakers")
    page.get_by_role("link", name="Duncan Myth").click()
    page.get_by_role("link", name="Samples 2").click()
    page.get_by_role("button", name="Rename").first.click()
    page.get_by_role("dialog").get_by_label("Name").fill("Not Duncan")
    page.get_by_role("button", name="Save").click()
    row = page.get_by_role("listitem").filter(has_text="Not Duncan")
    row.get_by_role("button", name="Move to another speaker").click()
    page.get_by_role("dialog").get_by_role("button", name="Zoe").click()
    expect(page.get_by_role("link", name="Samples 1")).to_be_visible()
    [moved] = demo.api.get(f"/api/v1/speakers/{newcomer}/samples").json()["items"]
    assert moved["filename"] == "Not Duncan"

    page.goto("/speakers")
    page.get_by_label("Group").select_option(label="Greens")
    page.get_by_role("button", name="Rename this group").click()
    page.get_by_role("dialog").get_by_label("Name", exact=False).fill("Ecologists")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("link", name="Zoe")).to_contain_text("Ecologists")


def test_several_shows_are_uploaded_and_one_is_given_another_track_then_deleted(page, tmp_path):
    bruno, cora = (SUITE / "speakers" / name / "sample-1.opus" for name in ("Bruno Figment", "Cora Mirage"))
    tracks = ["-i", bruno, "-i", cora, "-map", "0", "-map", "1", "-c", "copy", "-t", "12"]
    subprocess.run(["ffmpeg", "-v", "error", *tracks, tmp_path / "bilingual.mka"], check=True)
    page.goto("/shows/upload")
    page.get_by_label("recordings").set_input_files([tmp_path / "bilingual.mka", cora])
    page.get_by_role("button", name="Upload", exact=True).click()
    expect(page.get_by_role("link", name="sample-1")).to_be_visible()
    page.get_by_role("link", name="bilingual").click()
    expect(page.locator("#lanes")).to_contain_text("Bruno Figment")

    page.get_by_role("button", name="Choose a track").click()
    page.get_by_label("Audio track").select_option("2")
    page.get_by_role("button", name="Analyse again", exact=True).click()
    expect(page.locator(".stage")).to_have_attribute("data-track", "2")
    expect(page.locator("#lanes")).to_contain_text("Cora Mirage")

    page.get_by_role("button", name="More actions").click()
    page.get_by_role("button", name="Delete…").click()
    page.get_by_role("button", name="Delete show").click()
    page.get_by_role("searchbox").fill("bilingual")
    expect(page.get_by_role("heading", name="No show fits this filter")).to_be_visible()
