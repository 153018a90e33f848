"""The Content-Security-Policy, as a browser applies it. The `page` fixture fails on a breach."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import without_faults

pytestmark = pytest.mark.django_db(transaction=True)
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
