"""Who edits which article, under which condition, and when."""

from collections.abc import Collection, Mapping, Sequence
from math import gcd
from random import Random
from typing import NamedTuple


class Item(NamedTuple):
    article: int
    slot: int


class Task(NamedTuple):
    editor: int
    item: Item
    condition: int
    position: int
    """From 1, in the editor's own order. Practice comes first."""
    is_practice: bool


def deal(
    usable: Mapping[int, Collection[int]],
    slots: Sequence[int],
    *,
    practice: int,
    most: int | None,
    seed: int,
) -> tuple[list[Item], list[Item]]:
    """The items that count, at `most` so many for each slot, and those for practice.

    `usable` has, for each article, the slots for which it has every draft. An article serves one
    slot only, because whoever has read it for one would be faster at the next.
    """
    random = Random(f"deal {seed}")
    articles = sorted(article for article in usable if usable[article])
    random.shuffle(articles)
    room = None if most is None else most + -(-practice // max(1, len(slots)))
    piles: dict[int, list[Item]] = {slot: [] for slot in slots}
    for article in sorted(articles, key=lambda article: len(usable[article])):
        slot = min((slot for slot in slots if slot in usable[article]), key=lambda s: len(piles[s]))
        if room is None or len(piles[slot]) < room:
            piles[slot].append(Item(article, slot))
    spare = []
    for _ in range(min(practice, sum(map(len, piles.values())))):
        spare.append(max(piles.values(), key=len).pop())
    return [item for pile in piles.values() for item in pile[:most]], spare


def assign(
    editors: int, conditions: int, items: Sequence[Item], practice: Sequence[Item], seed: int
) -> list[Task]:
    """Every editor gets every item once. Editors and conditions are numbered from 0."""
    random = Random(f"assign {seed}")
    lists: list[list[tuple[Item, int]]] = [[] for _ in range(editors)]
    for slot in sorted({item.slot for item in items}):
        of_slot = sorted(item for item in items if item.slot == slot)
        seats = random.sample(range(editors), editors)
        labels = random.sample(range(conditions), conditions)
        for row, item in enumerate(random.sample(of_slot, len(of_slot))):
            for editor, seat in enumerate(seats):
                lists[editor].append((item, labels[_square(row, seat, editors, conditions)]))
    tasks = []
    for editor, counted in enumerate(lists):
        random.shuffle(counted)
        first = [(item, (editor + n) % conditions) for n, item in enumerate(practice)]
        tasks += [
            Task(editor, item, condition, position, position <= len(first))
            for position, (item, condition) in enumerate(first + counted, 1)
        ]
    return tasks


def _square(row: int, seat: int, seats: int, conditions: int) -> int:
    """Conditions are dealt round, which evens out each article and the totals.

    One is skipped whenever the round would come back to its start, which evens out each editor.
    """
    return (row * seats + seat + row // (conditions // gcd(seats, conditions))) % conditions
