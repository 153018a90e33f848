"""A progress bar for one of several trainings."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from summarizer.training.loop import Report


@contextmanager
def progress(name: str) -> Iterator[Callable[[Report], None]]:
    with tqdm(desc=name, unit=" steps", delay=1, mininterval=5) as bar:

        def show(report: Report) -> None:
            bar.total = report.total
            bar.set_postfix(loss=report.loss, valid=report.valid_loss, refresh=False)
            bar.update(report.done - bar.n)

        yield show
