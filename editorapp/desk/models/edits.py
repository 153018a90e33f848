"""An editor's work, and the record of it."""

from django.db import models

from editorapp.articles.models import Revision
from editorapp.desk.models.claims import Claim, Purpose
from editorapp.desk.timing import Action, Phase
from editorapp.drafting.models import Draft, HelpRequest, Slot
from editorapp.jobs.models import Job

RATINGS = (
    "draft_readability",
    "draft_informativeness",
    "final_readability",
    "final_informativeness",
)


class Edit(models.Model):
    """One editor's work on one revision and slot."""

    class State(models.TextChoices):
        OPEN = "open"
        SUBMITTED = "submitted"
        SKIPPED = "skipped"
        ABANDONED = "abandoned"

    claim = models.ForeignKey(Claim, models.CASCADE, related_name="edits")
    slot = models.ForeignKey(Slot, models.PROTECT)
    draft = models.ForeignKey(Draft, models.PROTECT, null=True, blank=True)
    """The draft that the editor was shown, if any."""
    purpose = models.CharField(max_length=16, choices=Purpose, default=Purpose.DAILY)
    state = models.CharField(max_length=16, choices=State, default=State.OPEN)
    text = models.TextField(blank=True)
    stamp = models.CharField(max_length=64, blank=True)
    """`page:number` of the change that wrote the text."""
    started_at = models.DateTimeField(auto_now_add=True, db_index=True)

    # Derived from the events, whenever more arrive.
    slot_order = models.PositiveSmallIntegerField(null=True, blank=True)
    edit_seconds = models.FloatField(default=0)
    paused_seconds = models.FloatField(default=0)
    hidden_seconds = models.FloatField(default=0)
    idle_seconds = models.FloatField(default=0)
    waiting_seconds = models.FloatField(default=0)
    rating_seconds = models.FloatField(default=0)
    first_key_seconds = models.FloatField(null=True, blank=True)
    input_events = models.PositiveIntegerField(default=0)
    characters_inserted = models.PositiveIntegerField(default=0)
    characters_deleted = models.PositiveIntegerField(default=0)
    help_taken = models.PositiveIntegerField(default=0)
    help_undone = models.PositiveIntegerField(default=0)

    # Stored by `desk/figures.py`, once the text is final.
    draft_length = models.FloatField(null=True, blank=True)
    final_length = models.FloatField(null=True, blank=True)
    edit_distance = models.PositiveIntegerField(null=True, blank=True)
    publication_seconds = models.FloatField(null=True, blank=True)
    """From the article's arrival, if this edit became the slot's first summary."""

    warnings_shown = models.PositiveSmallIntegerField(null=True, blank=True)
    """None if no page has said what it showed."""
    warnings_acted_on = models.PositiveSmallIntegerField(null=True, blank=True)
    warned_words = models.JSONField(null=True, blank=True)
    """Until submission: the words warned of, which quote the text. Each has the id of the revision
    that a rule compared it with, or None if the verifier gave the warning."""

    draft_readability = models.PositiveSmallIntegerField(null=True, blank=True)
    draft_informativeness = models.PositiveSmallIntegerField(null=True, blank=True)
    final_readability = models.PositiveSmallIntegerField(null=True, blank=True)
    final_informativeness = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["claim", "slot"], name="one_edit_per_slot"),
            *(
                models.CheckConstraint(
                    condition=models.Q(**{f"{name}__range": (1, 5)}), name=f"{name}_1_to_5"
                )
                for name in RATINGS
            ),
        )


class HelpUse(models.Model):
    """A request to the model, and the edit that it was made for."""

    edit = models.ForeignKey(Edit, models.CASCADE, related_name="help_uses")
    request = models.OneToOneField(HelpRequest, models.PROTECT)


class MeaningCheck(Job):
    """The verifier's warnings on an edit's latest text. After a submission, the reviewer's too."""

    edit = models.OneToOneField(Edit, models.CASCADE, primary_key=True)
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    text = models.TextField(blank=True)
    findings = models.JSONField(default=list)

    class Meta:
        indexes = (models.Index(fields=["state"], name="checks_by_state"),)


class Page(models.Model):
    """One loading of the desk in a browser."""

    claim = models.ForeignKey(Claim, models.CASCADE, related_name="pages")
    key = models.UUIDField()
    opened_at = models.DateTimeField()
    """When the page's own clock read zero, by the server's clock."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=["claim", "key"], name="page_stored_once"),)


class Event(models.Model):
    page = models.ForeignKey(Page, models.CASCADE, related_name="events")
    sequence = models.PositiveIntegerField()
    milliseconds = models.FloatField()
    """On the page's monotonic clock."""
    edit = models.ForeignKey(Edit, models.CASCADE, related_name="events")
    phase = models.CharField(max_length=16, choices=[(p.value, p.value) for p in Phase])
    action = models.CharField(max_length=16, choices=[(a.value, a.value) for a in Action])
    inserted = models.PositiveIntegerField(default=0)
    deleted = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["page", "sequence"], name="event_stored_once"),
        )
