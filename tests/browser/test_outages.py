"""A page says when the workers or the service are down, and carries on when they are back."""

from playwright.sync_api import expect

from tests.main_job import SHOW, upload


def test_pages_do_not_claim_work_that_nobody_is_doing(start_server, open_page):
    with start_server("--no-worker") as server:
        page = open_page(server)
        server.sign_in(page)
        upload(server.api, "/api/v1/shows", SHOW)
        page.goto("/shows/1")
        stopped, silent = page.get_by_text("Work has stopped"), page.get_by_text("service does not answer")
        assert stopped.is_visible() and not silent.is_visible()
        assert "the work goes on" not in page.content()

        page.route("**/shows/1", lambda route: route.fulfill(status=502, body="Bad Gateway"))
        expect(silent).to_be_visible()
        expect(page.get_by_text("Waiting for its turn")).to_be_hidden()
        page.unroute("**/shows/1")
        expect(silent).to_be_hidden()
        expect(stopped).to_be_visible()
    expect(silent).to_be_visible()
