"""What readers get, and their keys to it."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from editorapp.articles.models import Article
from editorapp.desk.models.edits import Edit
from editorapp.drafting.models import Slot


class SummaryQuerySet(models.QuerySet["Summary"]):
    def change(self, **fields: object) -> int:
        """Update in a way that readers of the feeds and the API will hear of."""
        return self.update(changed_at=timezone.now(), is_listed=False, **fields)


class Summary(models.Model):
    """The published text for an article and slot. Rows that are not current are its history."""

    class Hold(models.TextChoices):
        """Why readers do not get it, while its article is embargoed, withheld or cancelled."""

        UNSEEN = "unseen"
        """They have never had a text for this slot, and must not hear of one."""
        RECALLED = "recalled"
        """They may have one, and must take it down."""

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
    hold = models.CharField(max_length=16, choices=Hold, blank=True, default="")
    changed_at = models.DateTimeField(default=timezone.now)
    """The latest of the three times, or when a hold began or ended."""
    listed_at = models.DateTimeField(null=True, blank=True, db_index=True)
    """Its place in the API's list of changes, which `publishing.changes` gives it."""
    is_listed = models.BooleanField(default=False)
    """Whether `listed_at` is that of its latest change."""

    objects = SummaryQuerySet.as_manager()

    class Meta:
        indexes = (
            models.Index(fields=["slot", "changed_at"], name="summaries_by_change"),
            models.Index(
                fields=["article"],
                condition=models.Q(is_current=True, stale_at__isnull=False),
                name="stale_summaries",
            ),
            models.Index(
                fields=["article"],
                condition=models.Q(is_current=True, hold__gt=""),
                name="held_summaries",
            ),
            models.Index(
                fields=["id"], condition=models.Q(is_listed=False), name="unlisted_summaries"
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


class FeedToken(models.Model):
    """One reader's key to the feeds. Only its hash is kept."""

    name = models.CharField(max_length=50, unique=True)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
