"""What waits for an editor, and who has it."""

from functools import cached_property
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from editorapp.articles.models import Article, Revision
from editorapp.drafting.models import HelpRequest, ModelVersion, VerifierVersion

if TYPE_CHECKING:
    from editorapp.desk.models.edits import Edit


class Purpose(models.TextChoices):
    DAILY = "daily"
    STUDY = "study"
    PRACTICE = "practice"


class QueueEntry(models.Model):
    """An article's place in the queue, which `queue.refresh` derives from claims and summaries."""

    class Priority(models.IntegerChoices):
        ORDINARY = 0
        URGENT = 1
        RETURNED = 2
        STALE = 3

    revision = models.OneToOneField(
        Revision, models.CASCADE, primary_key=True, related_name="entry"
    )
    article = models.OneToOneField(Article, models.CASCADE)
    priority = models.PositiveSmallIntegerField(choices=Priority)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    returned_at = models.DateTimeField(null=True, blank=True)
    """What is sent back or handed over waits a while for its `author`, who is to go on with it."""

    class Meta:
        db_table = "desk_entry"
        indexes = (models.Index(fields=["priority", "revision"], name="queue_order"),)


class Dismissal(models.Model):
    """A desk chief's decision that this text needs no editor."""

    revision = models.OneToOneField(Revision, models.CASCADE)
    chief = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return str(self.revision)


class Reservation(models.Model):
    """An article that a running study keeps from the queue, the search and training."""

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True)
    is_lifted = models.BooleanField(default=False)
    """The story has turned urgent, so the desk has it back. It still stays out of training."""


class UnratedArticle(models.Model):
    """An article whose texts this person has still to rate blind, in a study that has closed."""

    rater = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, db_index=False)
    article = models.ForeignKey(Article, models.CASCADE)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["rater", "article"], name="unrated_once"),)

    def __str__(self) -> str:
        return f"{self.rater} will rate {self.article}"


class ArticleView(models.Model):
    """A record that someone has seen an article, so that no study gives it to them as new.

    A daily claim counts as a view, and needs no such row.
    """

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    article = models.ForeignKey(Article, models.CASCADE)

    class Meta:
        db_table = "desk_sighting"
        constraints = (models.UniqueConstraint(fields=["user", "article"], name="seen_once"),)

    def __str__(self) -> str:
        return f"{self.user} saw {self.article}"


ENDED_AT = Coalesce("submitted_at", "finished_at")
"""When a claim was submitted, skipped or abandoned. Its edits count for that day."""


class ClaimQuerySet(models.QuerySet["Claim"]):
    def daily(self) -> "ClaimQuerySet":
        return self.filter(purpose=Purpose.DAILY)

    def reopened(self) -> "ClaimQuerySet":
        """Narrow to submissions that have left review, and that an editor has still to replace."""
        return self.filter(review__in=Claim.REOPENED)


class Claim(models.Model):
    """One editor's hold on one article. It gathers an edit for each slot."""

    class State(models.TextChoices):
        EDITING = "editing"
        RATING = "rating"
        DONE = "done"
        SKIPPED = "skipped"
        ABANDONED = "abandoned"

    class Origin(models.TextChoices):
        NEW = "new"
        UPDATE = "update"
        RETURNED = "returned"
        CORRECTION = "correction"
        TAKEN_OVER = "taken-over"
        """A new article, but begun from a colleague's text and not from the draft."""

    class Review(models.TextChoices):
        PENDING = "pending"
        APPROVED = "approved"
        RETURNED = "returned"
        TAKEN_BACK = "taken-back"
        SUPERSEDED = "superseded"

    REOPENED = (Review.RETURNED, Review.TAKEN_BACK)

    class SkipReason(models.TextChoices):
        NOT_NEWS = "not-news", _("Needs no summary")
        DUPLICATE = "duplicate", _("Duplicate")
        UNCLEAR = "unclear", _("Unclear or broken text")
        OTHER = "other", _("Better left to a colleague")
        HANDED_OVER = "handed-over", _("Handed over")

    SKIP_CHOICES = tuple(choice for choice in SkipReason.choices if choice[0] != "handed-over")
    """The reasons that an editor may give for a plain skip."""

    article = models.ForeignKey(Article, models.PROTECT, related_name="claims")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="claims")
    """The latest text that the editor has been shown."""
    baseline = models.ForeignKey(Revision, models.PROTECT, null=True, blank=True, related_name="+")
    """An earlier text, if the summaries in hand were begun for that one."""
    origin = models.CharField(max_length=16, choices=Origin, default=Origin.NEW)
    editor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    begun_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    """The colleague whose unsubmitted text it goes on from."""
    state = models.CharField(max_length=16, choices=State, default=State.EDITING)
    expires_at = models.DateTimeField()
    """After this, another editor may take the article. Until one does, the claim holds."""
    submitted_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    ratings_asked = models.BooleanField(default=False)
    skip_reason = models.CharField(max_length=16, choices=SkipReason, blank=True, default="")
    skip_note = models.TextField(blank=True, default="")
    handed_to = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    """The colleague that it was handed over to, if one was named."""
    handover = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    """The claim that handed this work over, and has the note."""

    review = models.CharField(max_length=16, choices=Review, blank=True, default="", db_index=True)
    """Empty if it was published without one."""
    reviewer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    reviewed_at = models.DateTimeField(null=True, blank=True)
    review_note = models.TextField(blank=True, default="")

    # A study writes its rules here. Its claims never lapse, follow an update or publish.
    purpose = models.CharField(max_length=16, choices=Purpose, default=Purpose.DAILY)
    allowed_help = models.JSONField(null=True, blank=True)
    """Kinds of request. None allows all."""
    help_model = models.ForeignKey(ModelVersion, models.PROTECT, null=True, blank=True)
    verifier = models.ForeignKey(VerifierVersion, models.PROTECT, null=True, blank=True)
    """For warnings and help. Daily work has none of its own, and uses whichever is ready."""
    idle_seconds = models.PositiveIntegerField(null=True, blank=True)
    """Takes the place of the setting."""

    objects = ClaimQuerySet.as_manager()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["article"],
                condition=models.Q(state="editing", purpose="daily"),
                name="one_editor_at_a_time",
            ),
        )
        indexes = (
            models.Index(fields=["editor", "state"], name="claims_by_editor"),
            models.Index(ENDED_AT, name="claims_by_end"),
        )

    def __str__(self) -> str:
        return f"{self.editor} on {self.revision}"

    @cached_property
    def ordered_edits(self) -> list["Edit"]:
        """Return the edits in the order of the page. They are read once for each instance."""
        edits = self.edits.select_related("slot", "draft")
        return sorted(edits, key=lambda edit: (edit.slot.limit, edit.slot_id))

    @property
    def is_daily(self) -> bool:
        return self.purpose == Purpose.DAILY

    @property
    def is_handed_over(self) -> bool:
        return self.skip_reason == self.SkipReason.HANDED_OVER

    @property
    def is_begun(self) -> bool:
        """Tell whether the editor has done more than look at the article."""
        return any(edit.input_events or edit.help_taken for edit in self.ordered_edits)

    @property
    def is_frozen(self) -> bool:
        """Tell whether it is daily work of a past day, whose texts and times must not change."""
        end = self.submitted_at or self.finished_at
        return self.is_daily and end is not None and timezone.localdate(end) < timezone.localdate()

    @property
    def help_kinds(self) -> list[str]:
        return HelpRequest.Kind.values if self.allowed_help is None else self.allowed_help
