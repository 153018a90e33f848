"""Every page, under axe-core in both themes, and at the sizes that the manual promises."""

import os
import re

import pytest
from playwright.sync_api import expect

from editorapp.delivery.webhooks.models import Delivery
from editorapp.desk import claims
from editorapp.drafting import jobs
from editorapp.studies.planning import changes
from editorapp.studies.running import lifecycle, participation
from editorapp.workers import tasks
from tests.browser.steps import headline, notice, submit
from tests.conftest import UPDATE
from tests.editorapp.conftest import ids  # noqa: F401
from tests.editorapp.routes import ALLOWED
from tests.editorapp.work import finish
from tests.files import ROOT
from tests.learning import steps as learning
from tests.learning.test_trials import new, script  # noqa: F401
from tests.studies import steps

pytestmark = pytest.mark.django_db(transaction=True)
AXE = ROOT / "node_modules/axe-core/axe.min.js"
SERIOUS = """async (only) => (await axe.run({ ...only, resultTypes: ["violations"] })).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`)"""
OVERFLOWS = """() => [...document.querySelectorAll("html, main > :not(table, .scrolls)")]
    .some((element) => element.scrollWidth > element.clientWidth + 1)"""
BROKEN_NUMBERS = r"""() => [...document.querySelectorAll("td")]
    .filter((cell) => /^[\d .,%/:–-]+$/.test(cell.innerText))
    .filter((cell) => {
        const range = new Range();
        range.selectNodeContents(cell);
        const lines = [...range.getClientRects()];
        return lines.some(({ top }) => top >= lines[0].bottom - 1);
    })
    .map((cell) => cell.innerText)"""
BAD_FOR_TOUCH = """() => [...document.querySelectorAll("kbd, button, select, nav a, td a, summary")]
    .filter((element) => element.checkVisibility({ visibilityProperty: true }))
    .filter((element) => {
        const { width, height } = element.getBoundingClientRect();
        return element.matches("kbd") || Math.min(width, height) < 43.9;
    })
    .map((element) => element.outerHTML)"""
NOT_A_PAGE = re.compile(r"^/(api|admin|feeds|desk|healthz|language|studies)|/live/|\.")


@pytest.fixture
def audit(page, request, live_server):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core needs `npm ci`")
    page.context.add_init_script(path=AXE)
    # The desk's steps, and other modules', find things by their English names.
    if request.module.__name__ == __name__ and "open_desk" not in request.fixturenames:
        language = {"name": "django_language", "value": "ja", "url": live_server.url}
        page.context.add_cookies([language])

    device = page.context.new_cdp_session(page)

    def faults(width, *rules):
        page.set_viewport_size({"width": width, "height": 720})
        found = page.evaluate(SERIOUS, *rules) if rules else []
        return [*found, f"overflows at {width}"] if page.evaluate(OVERFLOWS) else found

    def run():
        page.emulate_media(color_scheme="dark")
        found = faults(1200, {"runOnly": ["color-contrast", "link-in-text-block"]})
        page.emulate_media(color_scheme="light")
        device.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
        found += faults(390, {"runOnly": ["scrollable-region-focusable"]})
        found += page.evaluate(BROKEN_NUMBERS) + page.evaluate(BAD_FOR_TOUCH)
        device.send("Emulation.setTouchEmulationEnabled", {"enabled": False})
        found += faults(768) + faults(1280, {})
        assert found == [], page.url

    return run


@pytest.mark.slow
def test_the_desk_in_each_state(page, audit, open_desk, add_article):
    open_desk()
    add_article("wave", "津波警報が出た。", is_urgent=True)
    expect(page.locator("#news form")).to_be_visible()
    headline(page).fill("北海道で大地震、120人がけがをした模様")
    expect(notice(page, "“120人”")).to_be_visible()
    expect(page.get_by_role("button", name="Skip article")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Alt+K")
    audit()
    page.keyboard.press("Alt+N")
    audit()
    page.keyboard.press("Escape")
    page.keyboard.press("Alt+H")
    audit()
    page.keyboard.press("Escape")
    headline(page).fill("地震")
    submit(page)
    audit()


@pytest.mark.slow
def test_every_other_page(page, audit, visit, live_server, add_article, admin_user, ids):  # noqa: F811
    page.goto(f"{live_server.url}/login/")
    audit()
    add_article(is_urgent=True)
    finish(claims.claim_next(admin_user))
    add_article(**UPDATE)
    add_article("wave", "津波警報が出た。", is_urgent=True)
    Delivery.objects.update(error="No answer.", attempts=12)
    visit(admin_user)
    pages = [route for route in ALLOWED if "GET" in ALLOWED[route] and not NOT_A_PAGE.search(route)]
    for route in ("/?show=all", "/api/v1/", *pages):
        address = live_server.url + route.format(**ids)
        answer = page.request.get(address, max_redirects=0)
        if answer.ok:  # The others are buttons' addresses, or another person's pages.
            page.goto(address)
            audit()


@pytest.mark.slow
def test_a_finished_trial(audit, visit, admin_user, admin_client, slots, script, new):  # noqa: F811
    learning.publish(admin_user, learning.story(1))
    trial = admin_client.post(f"/models/slots/{slots[0].pk}/try/", {"model": new.pk}).url
    tasks.train()
    visit(admin_user, trial)
    audit()


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["api", "feeds", "webhooks"])
def test_a_secret_is_copied_without_the_clipboard_api(page, audit, visit, admin_user, kind):
    page.add_init_script("delete Navigator.prototype.clipboard")  # As on plain http.
    visit(admin_user, f"/settings/{kind}/")
    page.locator("#id_name").fill("sign")
    if kind == "api":
        page.locator("#id_user").select_option(str(admin_user.pk))
    if kind == "webhooks":
        page.locator("#id_address").fill("http://127.0.0.1/")
        page.locator("#id_allows_private").check()
    page.locator("button.primary").click()
    page.locator(".secret button").click()
    expect(page.locator("[data-copied]")).to_be_visible()
    audit()
    secret = page.locator(".secret code").inner_text()
    visit(admin_user, "/")
    page.get_by_role("searchbox").press("Control+V")
    expect(page.get_by_role("searchbox")).to_have_value(secret)


@pytest.mark.slow
def test_keys_work_on_a_tablet_though_their_labels_are_hidden(page, open_desk):
    device = page.context.new_cdp_session(page)
    device.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    open_desk()
    expect(page.get_by_text("Alt+N", exact=True)).to_be_hidden()
    page.keyboard.press("Alt+N")
    expect(page.get_by_role("dialog")).to_be_visible()


@pytest.mark.slow
def test_the_pages_of_a_study(page, audit, visit, admin_user, editor, slots):
    def check(user, *addresses):
        for address in addresses:
            visit(user, f"/studies/{study.pk}/{address}")
            audit()

    study = steps.plan(editors=4, articles=6)
    uploaded = changes.add_condition(study, "theirs", "uploaded")
    check(admin_user, "", "conditions/")
    changes.remove_condition(uploaded)
    steps.make_drafts()
    steps.add_articles(2, "other")
    check(admin_user, "../", "", "rules/", "articles/", "articles/?chosen", "drafts/")
    first, *others = steps.start(study)
    participation.open_next(first)
    check(first.user, "../", "take-part/", "items/1/")
    steps.edit_all(others, seconds=steps.halved_by_fitting)
    study.raters.add(editor)
    lifecycle.close(study)
    check(editor, "rate/")
    check(admin_user, "", "raters/", "results/")


@pytest.mark.slow
def test_the_pages_of_models_and_status(page, audit, visit, admin_user, add_article):
    learning.archive(learning.stories(2, held_out=True))
    ended = learning.end(learning.begin())
    learning.begin().save_progress(
        stage="mle", total=4, done=2, curves={"mle": [[1, 0.9], [2, 0.8]]}
    )
    add_article(drafts={})
    jobs.claim_batch()[0].fail("A reason.")
    for address in ("", "runs/", f"runs/{ended.pk}/", "archives/", "../status/"):
        visit(admin_user, f"/models/{address}")
        audit()


def test_the_language_can_be_switched_on_any_page(page, open_desk):
    open_desk()
    page.get_by_role("button", name="日本語").click()
    expect(page.get_by_role("textbox", name="見出し")).to_be_focused()
