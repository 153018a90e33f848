"""An editor's work, and the record of it."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from editorapp.articles.models import Article, Revision
from editorapp.desk.timing import Action, Phase
from editorapp.drafting.models import Draft, HelpRequest, Slot

RATINGS = (
    "draft_readability",
    "draft_informativeness",
    "final_readability",
    "final_informativeness",
)


class Entry(models.Model):
    """An article's place in the queue, which `queue.refresh` derives from claims and summaries."""

    class Priority(models.IntegerChoices):
        ORDINARY = 0
        URGENT = 1
        RETURNED = 2
        STALE = 3

    revision = models.OneToOneField(Revision, models.CASCADE, primary_key=True)
    article = models.OneToOneField(Article, models.CASCADE)
    priority = models.PositiveSmallIntegerField(choices=Priority)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    returned_at = models.DateTimeField(null=True, blank=True)
    """What is sent back waits a while for its `author`."""

    class Meta:
        indexes = (models.Index(fields=["priority", "revision"], name="queue_order"),)

    def __str__(self) -> str:
        return str(self.revision)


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

    class Review(models.TextChoices):
        PENDING = "pending"
        APPROVED = "approved"
        RETURNED = "returned"
        SUPERSEDED = "superseded"

    class SkipReason(models.TextChoices):
        NOT_NEWS = "not-news", _("Needs no summary")
        DUPLICATE = "duplicate", _("Duplicate")
        UNCLEAR = "unclear", _("Unclear or broken text")
        OTHER = "other", _("Better left to a colleague")

    article = models.ForeignKey(Article, models.PROTECT, related_name="claims")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="claims")
    """The latest text that the editor has been shown."""
    baseline = models.ForeignKey(Revision, models.PROTECT, null=True, blank=True, related_name="+")
    """An earlier text, if the summaries in hand were begun for that one."""
    origin = models.CharField(max_length=16, choices=Origin, default=Origin.NEW)
    editor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    state = models.CharField(max_length=16, choices=State, default=State.EDITING)
    expires_at = models.DateTimeField()
    """After this, another editor may take the article. Until one does, the claim holds."""
    submitted_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    ratings_asked = models.BooleanField(default=False)
    skip_reason = models.CharField(max_length=16, choices=SkipReason, blank=True, default="")
    skip_note = models.TextField(blank=True, default="")

    review = models.CharField(max_length=16, choices=Review, blank=True, default="", db_index=True)
    """Empty if it was published without one."""
    reviewer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    reviewed_at = models.DateTimeField(null=True, blank=True)
    review_note = models.TextField(blank=True, default="")

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["article"], condition=models.Q(state="editing"), name="one_editor_at_a_time"
            ),
        )
        indexes = (models.Index(fields=["editor", "state"], name="claims_by_editor"),)

    def __str__(self) -> str:
        return f"{self.editor} on {self.revision}"


class Edit(models.Model):
    """One editor's work on one revision and slot."""

    class State(models.TextChoices):
        OPEN = "open"
        SUBMITTED = "submitted"
        SKIPPED = "skipped"
        ABANDONED = "abandoned"

    class Purpose(models.TextChoices):
        DAILY = "daily"
        STUDY = "study"
        PRACTICE = "practice"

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

    def __str__(self) -> str:
        return self.text


class HelpUse(models.Model):
    """A request to the model, and the edit that it was made for."""

    edit = models.ForeignKey(Edit, models.CASCADE, related_name="help_uses")
    request = models.OneToOneField(HelpRequest, models.PROTECT)

    def __str__(self) -> str:
        return str(self.request)


class Page(models.Model):
    """One loading of the desk in a browser."""

    claim = models.ForeignKey(Claim, models.CASCADE, related_name="pages")
    key = models.UUIDField()
    opened_at = models.DateTimeField()
    """When the page's own clock read zero, by the server's clock."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=["claim", "key"], name="page_stored_once"),)

    def __str__(self) -> str:
        return str(self.key)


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

    def __str__(self) -> str:
        return f"{self.phase} {self.action}"


class Summary(models.Model):
    """The published text for an article and slot. Rows that are not current are its history."""

    article = models.ForeignKey(Article, models.PROTECT, related_name="summaries")
    slot = models.ForeignKey(Slot, models.PROTECT)
    edit = models.ForeignKey(Edit, models.PROTECT)
    text = models.TextField()
    is_current = models.BooleanField(default=True)
    published_at = models.DateTimeField(auto_now_add=True)
    stale_at = models.DateTimeField(null=True, blank=True)
    """When the article got a text that this was not written for."""
    withdrawn_at = models.DateTimeField(null=True, blank=True)
    withdrawn_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    withdrawal_reason = models.TextField(blank=True, default="")
    changed_at = models.DateTimeField(default=timezone.now)
    """The latest of the three times."""

    class Meta:
        indexes = (
            models.Index(fields=["slot", "changed_at"], name="summaries_by_change"),
            models.Index(
                fields=["article"],
                condition=models.Q(is_current=True, stale_at__isnull=False),
                name="stale_summaries",
            ),
        )
        constraints = (
            models.UniqueConstraint(
                fields=["article", "slot"],
                condition=models.Q(is_current=True),
                name="one_current_summary",
            ),
        )

    def __str__(self) -> str:
        return self.text


class Preferences(models.Model):
    """How the desk works. There is at most one row."""

    needs_review = models.BooleanField(default=False)
    ratings_every = models.PositiveSmallIntegerField(default=1)
    """An editor rates one article in this many; 0 is never."""
    equivalents = models.TextField(blank=True)
    spellings = models.TextField(blank=True)

    def __str__(self) -> str:
        return "preferences"

    @classmethod
    def current(cls) -> "Preferences":
        return cls.objects.first() or cls(pk=1)


class FeedToken(models.Model):
    """One reader's key to the feeds. Only its hash is kept."""

    name = models.CharField(max_length=50, unique=True)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
