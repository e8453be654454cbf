"""From an empty data folder, on the classic engine and the demo's synthetic recordings."""

from playwright.sync_api import expect

from app.features.demo import SUITE
from tests.browser.newsroom import wait_until_playing


def upload(page, path):
    page.get_by_label("recordings").set_input_files(path)
    page.get_by_role("button", name="Upload", exact=True).click()


def test_a_newcomer_is_led_to_a_result_and_told_of_failures(start_server, open_page, tmp_path):
    (notes := tmp_path / "notes.mp4").write_text("These are only notes.")
    with start_server(engine="classic") as server:
        page = open_page(server)
        server.sign_in(page)
        expect(page.get_by_text("classic engine")).to_contain_text("celebvoices upgrade")
        page.get_by_role("link", name="Add a speaker").click()
        page.get_by_label("Name").fill("Cora Mirage")
        page.get_by_label("voice samples").set_input_files(
            sorted((SUITE / "speakers" / "Cora Mirage").iterdir())
        )
        page.get_by_role("button", name="Add speaker").click()
        page.get_by_role("link", name="Upload a show").click()
        upload(page, SUITE / "shows" / "morning-radio.opus")
        expect(page.locator("#lanes").get_by_role("link", name="Cora Mirage")).to_be_visible()
        server.wait_for_jobs()
        turn = max(server.api.get("/api/v1/segments").json()["items"], key=lambda each: each["duration"])
        page.locator(f".track[data-name='Cora Mirage'] [data-start='{turn['start']:g}']").click()
        wait_until_playing(page, turn["start"], turn["end"])
        show = page.url

        page.get_by_role("button", name="Edit").click()
        page.get_by_label("Title").fill("Breakfast")
        page.get_by_label("Broadcast time").fill("2024-07-01T07:30")
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.locator("#heading")).to_contain_text("1 Jul 2024, 07:30")
        assert server.api.get("/api/v1/shows").json()["items"][0]["aired_at"].startswith("2024-07-01T06:30")

        page.goto("/shows/upload")
        upload(page, notes)
        expect(page.get_by_text("The analysis failed.")).to_be_visible()
        page.goto("/speakers")
        page.get_by_role("link", name="Cora Mirage").click()
        expect(page.get_by_role("link", name="1 show failed")).to_be_visible()
        page.get_by_role("link", name="Samples").click()
        expect(page.get_by_role("listitem").first).to_contain_text("of usable speech")
        page.wait_for_load_state()
        page.get_by_label("more samples").set_input_files(notes)
        expect(page.locator("#samples .bad, [data-problem]:visible").first).to_contain_text("audio")
        speaker = page.url.removesuffix("/samples")
        page.goto("/voices")
        expect(page.get_by_role("heading", name="This needs the neural engine")).to_be_visible()

        account = {"name": "vera", "role": "viewer", "password": "a long enough password"}
        server.api.post("/api/v1/users", json=account).raise_for_status()
        viewer = open_page(server)
        viewer.goto(show)
        viewer.get_by_label("Name").fill(account["name"])
        viewer.get_by_label("Password").fill(account["password"])
        viewer.get_by_role("button", name="Sign in").click()
        expect(viewer.get_by_role("heading", name="Breakfast")).to_be_visible()
        for address in (
            show,
            speaker,
            f"{speaker}/samples",
            f"{speaker}/profile",
            "/",
            "/shows",
            "/speakers",
        ):
            viewer.goto(address)
            changes = "form[method=post], [href$='/new'], [href$='/upload'], [data-open], [data-edit=confirm]"
            expect(viewer.locator("main").locator(changes)).to_have_count(0)
