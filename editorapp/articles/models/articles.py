"""A story and the texts it has had."""

from typing import Any

from django.db import models
from django.utils.text import Truncator

from summarizer.corpus import Article as Content
from summarizer.text.language import Language

MAX_KEY_LENGTH = 200
MAX_TITLE_LENGTH = 1_000
MAX_BODY_LENGTH = 100_000
MAX_URL_LENGTH = 2_000
MAX_SECTION_LENGTH = 100


class Immutable(models.Model):
    """A row that timings and summaries refer to, so its content must never change.

    Only erasure empties it.
    """

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"A {self._meta.verbose_name} is immutable. Make a new one.")
        super().save(*args, **kwargs)


class Article(models.Model):
    key = models.CharField(max_length=MAX_KEY_LENGTH, unique=True)
    """The sender's id, or a hash of the first text if there was none."""
    is_urgent = models.BooleanField(default=False, db_index=True)
    url = models.TextField(blank=True, default="")
    """The link to the story. It is http or https, and is never fetched."""
    section = models.CharField(max_length=MAX_SECTION_LENGTH, blank=True, default="")
    former_sections = models.TextField(blank=True, default="")
    """Each between line breaks. Their feeds must tell readers that the story has left."""
    summary_text = models.TextField(blank=True, default="")
    """Its summaries in one width and case, for searching. See `search_index` before changing it."""
    erased_at = models.DateTimeField(null=True, blank=True)
    """An erased article has no text and no current revision."""
    is_key_reusable = models.BooleanField(default=False)
    """It was erased only for its age, so a new story may take its key."""

    def __str__(self) -> str:
        return self.key

    def move_to(self, section: str) -> None:
        """Set the section, and remember the one that it leaves."""
        if self.section not in ("", section, *self.former_sections.split("\n")):
            self.former_sections += f"\n{self.section}\n"
        self.section = section

    @property
    def is_cancelled(self) -> bool:
        return hasattr(self, "dispatch") and self.dispatch.is_cancelled

    @property
    def is_held_back(self) -> bool:
        return hasattr(self, "dispatch") and self.dispatch.is_held_back


class Revision(Immutable):
    article = models.ForeignKey(Article, models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    title = models.TextField(blank=True)
    body = models.TextField()
    checksum = models.CharField(max_length=64)
    language = models.CharField(max_length=8, default="ja")
    """Told from the text, when it is received."""
    search_text = models.TextField(default="")
    """Key, title and body in one width and case. See `search_index` before changing it."""
    is_current = models.BooleanField(default=True)
    received_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["article", "number"], name="revision_numbered_once"),
            models.UniqueConstraint(
                fields=["article"], condition=models.Q(is_current=True), name="one_current_revision"
            ),
        )
        indexes = (
            # The API's list can then be filtered without reading through the texts.
            models.Index(
                fields=["article", "is_current", "language", "received_at"], name="revisions_listed"
            ),
            models.Index(fields=["checksum"], name="revisions_by_text"),
        )

    def __str__(self) -> str:
        return f"{self.article} ({self.number})"

    @property
    def content(self) -> Content:
        return Content(self.title, self.body)

    @property
    def label(self) -> str:
        """Return the article's name in lists: the start of its headline, or else of its body."""
        max_length = 100 if self.language == Language.ENGLISH else 60
        return Truncator(self.title.strip() or self.body.strip()[:200]).chars(max_length)


class UnindexedRevision(models.Model):
    """A place in the backlog of `search_index`."""

    revision = models.OneToOneField(Revision, models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return str(self.revision)
