"""The gate's verdict, as it is stored with a run and as a page tells it."""

import random
from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from editorapp.desk.differences import compare
from summarizer.evaluation.cases import Case
from summarizer.evaluation.gate import MIN_ARTICLES, Attempt, GateResult, Objection
from summarizer.models.folder import ModelFiles

_MAX_SAMPLES = 12
_OPENING_LENGTH = 120


def to_json(
    verdict: GateResult,
    cases: Sequence[Case],
    current: Sequence[Attempt],
    new: Sequence[Attempt],
    candidate: ModelFiles,
) -> dict[str, Any]:
    """Return the verdict to store, with a random sample of the drafts where the models differ."""
    differing = [i for i in range(len(cases)) if current[i].draft != new[i].draft]
    samples = [
        {
            "title": cases[i].article.title,
            "opening": cases[i].article.body.strip()[:_OPENING_LENGTH],
            "text": cases[i].text,
            "current": current[i].draft,
            "candidate": new[i].draft,
        }
        for i in sorted(random.Random(0).sample(differing, min(_MAX_SAMPLES, len(differing))))
    ]
    return {
        "objections": [objection.name for objection in verdict.objections],
        "cases": verdict.cases,
        "judged": verdict.judged,
        "scores": {name: score._asdict() for name, score in verdict.scores.items()},
        "allowance": verdict.allowance,
        "faults": {objection.name: list(counts) for objection, counts in verdict.faults.items()},
        "differing": len(differing),
        "samples": samples,
        "kept_weights": candidate.description.get("scores", {}).get("kept_parents_weights", False),
        "house_words": candidate.description.get("vocabulary", {}).get("house_words", []),
    }


def reasons(verdict: dict[str, Any]) -> list[str]:
    """Return the sentences that say why the model was refused, or else why it passed."""
    if not verdict:
        return []
    figures = {"least": MIN_ARTICLES}
    for name, score in verdict["scores"].items():
        figures |= {f"{name}_{side}": round(value, 1) for side, value in score.items()}
    if not verdict["objections"] and verdict["scores"]["missed"]["high"] >= 0:
        return [
            _(
                "It misses fewer of the editors’ words in some held-out summaries and more in "
                "none, and its drafts passed every check."
            )
        ]
    if not verdict["objections"]:
        passed = _(
            "It misses fewer of the editors’ words "
            "(%(missed_current)s%% → %(missed_candidate)s%%), "
            "by more than chance explains, and its drafts passed every check."
        )
        return [passed % figures]
    texts = {
        Objection.TOO_FEW: _(
            "Fewer than %(least)s held-out articles have a summary that can be used for checking."
        ),
        Objection.UNRELATED: _(
            "Most held-out summaries have little to do with their articles. Check the archives."
        ),
        Objection.NOT_BETTER: _(
            "It does not clearly miss fewer of the editors’ words "
            "(%(missed_current)s%% → %(missed_candidate)s%%)."
        ),
        Objection.WORSE_DRAFTS: _(
            "Its drafts are clearly further from the editors’ summaries "
            "(ROUGE-L F %(rougeL_f_current)s → %(rougeL_f_candidate)s)."
        ),
        Objection.BROKEN: _("More of its drafts are missing or broken."),
        Objection.UNKNOWN_NUMBER: _("More of its drafts have a number that the article lacks."),
        Objection.OVERLENGTH: _("It runs over the limit more often with length control off."),
        Objection.LESS_FAITHFUL: _(
            "The verifier finds its drafts clearly less faithful "
            "(%(wrong_current)s%% → %(wrong_candidate)s%% likely to be wrong)."
        ),
    }
    return [texts[Objection[name]] % figures for name in verdict["objections"]]


def score_rows(verdict: dict[str, Any]) -> list[dict[str, Any]]:
    labels = {
        "missed": _("Editors’ words not predicted, percent (lower is better)"),
        "rougeL_f": _("ROUGE-L F of the drafts (higher is better)"),
        "edit_rate": _("Edit rate of the drafts, percent (lower is better)"),
        "wrong": _("The verifier’s probability that a draft is wrong, percent (lower is better)"),
    }
    scores = {
        name: {side: round(value, 1) + 0.0 for side, value in score.items()}  # Never -0.0.
        for name, score in verdict.get("scores", {}).items()
    }
    return [{"label": label, **scores[name]} for name, label in labels.items() if name in scores]


def sample_rows(verdict: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the samples with both drafts in pieces, so that what differs can be marked."""
    rows = []
    for sample in verdict.get("samples", []):
        pieces = compare(sample["current"], sample["candidate"])
        before = [piece for piece in pieces if piece.kind != "ins"]
        after = [piece for piece in pieces if piece.kind != "del"]
        rows.append(sample | {"before": before, "after": after})
    return rows
