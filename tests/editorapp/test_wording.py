"""Pages use the newsroom's words, and say what to do."""

from django.utils import timezone

from editorapp.jobs.models import Worker
from editorapp.learning import promotion
from tests.learning import steps
from tests.news import story


def test_pages_give_a_model_a_label_and_exports_its_stored_name(admin_client, admin_user, slots):
    starter = steps.default()
    steps.publish(admin_user, story(1))
    run = steps.end(steps.begin())
    promotion.promote(run)
    assert f"Retrained v{run.candidate_id}" in admin_client.get("/models/").text
    timings = admin_client.get("/timings/").text
    assert f"Starter v{starter.pk}" in timings
    assert starter.name not in timings
    assert starter.name in admin_client.get("/timings/edits.csv").getvalue().decode()


def test_status_names_the_command_of_each_missing_worker(admin_client):
    Worker.objects.create(name="one", queues="draft", seen_at=timezone.now())
    page = admin_client.get("/status/").text
    assert "tanzaku work train" in page
    assert "tanzaku work draft" not in page


def test_a_bad_slot_name_is_explained_without_jargon(admin_client):
    page = admin_client.post("/settings/slots/", {"name": "a b"}).text
    assert "with no spaces" in page
    assert "slug" not in page
