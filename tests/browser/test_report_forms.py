import re

from playwright.sync_api import expect


def test_a_report_sheds_hidden_filters_and_is_frozen_as_it_is_shown(page):
    page.goto("/reports?by=channel&by=speaker&without=channel&status=confirmed")
    page.get_by_role("button", name="Apply").click()
    expect(page).not_to_have_url(re.compile(r"without|status"))
    headings = page.get_by_role("columnheader", name=re.compile(r"Channel|Speaker"))
    expect(headings).to_have_text(["Channel", "Speaker"])

    page.get_by_role("button", name="Freeze", exact=True).click()
    page.get_by_label("Title").fill("By channel")
    page.get_by_role("button", name="Freeze report").click()
    expect(page.get_by_role("heading", name="By channel")).to_be_visible()
    expect(headings).to_have_text(["Channel", "Speaker"])
    page.goto("/reports/frozen")
    page.get_by_role("link", name="By channel").click()
    expect(headings).to_have_text(["Channel", "Speaker"])
