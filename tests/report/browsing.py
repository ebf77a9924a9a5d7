"""Checks on a page that is open in the browser."""

from playwright.sync_api import expect

_CUT_OFF = """[...document.querySelectorAll("body *:not(.map *)")]
    .filter(element => element.getBoundingClientRect().right > innerWidth)
    .map(element => element.outerHTML.slice(0, 100))"""


def look_up(page, text):
    page.get_by_role("search").get_by_role("searchbox").fill(text)
    page.keyboard.press("Enter")


def texts(page, selector):
    return page.locator(selector).locator("visible=true").all_text_contents()


def assert_fits(page):
    assert page.evaluate(_CUT_OFF) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def assert_focus_in_sight(page):
    expect(page.locator(":focus")).to_be_in_viewport()
