"""The shipped adapter on the real base, held to floors on stories that it has never seen."""

import re
from collections import Counter

import pytest

from summarizer import Article, InputError, Verifier, check, draft
from summarizer.verifier.base import XLM_R, base_folder
from summarizer.verifier.judged import read_judged
from tests.files import HELD_OUT, TRAPS

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def shipped():
    try:
        folder = base_folder(XLM_R)
    except InputError as error:
        pytest.skip(str(error))
    return Verifier.load(base=folder)


def overlaps(span, other):
    return span.start < other.end and other.start < span.end


def test_it_warns_of_false_twins_at_their_fault_and_seldom_of_true_texts(shipped):
    warned, located = Counter(), 0
    for article, texts, _ in read_judged(
        [HELD_OUT / "stories.jsonl"], [HELD_OUT / "verdicts.jsonl"]
    ):
        assessments = shipped.assess(article, [one.text for one in texts])
        for one, assessment in zip(texts, assessments, strict=True):
            for finding in assessment.findings:
                warned[one.verdict] += 1
                located += bool(one.fault and overlaps(finding.span, one.fault))
    assert warned["wrong"] >= 146  # Of 180, and there are as many true ones.
    assert located >= 134
    assert warned["good"] <= 41


def test_the_classic_traps_get_a_warning_and_no_draft_falls_into_them(shipped):
    missed, false_alarms, false_drafts = [], [], []
    for row in TRAPS:
        article = Article(row["title"], row["body"])
        false_alarms += check(article, row["right"], verifier=shipped)
        missed += [text for text in row["wrong"] if not check(article, text, verifier=shipped)]
        drafts = [draft([article], limit, verifier=shipped)[0].text for limit in (17, 54)]
        false_drafts += [text for text in drafts if re.search(row["false_draft"], text)]
    assert (missed, false_drafts) == ([], [])
    assert len(false_alarms) <= 1
