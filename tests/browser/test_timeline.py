import pytest
from playwright.sync_api import expect

from tests.browser.newsroom import pick, player_state, wait_until_playing
from tests.processes import wait_until


@pytest.fixture
def show(newsroom):
    return f"/shows/{newsroom.shows['studio-4']}"


def test_a_deep_link_opens_its_segment_which_can_be_trimmed_and_reassigned(page, newsroom, show):
    segment = max(
        newsroom.items(f"{show}/segments", speaker_id=newsroom.speakers["Reader 260"]),
        key=lambda each: each["duration"],
    )
    page.goto(f"{show}?t={segment['start']}&end={segment['end']}")
    panel = page.get_by_role("region", name="Chosen stretch")
    expect(panel).to_contain_text("António Sócrates")
    wait_until(lambda: segment["start"] - 0.01 <= player_state(page)["at"] <= segment["end"] + 0.5)

    def stored():
        return newsroom.call("GET", f"/segments/{segment['id']}")

    start = round(segment["start"]) + 2
    panel.get_by_label("Start", exact=True).fill(f"{start // 60}:{start % 60:02},5")
    panel.get_by_role("button", name="Confirm").click()
    expect(panel).to_contain_text("Confirmed by owner")
    assert (stored()["start"], stored()["end"]) == (start + 0.5, segment["end"])

    panel.get_by_role("button", name="Reassign").click()
    pick(page, "6930")
    expect(panel).to_contain_text("Reader 6930")
    panel.get_by_role("button", name="Undo review").click()
    expect(panel).to_contain_text("António Sócrates")
    panel.get_by_role("button", name="Undo review").click()
    expect(panel).to_contain_text("Named")
    assert stored()["start"] == segment["start"]


def test_a_missed_turn_is_added_by_dragging_along_a_lane(page, newsroom, show):
    page.goto(show)
    ruler = page.locator(".timeline-ruler")
    ruler.scroll_into_view_if_needed()
    box, seconds = ruler.bounding_box(), newsroom.call("GET", show)["duration"]
    page.mouse.move(box["x"] + box["width"] * 2 / seconds, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 8 / seconds, box["y"] + 10, steps=3)
    page.mouse.up()
    page.locator("[data-edge=end]").drag_to(
        ruler, target_position={"x": box["width"] * 12 / seconds, "y": 10}
    )
    page.get_by_role("button", name="Add as a turn").click()
    pick(page, "6930")
    expect(page.get_by_text("Confirmed by owner")).to_be_visible()
    added = newsroom.items(f"{show}/segments", status="confirmed")[0]
    assert (added["start"], added["end"]) == pytest.approx((2, 12), abs=0.5)
    assert added["speaker_name"] == "Reader 6930"
    page.get_by_role("button", name="Undo review").click()
    expect(page.get_by_role("button", name="Add a missed turn")).to_be_visible()


def test_the_keyboard_steps_through_a_zoomed_timeline(page, newsroom, show):
    third = newsroom.items(f"{show}/segments")[2]
    page.goto(show)
    expect(page.locator(".turn[data-start]").first).to_be_visible()
    for key in "+++jjj":
        page.keyboard.press(key)
    expect(page.locator(".turn[aria-current]")).to_have_attribute("data-start", f"{third['start']:g}")
    wait_until_playing(page, third["start"], third["end"])
