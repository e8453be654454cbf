"""What the pages do with the details, names and samples that they are given."""

import shutil

from playwright.sync_api import expect

from app.features.demo import SUITE


def test_typed_details_are_kept_and_every_outcome_is_told(start_server, open_page, tmp_path):
    radio = SUITE / "shows" / "morning-radio.opus"
    copy = shutil.copy(radio, tmp_path / "copy.opus")
    with start_server() as server:
        page = open_page(server)
        server.sign_in(page)
        page.set_default_timeout(30000)
        page.goto("/shows/upload")
        page.get_by_label("Title").fill("Breakfast")
        page.get_by_label("Broadcast time").fill("2024-07-01T07:30")
        page.get_by_label("drop recordings").set_input_files([radio, copy])
        page.get_by_role("button", name="Upload", exact=True).click()
        expect(page.locator("#uploads li").last).to_contain_text("A duplicate")
        [show] = server.api.get("/api/v1/shows").json()["items"]
        assert (show["title"], show["aired_at"]) == ("Breakfast", "2024-07-01T06:30:00Z")

        ana = server.api.post("/api/v1/speakers", json={"name": "Ana"}).json()["id"]
        day = {"aired_at": "2024-07-01", "zone": "Asia/Tokyo"}
        server.api.patch(f"/api/v1/shows/{show['id']}", json=day).raise_for_status()
        server.wait_for_jobs()
        turns = server.api.get(f"/api/v1/shows/{show['id']}/segments").json()["items"]
        turn = turns[0]
        page.goto(f"/shows/{show['id']}")
        page.get_by_role("button", name="Edit", exact=True).click()
        expect(page.get_by_label("Broadcast time")).to_have_value("2024-07-01T00:00")
        page.get_by_label("Broadcast time").fill("2024-07-02T00:00")
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.locator("#heading")).to_contain_text("2 Jul 2024, time unknown")

        page.wait_for_load_state()
        page.locator(f"#lanes [data-start='{turn['start']:g}']").click()
        for edge, seconds in (("start", -2), ("end", 0.3)):  # mostly the opening jingle
            page.locator(f".edges [name={edge}]").fill(f"{turn['start'] + seconds:.2f}")
        page.get_by_label("enrol a new speaker").fill("ana")
        page.get_by_role("button", name="Enrol").click()
        question = page.get_by_role("dialog", name="ana is a speaker already")
        expect(question.get_by_role("button", name="Ana")).to_be_visible()
        page.set_viewport_size({"width": 390, "height": 800})
        question.get_by_role("button", name="Ana").click()
        expect(page.get_by_text("The sample of Ana could not be used")).to_be_visible(timeout=25000)
        assert len(server.api.get(f"/api/v1/speakers/{ana}/samples").json()["items"]) == 1

        page.reload()
        page.locator(f"#lanes [data-start='{turn['start']:g}']").click()
        page.get_by_role("button", name="Assign to").click()
        page.get_by_role("searchbox", name="Type a name").fill("Rui")
        page.get_by_role("button", name="as a new speaker").click()
        expect(page.get_by_text("Rui is enrolled with this sample")).to_be_visible(timeout=30000)
