"""Drafting speed on this device, beside t5-small, and memory over many articles."""

import argparse
import resource
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import torch

from benchmarks import device_work
from summarizer.corpus import Article, article_in, read_corpus, read_examples
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.drafter import Drafter
from summarizer.device import best_device, device_name
from summarizer.errors import InputError
from summarizer.models.folder import STARTER, read_folder
from summarizer.text.form import Form

_SAMPLES = Path(__file__).parent.parent / "editorapp/articles/samples.jsonl"
_PEER, _TOKENS_IN, _BEAM = "google-t5/t5-small", 200, 5
_TOKENS_OUT = {17: 10, 54: 33}
_SLOTS = [DraftConstraints(limit, Form.for_limit(limit)) for limit in _TOKENS_OUT]
_ROUNDS, _SINGLES, _BATCH = 7, 8, 32
_PEER_BATCHES = (4, 16)
"""It is credited with the faster."""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.drafting", description=__doc__)
    parser.add_argument(
        "measure",
        nargs="?",
        default="times",
        choices=("times", "counts", "speed", "memory"),
        help="times on this device, a GPU's launches and syncs, speed beside t5-small, or memory",
    )
    parser.add_argument("files", type=Path, nargs="*", default=[_SAMPLES], help="articles")
    parser.add_argument("--model", type=Path, default=STARTER)
    parser.add_argument("--no-verifier", action="store_true", help="spare its download and time")
    parser.add_argument("--retrain", type=Path, metavar="FILE", help="articles with summaries")
    options = parser.parse_args()
    try:
        articles = [article_in(row) for path in options.files for row in read_corpus(path)]
        if not articles:
            raise InputError("The files have no articles.")
        examples = read_examples(options.retrain) if options.retrain else []
        model = read_folder(options.model)
        print(f"{device_name(best_device())}, {torch.get_num_threads()} threads\n")
        if options.measure in ("times", "counts"):
            report = device_work.times if options.measure == "times" else device_work.counts
            report(model, articles, examples, with_verifier=not options.no_verifier)
        else:
            (speed if options.measure == "speed" else memory)(Drafter.load(model), articles)
    except InputError as error:
        parser.exit(1, f"{error}\n")


def speed(drafter: Drafter, articles: Sequence[Article]) -> None:
    """The two take turns. Each of our calls gets new articles, as raw text."""
    peer, fresh = _peer(best_device()), cycle(articles)

    def ours(slots: Sequence[DraftConstraints], size: int, calls: int) -> float:
        batches = [list(islice(fresh, size)) for _ in range(calls)]
        seconds = _timed(lambda: [list(drafter.draft_each(batch, slots)) for batch in batches])
        return seconds / (size * calls)

    def theirs(tokens: int, sizes: Sequence[int]) -> float:
        return min(_timed(partial(peer, size, tokens)) / size for size in sizes)

    ours(_SLOTS, _BATCH, 1), theirs(2, [1])  # Neither is timed while it warms up.
    print("| Limit | Articles | Tanzaku, ms | t5-small, ms | Times faster (range of rounds) |")
    print("|---|---|--:|--:|--:|")
    for name, size, calls, sizes in (
        ("one", 1, _SINGLES, [1]),
        ("batch", _BATCH, 3, _PEER_BATCHES),
    ):
        for constraints in _SLOTS:
            tokens = _TOKENS_OUT[int(constraints.limit)]
            rounds = [
                (ours([constraints], size, calls), theirs(tokens, sizes)) for _ in range(_ROUNDS)
            ]
            own, other = (1000 * median(column) for column in zip(*rounds, strict=True))
            ratios = sorted(b / a for a, b in rounds)
            spread = f"{other / own:.1f} ({ratios[0]:.1f} to {ratios[-1]:.1f})"
            print(
                f"| {constraints.limit} | {name} | {own:.1f} | {other:.0f} | {spread} |", flush=True
            )
        both = 1000 * median(ours(_SLOTS, size, calls) for _ in range(_ROUNDS))
        print(f"| both | {name} | {both:.1f} | | |", flush=True)


def memory(drafter: Drafter, articles: Sequence[Article]) -> None:
    """Both limits, in a worker's batches."""
    fresh = cycle(articles)
    for done in range(16, 10_001, 16):
        list(drafter.draft_each(list(islice(fresh, 16)), _SLOTS))
        if done % 1000 < 16:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(f"{done:>6} articles: peak {peak:.0f} MiB", flush=True)


def _peer(device: torch.device) -> Callable[[int, int], object]:
    """Its time depends only on the lengths, so it gets random tokens and is spared tokenising."""
    from transformers import AutoModelForSeq2SeqLM

    model = AutoModelForSeq2SeqLM.from_pretrained(_PEER).to(device).eval()

    def generate(size: int, tokens: int) -> object:
        inputs = torch.randint(5, 30_000, (size, _TOKENS_IN), device=device)
        lengths = {"min_new_tokens": tokens, "max_new_tokens": tokens}
        return model.generate(input_ids=inputs, num_beams=_BEAM, **lengths).tolist()

    return torch.inference_mode()(generate)


def _timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


if __name__ == "__main__":
    main()
