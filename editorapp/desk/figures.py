"""Storing an edit's figures beside its text, so that reports need neither the text nor a join."""

from collections.abc import Iterable, Sequence

from editorapp.desk.models import Edit, Summary
from summarizer.evaluation.distance import edit_distance
from summarizer.text.counting import Rule, count

TEXT_FIGURES = ("draft_length", "final_length", "edit_distance")


def measure_texts(draft: str | None, final: str, rule: Rule) -> dict[str, float | None]:
    """Return the `TEXT_FIGURES` of a draft, if there was one, and the text made from it."""
    return {
        "draft_length": None if draft is None else count(draft, rule),
        "final_length": count(final, rule),
        "edit_distance": None if draft is None else edit_distance(draft, final),
    }


def store_text_figures(edits: Iterable[Edit]) -> None:
    """Store the `TEXT_FIGURES` of edits whose texts are final, unless they have them."""
    for edit in edits:
        if edit.final_length is None:
            draft = edit.draft.text if edit.draft else None
            for name, value in measure_texts(draft, edit.text, Rule(edit.slot.rule)).items():
                setattr(edit, name, value)
            edit.save(update_fields=TEXT_FIGURES)


def store_publication_times(firsts: Sequence[Summary]) -> None:
    """Store how long after an article's arrival these, its slots' first summaries, came out."""
    if not firsts:
        return
    revisions = firsts[0].article.revisions.order_by("number")
    arrived_at = revisions.values_list("received_at", flat=True)[0]
    for summary in firsts:
        summary.edit.publication_seconds = (summary.published_at - arrived_at).total_seconds()
        summary.edit.save(update_fields=["publication_seconds"])
