"""The Content-Security-Policy, as a browser applies it. The `page` fixture fails on a breach."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import without_faults
from tests.browser.steps import skip_ratings, submit, summary

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]
ADD = "(html) => document.body.append(document.createRange().createContextualFragment(html))"


@pytest.mark.parametrize(
    "markup", ["<script>document.title = 'ran'</script>", "<p style='color: red'>"]
)
def test_markup_that_got_into_a_page_is_blocked_and_fails_the_test(browser, live_server, markup):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{live_server.url}/login/")
        with (
            pytest.raises(AssertionError, match="Content Security Policy"),
            without_faults(context),
            page.expect_console_message(),
        ):
            page.evaluate(ADD, markup)
        assert page.title() != "ran"


def test_djangos_admin_works_under_the_policy(page, visit, admin_user):
    user = f"auth/user/{admin_user.pk}"
    for address in ("", "auth/user/add/", f"{user}/change/", f"{user}/password/", "auth/user/"):
        visit(admin_user, f"/admin/{address}")
    page.locator("#action-toggle").check()
    expect(page.get_by_text("1 of 1 selected")).to_be_visible()


def test_markup_in_an_article_is_text_on_the_desk_and_on_the_next(page, open_desk, add_article):
    markup = "</textarea><i id=x>地震"
    add_article("next", body=f"次の{markup}", drafts={17: "<i id=x>地震", 54: markup})
    open_desk(body=markup, drafts={17: "<i id=x>地震", 54: markup})
    expect(summary(page)).to_have_value(markup)
    expect(page.locator("article")).to_contain_text(markup)
    expect(page.locator("#x")).to_have_count(0)
    submit(page)
    skip_ratings(page)
    expect(page.locator("article")).to_contain_text(f"次の{markup}")
    expect(page.locator("#x")).to_have_count(0)
