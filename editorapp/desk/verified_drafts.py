"""Replacing the queue's drafts by verified ones, ahead of the editors."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from editorapp.desk.models import Claim, QueueEntry
from editorapp.drafting import jobs
from editorapp.drafting.models import Draft, Job
from summarizer.text.language import Language


def order_next(depth: int) -> bool:
    """Order the first article that needs it, among the first `depth` of the queue, if any."""
    first = QueueEntry.objects.order_by("-priority", "-revision_id").values("revision")[:depth]
    ordered = Job.objects.filter(
        kind=Job.Kind.VERIFY, recipe=None, revision=OuterRef("revision"), slot=OuterRef("slot")
    )
    unverified = _unopened().filter(
        ~Exists(ordered),
        revision__in=first,
        verifier=None,
        slot__is_active=True,
        slot__language=Language.JAPANESE,
    )
    in_order = unverified.order_by("-revision__entry__priority", "-revision_id")
    if (revision_id := in_order.values_list("revision", flat=True).first()) is None:
        return False
    slots = unverified.filter(revision=revision_id).values_list("slot", flat=True)
    Job.objects.bulk_create(
        [Job(kind=Job.Kind.VERIFY, revision_id=revision_id, slot_id=slot) for slot in slots],
        ignore_conflicts=True,
    )
    return True


@transaction.atomic
def finish(results: Sequence[tuple[Job, Draft]]) -> None:
    """Store the drafts, except where someone has opened the article since it was ordered."""
    for_desk = [job for job, _ in results if job.recipe_id is None]
    replaceable = _unopened().filter(revision__in=[job.revision_id for job in for_desk])
    free = set(replaceable.values_list("revision", flat=True))
    jobs.finish([(j, draft) for j, draft in results if j.recipe_id or j.revision_id in free])
    Job.objects.filter(pk__in=[job.pk for job in for_desk]).delete()


def _unopened() -> QuerySet[Draft]:
    """An open claim on an earlier text counts too: its page is sent the latest one's drafts."""
    claims = Claim.objects.daily().filter(article=OuterRef("revision__article"))
    since_made = Q(revision=OuterRef("revision"), expires_at__gte=OuterRef("created_at"))
    seen = claims.filter(since_made | Q(state=Claim.State.EDITING))
    return Draft.objects.filter(~Exists(seen), is_current=True)
