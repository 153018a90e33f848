import pytest
from playwright.sync_api import expect

from editorapp.learning.models import Run
from tests.browser.steps import notice
from tests.learning.steps import begin, current, end

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]


def test_an_admin_watches_a_retraining_promotes_it_and_goes_back(page, visit, admin_user, slots):
    run = begin()
    visit(admin_user, "/models/")
    expect(notice(page, "Gathering the data")).to_be_visible()
    run.save_progress(stage="mle", done=2, total=8, curves={"mle": [[1, 0.9], [2, 0.8]]})
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "2")
    expect(page.locator("polyline")).to_have_attribute("points", "56.0,12.0 198.7,150.0")
    end(run)
    page.get_by_role("button", name="Use the new model").click()
    expect(notice(page, "now drafts with the new model")).to_be_visible()
    assert current() == run.candidate
    page.get_by_role("button", name="Go back to this").click()
    expect(notice(page, "now drafts with Starter v")).to_be_visible()

    begin()
    page.reload()
    page.once("dialog", lambda question: question.dismiss())
    page.get_by_role("button", name="Cancel the retraining").click()
    assert Run.objects.unfinished().exists()
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Cancel the retraining").click()
    expect(page.get_by_role("button", name="Retrain now")).to_be_visible()
    assert not Run.objects.unfinished().exists()
