from playwright.sync_api import expect

from tests.browser.newsroom import as_video, player_state, wait_until_playing, wait_until_stopped_at


def test_a_click_on_a_segment_plays_that_stretch_of_the_uploaded_show(page, newsroom, tmp_path):
    page.goto("/speakers")
    page.get_by_role("link", name="Add a speaker").click()
    page.get_by_label("Name").fill("Reader 7127")
    page.get_by_label("voice samples").set_input_files(newsroom.samples("Reader 7127"))
    page.get_by_role("button", name="Add speaker").click()
    expect(page.get_by_role("heading", name="Reader 7127", level=1)).to_be_visible()
    speaker_page = page.url

    page.goto("/shows/upload")
    show = as_video(newsroom.studio / "shows" / "studio-3.opus", tmp_path / "studio-3.mp4")
    page.get_by_label("recordings").set_input_files(show)
    page.get_by_role("button", name="Upload", exact=True).click()
    expect(page.get_by_role("heading", name="studio-3", level=1)).to_be_visible()
    show_path = page.url.removeprefix(newsroom.server.url)

    # The page fills by itself as the analysis ends.
    page.goto(speaker_page)
    rows = page.get_by_role("listitem").filter(has_text="studio-3")
    for text in ("Named", "%", "Voiceprint", "GMM-UBM", "SVM-GSV", "Combined"):
        expect(rows.first).to_contain_text(text)
    found = newsroom.items(
        f"{show_path}/segments", speaker_id=speaker_page.rpartition("/")[2], status="named"
    )
    expect(rows).to_have_count(len(found))
    index, segment = min(enumerate(found), key=lambda each: abs(each[1]["duration"] - 4))
    assert newsroom.true_speaker("studio-3", (segment["start"] + segment["end"]) / 2) == "Reader 7127"

    rows.nth(index).click()
    wait_until_playing(page, segment["start"], segment["end"])
    assert player_state(page)["width"] > 0
    wait_until_stopped_at(page, segment["end"])

    rows.first.get_by_role("link", name="Whole show").click()
    wait_until_playing(page, 0, 30)
    newsroom.call("DELETE", show_path)
