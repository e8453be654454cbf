from tests.browser.audit import AXE, SERIOUS


def test_the_api_reference_draws_offline_and_is_accessible(start_server, open_page):
    with start_server("--no-worker") as server:
        page = open_page(server)
        server.sign_in(page)
        page.goto("/docs")
        page.locator("[data-path='/api/v1/speakers/{speaker_id}/segments']").wait_for()
        page.evaluate(AXE)
        assert page.evaluate(SERIOUS) == []
