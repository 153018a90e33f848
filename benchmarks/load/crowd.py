"""Many editors at once, and the audit of what they leave behind."""

import random
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from benchmarks.load.editor import Editor
from benchmarks.load.site import Site

_PAUSE_SECONDS = 2
_ARRIVAL_SECONDS = 8
"""One article's steps, so that the editors are not all at the same one."""


def work(editors: Sequence[Editor], seconds: float) -> list[BaseException]:
    """Each acts every two seconds, give or take a quarter, however long the answers take."""
    start = time.monotonic()

    def keep_working(editor: Editor) -> None:
        rng = random.Random(editor.name)
        due = start + rng.uniform(0, _ARRIVAL_SECONDS)
        while due < start + seconds:
            time.sleep(max(0, due - time.monotonic()))
            editor.act()
            due += _PAUSE_SECONDS * rng.uniform(0.75, 1.25)

    with ThreadPoolExecutor(len(editors)) as pool:
        ends = [pool.submit(keep_working, editor) for editor in editors]
    return [error for end in ends if (error := end.exception())]


def double_claims(site: Site) -> int:
    claimed = Counter(site.installation.column("select article_id from desk_claim"))
    return sum(times > 1 for times in claimed.values())


def lost_edits(site: Site, editors: Sequence[Editor]) -> int:
    published = dict(site.installation.rows("select edit_id, text from desk_summary"))
    return sum(published.get(e) != text for one in editors for e, text in one.submitted.items())
