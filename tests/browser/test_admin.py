"""The admin's pages, left open or clicked by mistake."""

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from editorapp.drafting.models import Slot
from editorapp.jobs.models import Worker
from editorapp.sources.models import Source

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]


@pytest.mark.parametrize("address", ["/status/", "/settings/sources/", "/models/"])
def test_a_page_left_open_follows_the_server_or_says_that_it_cannot(
    page, visit, admin_user, settings, address
):
    def soon(check):
        page.clock.run_for(5000)
        check()

    settings.TANZAKU_SILENCE_SECONDS = 600
    Worker.objects.create(name="w", queues="beat import", seen_at=timezone.now())
    Source.objects.create(name="wire", url="http://127.0.0.1/", state="done", is_paused=True)
    page.clock.install()
    visit(admin_user, address)
    warning = page.get_by_text("tanzaku beat").first
    expect(warning).to_be_hidden()
    Worker.objects.all().delete()
    soon(expect(warning).to_be_visible)

    page.context.set_offline(True)
    soon(expect(page.get_by_text("cannot be reached")).to_be_visible)
    expect(page.locator("#live")).to_be_hidden()
    page.context.set_offline(False)
    soon(expect(page.locator("#live")).to_be_visible)

    Session.objects.all().delete()
    soon(expect(page.get_by_text("session has ended")).to_be_visible)
    expect(page.locator("#live")).to_be_hidden()
    page.get_by_role("link", name="Sign in").click()
    assert page.url.endswith(f"/login/?next={address}")


def test_removing_a_slot_asks_first(page, visit, admin_user, slots):
    visit(admin_user, f"/settings/slots/{slots[1].pk}/")
    page.get_by_text("Remove the slot", exact=True).click()
    expect(page.get_by_text("cannot be undone")).to_be_visible()
    assert Slot.objects.count() == 2
    page.get_by_role("button", name="Yes, remove it").click()
    expect(page.get_by_text("has been removed")).to_be_visible()
    assert Slot.objects.count() == 1
