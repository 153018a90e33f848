"""Counting the warnings that an editor was shown, and those acted on. See docs/timings.md."""

from collections.abc import Iterable
from typing import NamedTuple

from editorapp.articles.models import Revision
from editorapp.desk import checking, meaning
from editorapp.desk.models import Edit
from editorapp.jobs.models import JobState

_MAX_WARNINGS = 100


class ShownWarning(NamedTuple):
    words: str
    """The words warned of. The same words count once in an edit."""
    is_verifiers: bool


def record_shown(edit: Edit, warnings: Iterable[ShownWarning]) -> None:
    """Add what a page has shown to an open edit. The caller holds the article's lock."""
    if edit.state != Edit.State.OPEN:
        return
    shown = edit.warned_words or {}
    for words, is_verifiers in warnings:
        if len(shown) < _MAX_WARNINGS:
            shown.setdefault(words, None if is_verifiers else edit.claim.revision_id)
    if len(shown) != edit.warnings_shown:
        edit.warned_words, edit.warnings_shown = shown, len(shown)
        edit.save(update_fields=["warned_words", "warnings_shown"])


def count_acted_on(edit: Edit) -> None:
    """Store how many of the shown warnings the submitted text is rid of, and forget their words."""
    if edit.warned_words is None:
        return
    # Against the text of the article that gave the warning: an update is not the editor's act.
    revisions = Revision.objects.filter(pk__in=set(filter(None, edit.warned_words.values())))
    standing = {revision.pk: _warned_words(edit, revision) for revision in revisions}
    edit.warnings_acted_on = sum(
        words not in standing[revision_id] if revision_id else _satisfies_verifier(edit, words)
        for words, revision_id in edit.warned_words.items()
    )
    edit.warned_words = None
    edit.save(update_fields=["warned_words", "warnings_acted_on"])


def _warned_words(edit: Edit, revision: Revision) -> set[str]:
    warnings = checking.check(revision, edit.slot, edit.text)["warnings"]
    return {edit.text[slice(*warning["span"])] for warning in warnings}


def _satisfies_verifier(edit: Edit, words: str) -> bool:
    """Tell whether the words are gone, or the verifier has already passed the text."""
    if words not in edit.text:
        return True
    check = meaning.find_check(edit, edit.claim.revision, edit.text)
    return check is not None and check.state == JobState.DONE and not check.findings
