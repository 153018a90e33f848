"""Whether a text must be kept inside the newsroom now, told from the text alone."""

from django.utils import timezone

from editorapp.articles.formats.embargo_lines import find_embargo_line
from editorapp.articles.formats.embargo_times import read_embargo_line
from editorapp.articles.incoming import text_checksum
from editorapp.articles.models import Dispatch, Revision, Status, held_back
from summarizer.corpus import Article as Content

_OPENING_LENGTH = 100


def is_held_text(text: Content) -> bool:
    """Tell whether it is a text of an article that is held back.

    One that is no article's, as the API may be given, goes by its opening and its embargo line.
    """
    same = Revision.objects.filter(checksum=text_checksum(*text))
    if same.exists():
        return same.filter(held_back()).exists()
    return _states_embargo(text) or _quotes_held_article(text)


def _states_embargo(text: Content) -> bool:
    if not (line := find_embargo_line(text.title, text.body)):
        return False
    end = read_embargo_line(line, timezone.now())
    return end is None or end > timezone.now()


def _quotes_held_article(text: Content) -> bool:
    restricted = Dispatch.objects.exclude(  # Most are ruled out here, without a join.
        status=Status.USABLE,
        embargo=None,
        desk_embargo=None,
        expires_at=None,
        is_line_unclear=False,
    )
    held = Revision.objects.filter(article__key__in=restricted.filter(held_back()).values("pk"))
    return held.filter(body__contains=text.body.strip()[:_OPENING_LENGTH]).exists()
