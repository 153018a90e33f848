import json
import re
import subprocess
import sys
from statistics import fmean

import pytest

from benchmarks.warnings import measure
from summarizer import Article, draft, evaluate
from summarizer.__main__ import main
from summarizer.corpus import read_examples
from summarizer.models.fingerprints import fingerprints, learnt_by
from summarizer.models.folder import STARTER, read_folder
from tests.files import ROOT, STORIES, TRAPS, parse_lines

SHARED = ROOT.parent / "shared"
TEST, YARDSTICK = SHARED / "corpus/wikinews-ja/test.jsonl", SHARED / "tools/score_drafts.py"


def needs_corpus(test):
    skip = pytest.mark.skipif(not TEST.exists(), reason="the corpus is not beside the checkout")
    return pytest.mark.slow(skip(test))


def test_the_starter_is_small_and_trained_with_golc():
    assert sum(path.stat().st_size for path in STARTER.iterdir()) <= 20_000_000
    assert read_folder(STARTER).description["training"]["settings"]["objective"] == "golc"


@pytest.mark.parametrize(
    ("limit", "has_headline", "floor"),
    [(17, True, 68), (17, False, 56), (54, True, 70), (54, False, 68.5)],
)
def test_the_starter_keeps_its_quality_on_the_held_out_stories(limit, has_headline, floor):
    articles = [Article(row["title"] if has_headline else "", row["body"]) for row in STORIES]
    references = [row["summaries"][str(limit)] for row in STORIES]
    scores = evaluate(articles, references, [d.text for d in draft(articles, limit)], limit=limit)
    assert scores["rougeL_f"] >= floor
    assert (scores["over"], scores["broken"], scores["unknown_number"]) == (0, 0, 0)


@pytest.mark.parametrize("limit", [80, 120])
def test_a_long_slot_is_used(limit):
    drafts = draft([Article(row["title"], row["body"]) for row in STORIES[:20]], limit)
    assert max(len(one.text) for one in drafts) <= limit
    assert fmean(len(one.text) for one in drafts) >= 0.88 * limit


@pytest.mark.parametrize("limit", [17, 54])
def test_no_draft_falls_into_a_classic_trap(limit):
    drafts = draft([Article(row["title"], row["body"]) for row in TRAPS], limit)
    pairs = zip(TRAPS, drafts, strict=True)
    assert [one.text for row, one in pairs if re.search(row["false_draft"], one.text)] == []


@needs_corpus
@pytest.mark.parametrize(("limit", "rouge", "edit_rate"), [("17", 72.5, 38.5), ("54", 66, 50)])
def test_the_starter_keeps_its_quality(tmp_path, capsys, limit, rouge, edit_rate):
    drafts = tmp_path / "drafts.jsonl"
    assert main(["draft", "--limit", limit, str(TEST)]) == 0
    drafts.write_text(capsys.readouterr().out, encoding="utf-8")
    scores = json.loads(subprocess.check_output([sys.executable, YARDSTICK, TEST, limit, drafts]))
    assert scores["rougeL_f"] >= rouge
    assert scores["edit_rate"] <= edit_rate
    assert scores["over"] == 0
    assert scores["broken"] <= 1
    assert scores["unknown_number"] <= 0.5

    main(["evaluate", f"--references={TEST}", f"--drafts={drafts}", f"--limit={limit}", "--json"])
    own = json.loads(capsys.readouterr().out)
    assert {name: own[name] for name in scores} == scores


@needs_corpus
@pytest.mark.parametrize("limit", [17, 54])
def test_the_starter_seldom_runs_over_when_left_free(capsys, limit):
    main(["draft", "--free", "--limit", str(limit), str(TEST)])
    rows = parse_lines(capsys.readouterr().out)
    assert sum(row["length"] > limit for row in rows) / len(rows) <= 0.03


@needs_corpus
def test_the_starter_lists_the_articles_that_it_learnt_from():
    def listed(corpus):
        paths = (SHARED / "corpus" / corpus / f"{name}.jsonl" for name in ("train", "valid"))
        return set(fingerprints(e.article.body for path in paths for e in read_examples(path)))

    wikinews = listed("wikinews-ja")
    assert learnt_by(read_folder(STARTER).description) == wikinews | listed("invented-ja")
    checksums = (STARTER / "fingerprints.txt").read_text().splitlines()[0]
    assert learnt_by({"training": checksums}) == wikinews  # The first starter has no list.


@needs_corpus
def test_the_warnings_seldom_cry_wolf_and_catch_planted_numbers_and_names():
    hits, totals = measure(read_examples(TEST.with_name("valid.jsonl")))
    assert hits["any warning"] / totals["any warning"] < 0.05
    for kind in ("number", "name"):
        names = [name for name in totals if name.startswith(f"caught: {kind}")]
        assert sum(hits[name] for name in names) / sum(totals[name] for name in names) > 0.95
