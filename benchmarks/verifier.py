"""The verifier's time and memory, and how its warnings agree with judged texts."""

import argparse
import time
from collections import Counter
from pathlib import Path
from statistics import fmean, median, quantiles

import psutil

from summarizer import Verifier
from summarizer.api import check_each
from summarizer.checks.findings import Kind
from summarizer.corpus import Article, article_in, read_corpus
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.drafter import Drafter
from summarizer.models.folder import STARTER, read_folder
from summarizer.text.form import Form
from summarizer.verifier.judged import JudgedArticle, read_judged
from summarizer.verifier.verdicts import Verdict

_SLOTS = [DraftConstraints(limit, Form.for_limit(limit)) for limit in (17, 54)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.verifier", description=__doc__)
    parser.add_argument("articles", type=Path, nargs="+")
    parser.add_argument("--verdicts", type=Path, nargs="+", help="measure warnings, and not speed")
    parser.add_argument("--number", type=int, default=60, help="of articles to time")
    options = parser.parse_args()
    if options.verdicts:
        warnings(read_judged(options.articles, options.verdicts))
    else:
        articles = [article_in(row) for path in options.articles for row in read_corpus(path)]
        speed(articles[: options.number])


def speed(articles: list[Article]) -> None:
    """One article at a time, as the worker takes them."""
    drafter = Drafter.load(read_folder(STARTER))
    list(drafter.draft_each(articles[:1], _SLOTS))
    before = psutil.Process().memory_info().rss
    verifier = drafter.verifier = Verifier.load()
    drafting, checking, peak = [], [], before
    for article in articles:
        start = time.perf_counter()
        [(_, summary)] = drafter.draft_each([article], _SLOTS)
        drafted = time.perf_counter()
        verifier.assess(article, [(summary.text or article.title)[1:]])
        checking.append(time.perf_counter() - drafted)
        drafting.append(drafted - start)
        peak = max(peak, psutil.Process().memory_info().rss)
    for name, times in (("Drafting both slots", drafting), ("Checking a changed text", checking)):
        high = quantiles(times, n=20)[-1]
        print(f"{name}: mean {fmean(times):.2f} s, median {median(times):.2f}, 95% {high:.2f}")
    print(f"Memory: {peak / 1e9:.2f} GB, of which the verifier adds {(peak - before) / 1e9:.2f}")


def warnings(judged: list[JudgedArticle]) -> None:
    verifier = Verifier.load()
    counts: dict[Verdict, Counter[str]] = {verdict: Counter() for verdict in Verdict}
    for article, texts, _ in judged:
        found = check_each(article, [one.text for one in texts], verifier)
        for one, findings in zip(texts, found, strict=True):
            by_rules = any(f.kind not in (Kind.MEANING, Kind.GRAMMAR) for f in findings)
            counts[one.verdict].update(texts=1, rules=by_rules, any=bool(findings))
    for verdict, own in counts.items():
        if total := own["texts"]:
            shares = f"{own['any'] / total:.1%} warned of, {own['rules'] / total:.1%} by the rules"
            print(f"{verdict}: {total} texts, {shares}")


if __name__ == "__main__":
    main()
