import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.newsroom import ZONE, Newsroom

PATIENCE_MS = 90_000


@pytest.fixture(scope="package")
def chromium():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="package")
def newsroom(start_server, shared, tmp_path_factory):
    with start_server(models=shared / "models", engine="neural", words="") as server:
        newsroom = Newsroom(server, shared / "corpus" / "studio")
        newsroom.call("PUT", "/words", json={"enabled": False})  # until a test wants them
        newsroom.fill(tmp_path_factory.mktemp("shows"))
        yield newsroom


@pytest.fixture
def open_page(chromium):
    """Opens a window of its own. A script error or a breach of the content policy fails the test."""
    contexts, errors = [], []

    def open_(server, **options):
        contexts.append(chromium.new_context(base_url=server.url, timezone_id=ZONE, **options))
        contexts[-1].set_default_timeout(PATIENCE_MS)
        page = contexts[-1].new_page()
        page.add_init_script(path=Path(__file__).with_name("pacing.js"))
        page.on("pageerror", lambda error: errors.append(f"{page.url}: {error}"))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        return page

    yield open_
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture(scope="package")
def owner_session(chromium, newsroom):
    with chromium.new_context(timezone_id=ZONE) as context:
        page = context.new_page()
        newsroom.server.sign_in(page)
        expect(page.get_by_role("heading", name="Home")).to_be_visible()
        return context.storage_state()


@pytest.fixture
def page(open_page, newsroom, owner_session):
    """The owner's window on the shared archive."""
    return open_page(newsroom.server, storage_state=owner_session)


@pytest.fixture
def suggestions(newsroom):
    newsroom.doubt_everything()
    yield newsroom.items("/segments", status="suggested")
    newsroom.doubt_everything(False)
