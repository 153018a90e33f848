"""Every page, under axe-core and at the sizes that the manual promises."""

import os

import pytest
from playwright.sync_api import expect

from editorapp.desk import claims, review
from editorapp.desk.models import Summary
from editorapp.drafting import jobs
from editorapp.studies.planning import changes
from editorapp.studies.running import lifecycle, participation
from tests.browser.steps import headline, notice, submit
from tests.conftest import UPDATE
from tests.editorapp.work import finish
from tests.files import ROOT
from tests.learning import steps as learning
from tests.studies import steps

pytestmark = pytest.mark.django_db(transaction=True)
AXE = ROOT / "node_modules/axe-core/axe.min.js"
SERIOUS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`)"""
OVERFLOWS = """() => [document.documentElement, ...document.querySelectorAll("main > *")]
    .some((element) => element.scrollWidth > element.clientWidth + 1)"""


@pytest.fixture
def audit(page):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core needs `npm ci`")
    page.context.add_init_script(path=AXE)

    def run():
        assert page.evaluate(SERIOUS) == [], page.url
        for width, height in ((768, 1024), (1280, 720)):
            page.set_viewport_size({"width": width, "height": height})
            assert not page.evaluate(OVERFLOWS), (page.url, width)

    return run


def test_the_desk_in_each_state(page, audit, open_desk):
    open_desk()
    headline(page).fill("北海道で大地震、120人がけがをした模様")
    expect(notice(page, "“120人”")).to_be_visible()
    expect(page.get_by_role("button", name="Skip article")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Alt+K")
    audit()
    page.keyboard.press("Alt+N")
    audit()
    page.keyboard.press("Escape")
    headline(page).fill("地震")
    submit(page)
    audit()


@pytest.mark.slow
def test_every_other_page(page, audit, visit, live_server, add_article, admin_user, review_is_on):
    page.goto(f"{live_server.url}/login/")
    audit()
    add_article(is_urgent=True)
    review.approve(finish(claims.claim_next(admin_user)), admin_user)
    add_article(**UPDATE)
    finish(claims.claim_next(admin_user), "地震で5人けが")
    summary = Summary.objects.first()
    settings = ["", "slots/", f"slots/{summary.slot_id}/", "words/", "feeds/", "people/"]
    settings += [f"people/{admin_user.pk}/", f"people/{admin_user.pk}/password/"]
    visit(admin_user)
    for address in (
        *("?show=all", "paste/", "review/", f"articles/{summary.article_id}/"),
        *("figures/", "timings/", "password/", *(f"settings/{name}" for name in settings)),
    ):
        page.goto(f"{live_server.url}/{address}")
        audit()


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
    for address in ("", "runs/", f"runs/{ended.pk}/", "schedule/", "archives/", "../status/"):
        visit(admin_user, f"/models/{address}")
        audit()


def test_the_language_can_be_switched_on_any_page(page, open_desk):
    open_desk()
    page.get_by_role("button", name="日本語").click()
    expect(page.get_by_role("textbox", name="見出し")).to_be_focused()
