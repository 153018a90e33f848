"""What an editor does, in the words of the page."""

from playwright.sync_api import expect


def sign_in(page, url, name, password):
    page.goto(f"{url}/login/")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def start_editing(page):
    page.get_by_role("button", name="Start editing").press("Enter")
    expect(headline(page)).to_be_focused()


def headline(page):
    return page.get_by_role("textbox", name="Headline")


def summary(page):
    return page.get_by_role("textbox", name="Summary")


def submit(page):
    page.keyboard.press("Control+Enter")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("button", name="Skip ratings")).to_be_visible()


def skip_ratings(page):
    """Returns when the page has moved on, so that no navigation of its own is still to come."""
    finished = page.url
    page.keyboard.press("Escape")
    page.wait_for_url(lambda address: address != finished)


def notice(page, text):
    return page.get_by_text(text).filter(visible=True).first


def wait_for_drafts(page):
    """They can arrive in either order."""
    for box in (headline, summary):
        expect(box(page)).not_to_have_value("")
