"""A finished trial's table and drafts, in the reader's language."""

from statistics import mode
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.utils.functional import Promise
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from editorapp.articles.models import Revision
from editorapp.desk.checking import check
from editorapp.desk.models import Edit, Purpose, Summary
from editorapp.drafting.models import ModelVersion
from editorapp.drafting.models.versions import model_label
from editorapp.drafting.reasons import translate_reason
from editorapp.learning.models import ModelTrial
from editorapp.learning.trial_articles import TrialArticle, visible_to
from summarizer.backends.fallback import Fallback
from summarizer.evaluation.comparison import Figure
from summarizer.text.counting import Rule, count

_MIN_PAIRS = 5
"""A bootstrap's interval from fewer articles is much too narrow."""


class _Measure(NamedTuple):
    label: Promise | str
    is_more_better: bool
    digits: int = 1
    needs_summary: bool = False


_MEASURES = {
    "fit": _Measure(_("Drafts that fit (%)"), True),
    "fallback": _Measure(_("Drafts by a stand-in (%)"), False),
    "warnings": _Measure(_("Warnings for each draft"), False, digits=2),
    "seconds": _Measure(_("Seconds for each draft"), False, digits=2),
    "edit_distance": _Measure(_("Edit distance to the published text"), False, needs_summary=True),
    "rouge1_f": _Measure("ROUGE-1 F", True, needs_summary=True),
    "rouge2_f": _Measure("ROUGE-2 F", True, needs_summary=True),
    "rougeL_f": _Measure("ROUGE-L F", True, needs_summary=True),
}


def trial_report(trial: ModelTrial, user: User) -> dict[str, Any]:
    """Return the page's context. It leaves out articles that a study has taken since."""
    articles = [TrialArticle(*article) for article in trial.articles]
    revisions = visible_to(user).in_bulk([article.revision_id for article in articles])
    summaries = Summary.objects.in_bulk([article.summary_id for article in articles])
    authors = {pk: _first_drafted_by(summary) for pk, summary in summaries.items()}
    rows = [
        {
            "revision": revision,
            "is_learnt": article.is_learnt,
            "drafts": [_draft(trial, revision, draft) for draft in drafts],
            "summary": (summary := summaries.get(article.summary_id)),
            "count": _count(trial, summary.text if summary else ""),
            "began_as": authors.get(article.summary_id),
        }
        for article, *drafts in zip(articles, *trial.drafts, strict=True)
        if (revision := revisions.get(article.revision_id))
    ]
    begun = [(model, [*authors.values()].count(str(model))) for model in trial.versions]
    return {
        "measures": [
            _measure_row(trial, name, len(summaries) if measure.needs_summary else len(articles))
            for name, measure in _MEASURES.items()
            if any(name in figures for figures in trial.figures)
        ],
        "rows": rows,
        "published": len(summaries),
        "flattered": [(model, number) for model, number in begun if number],
        "stand_ins": _stand_ins(trial),
        "learnt": sum(article.is_learnt for article in articles),
        "hidden": len(articles) - len(rows),
    }


def _stand_ins(trial: ModelTrial) -> list[tuple[ModelVersion, int, str]]:
    """Return each model that was stood in for, in how many drafts, and the commonest reason."""
    found = []
    for version, drafts in zip(trial.versions, trial.drafts, strict=True):
        if reasons := [
            draft["fallback"] for draft in drafts if draft["text"] and draft["fallback"]
        ]:
            found.append((version, len(reasons), gettext(Fallback(mode(reasons)).english)))
    return found


def _first_drafted_by(summary: Summary) -> str | None:
    """Return the label of the model whose draft the text began as, even before a correction."""
    edits = Edit.objects.filter(
        claim__article=summary.article_id,
        slot=summary.slot_id,
        purpose=Purpose.DAILY,
        state=Edit.State.SUBMITTED,
        pk__lte=summary.edit_id,
    )
    drafted = edits.exclude(draft=None).order_by("pk")
    model = drafted.values_list("draft__model_version", "draft__model_version__name").last()
    return model_label(*model) if model and model[0] else None


def _count(trial: ModelTrial, text: str) -> str:
    return f"{count(text, Rule(trial.rule)):g} / {trial.limit}"


def _draft(trial: ModelTrial, revision: Revision, draft: dict[str, Any]) -> dict[str, Any]:
    if not draft["text"]:
        return {"error": translate_reason(draft["error"])}
    return draft | {
        "count": _count(trial, draft["text"]),
        "warnings": check(revision, trial.slot, draft["text"])["warnings"],
        "fallback": draft["fallback"] and gettext(Fallback(draft["fallback"]).english),
    }


def _measure_row(trial: ModelTrial, name: str, pairs: int) -> dict[str, Any]:
    measure = _MEASURES[name]
    figures = [Figure(*own[name]) if name in own else None for own in trial.figures]
    row: dict[str, Any] = {
        "label": measure.label,
        "means": [f"{figure.mean:.{measure.digits}f}" if figure else "—" for figure in figures],
    }
    last = figures[-1]
    if not last or last.difference is None:
        return row
    if last.low is None or last.high is None or pairs < _MIN_PAIRS:
        return row | {"verdict": _("Too few articles to tell")}
    if last.low == last.high == 0:
        return row | {"verdict": _("The same")}
    numbers = (f"{value:+z.{measure.digits}f}" for value in (last.difference, last.low, last.high))
    row["interval"] = "{} ({} … {})".format(*numbers)
    if last.low <= 0 <= last.high:
        return row | {"verdict": _("No clear difference")}
    is_better = (last.low > 0) == measure.is_more_better
    return row | {"is_clear": True, "verdict": _("Better") if is_better else _("Worse")}
