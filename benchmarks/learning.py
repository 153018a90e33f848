"""Whether one retraining learns a house rule, on a real installation with its own workers.

Summaries are rewritten by the rule and given to the desk. After "retrain now", the candidate drafts
articles that it has never seen, and is scored against references that were rewritten the same way.
"""

import argparse
import json
import random
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from summarizer.corpus import Article, Reference
from summarizer.decoding.drafter import Drafter
from summarizer.evaluation.report import Pair, scores
from summarizer.jsonlines import read_rows
from summarizer.models.folder import STARTER, ModelFiles, read_folder
from summarizer.text.form import Form
from tests.files import write_lines
from tests.installation import Installation
from tests.servers import wait_for

Row = dict[str, Any]
LIMITS = (17, 54)


class Rule(NamedTuple):
    old: str
    new: str
    limits: tuple[int, ...] = LIMITS

    def applied(self, text: str, limit: int) -> str:
        return text.replace(self.old, self.new) if limit in self.limits else text

    def is_followed(self, text: str) -> bool:
        return self.new in text and self.old not in text.replace(self.new, "")


RULES = {
    "space": Rule("、", "\u3000", (17,)),
    "synonym": Rule("死去", "逝去"),
    "polite": Rule("した。", "しました。", (54,)),  # No house word can do this: it is grammar.
    "shuffled": Rule("", ""),
}
_AS_ARCHIVE = """
from pathlib import Path
from editorapp.learning.archives import add_archive
add_archive(Path({path!r}).read_bytes(), "archive.jsonl")
"""
_AS_EDITS = """
from django.contrib.auth.models import User
from editorapp.desk import claims
from tests.editorapp.work import finish
while claim := claims.claim_next(User.objects.get()):
    for edit in claim.edits.all():
        text = edit.text.replace({old!r}, {new!r}) if edit.slot.limit in {limits} else edit.text
        edit.text = (text if not edit.slot.excess(text) else edit.text) or "なし"
        edit.save()
    finish(claim)
"""
_RETRAIN = "from editorapp.learning import runs; runs.request(None)"
_UNDRAFTED = "select count(*) from drafting_job where state in ('waiting', 'running')"
_ENDED = "select state, verdict, error from learning_run where finished_at is not null"


def rewritten(rows: Sequence[Row], rule: Rule) -> list[Row]:
    return [
        row | {"summaries": {k: rule.applied(text, int(k)) for k, text in row["summaries"].items()}}
        for row in rows
    ]


def shuffled(rows: Sequence[Row]) -> list[Row]:
    """The rows are in random order already, so each takes its neighbour's summaries."""
    return [row | {"summaries": rows[i - 1]["summaries"]} for i, row in enumerate(rows)]


def retrained(rows: Sequence[Row], post_edit: Rule | None) -> tuple[Row, ModelFiles]:
    """The run's record, and its candidate."""
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(Path(folder))
        installation.env["TANZAKU_VERIFIER"] = "off"
        path = write_lines(Path(folder) / "rows.jsonl", rows)
        try:
            installation.start(*(["--articles", path] if post_edit else []))
            wait_for(lambda: installation.column(_UNDRAFTED) == [0], 900)
            installation.worker_pid("train")
            script = _AS_EDITS.format(**post_edit._asdict()) if post_edit else ""
            installation.shell(script or _AS_ARCHIVE.format(path=str(path)))
            started = time.monotonic()
            installation.shell(_RETRAIN)
            while not (ended := installation.rows(_ENDED)):
                time.sleep(1)
            seconds = time.monotonic() - started
        finally:
            installation.stop()
        [(state, verdict, error)] = ended
        if error:
            raise SystemExit(error)
        *_, files = installation.rows(
            "select manifest, weights from drafting_modelversion order by id"
        )
    return json.loads(verdict) | {"state": state, "seconds": round(seconds)}, ModelFiles(*files)


def measure(files: ModelFiles, unseen: Sequence[Row], rule: Rule) -> Row:
    """A draft is affected if it has either wording, and follows if it has only the new one."""
    drafter, articles = Drafter.load(files), [Article(r["title"], r["body"]) for r in unseen]
    found: Row = {"affected": 0, "following": 0}
    for limit in LIMITS:
        drafts = [outcome.text or "" for outcome in drafter.draft(articles, limit)]
        references = [Reference(r["summaries"][str(limit)], Form.for_limit(limit)) for r in unseen]
        found[f"rougeL_f {limit}"] = scores(map(Pair, articles, references, drafts), limit)[
            "rougeL_f"
        ]
        if rule.old and limit in rule.limits:
            found["affected"] += sum(rule.old in text or rule.new in text for text in drafts)
            found["following"] += sum(map(rule.is_followed, drafts))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rule", choices=RULES)
    parser.add_argument("train", type=Path, help="rows with summaries, to draw the desk's from")
    parser.add_argument("unseen", type=Path, help="other rows with summaries")
    parser.add_argument("--articles", type=int, default=300, help="default: 300")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--post-edit",
        action="store_true",
        help="apply the rule to the model's own drafts on the desk, in place of an archive",
    )
    options = parser.parse_args()
    rule, is_shuffled = RULES[options.rule], options.rule == "shuffled"
    corpus = [row.fields for row in read_rows(options.train)]
    drawn = random.Random(options.seed).sample(corpus, options.articles)
    unseen = rewritten([row.fields for row in read_rows(options.unseen)], rule)

    rows = shuffled(drawn) if is_shuffled else rewritten(drawn, rule)
    run, candidate = retrained(rows, rule if options.post_edit else None)
    del run["samples"]
    before, after = (measure(files, unseen, rule) for files in (read_folder(STARTER), candidate))
    print(json.dumps({"run": run, "before": before, "after": after}, ensure_ascii=False))


if __name__ == "__main__":
    main()
