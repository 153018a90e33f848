"""From passages to candidates."""

import math
from collections.abc import Sequence

import torch

from summarizer.decoding.beam import Hypothesis, beam_search
from summarizer.decoding.brief import Brief
from summarizer.decoding.choice import Candidate
from summarizer.decoding.constraints import Constraints
from summarizer.decoding.deletions import Deletions
from summarizer.decoding.guide import Guide
from summarizer.models.features import lengths
from summarizer.models.house_words import HouseWord, sparing_compounds, spellings
from summarizer.models.passage import Passage
from summarizer.models.pointer_generator import PointerGenerator
from summarizer.models.source import Source, make_source, stack
from summarizer.text.counting import count
from summarizer.text.form import Form
from summarizer.text.words import Word, fold, split


def material(passage: Passage, brief: Brief) -> int:
    """The length of all that the article has to say."""
    longest = max(sum(lengths(part, brief.rule)) for part in passage)
    return longest + (brief.form == Form.SENTENCES)


def budgets_for(
    passage: Passage, brief: Brief, longest: int, shortfalls: Sequence[int]
) -> list[int]:
    """Never more than the model was trained to write, or than the article has to say."""
    most = min(longest, material(passage, brief))
    top = min(brief.limit, most + int(count(brief.prefix, brief.rule)))
    return [max(1, int(brief.shortest), top - shortfall) for shortfall in shortfalls]


def budgets_between(brief: Brief, number: int) -> list[int]:
    """Up to `number`, spread from the brief's limit down to its least length."""
    spread = torch.linspace(brief.limit, math.ceil(brief.least), number).round().int()
    return list(dict.fromkeys(spread.tolist()))


def house_words_for(model: PointerGenerator, brief: Brief) -> dict[str, HouseWord]:
    """An editor's own words are never respelt."""
    own = fold("\n".join([brief.prefix, *brief.keep]))
    house = spellings(model.vocabulary.house_words, brief.form)
    return {key: word for key, word in house.items() if key not in own}


@torch.inference_mode()
def search(
    model: PointerGenerator,
    passages: Sequence[Passage],
    budgets: Sequence[Sequence[int]],
    brief: Brief,
    *,
    width: int,
    free: bool = False,
    within: Sequence[Word] = (),
) -> list[list[Candidate]]:
    """The candidates of each passage.

    `free` lifts every constraint. With `within`, candidates only leave out some of those words.
    That, like a brief with a prefix or words to keep, takes one passage at a time.
    """
    if not passages:
        return []
    typed = split(brief.prefix)
    house = {} if within else house_words_for(model, brief)
    sources = [make_source(one, model.vocabulary, brief.rule, typed, house) for one in passages]
    guide = None
    if brief.prefix or brief.keep:
        [source] = sources
        guide = Guide(brief, source.lexicon, model.device)
    deletions = Deletions(within, brief.form, sources[0].lexicon, model.device) if within else None
    constraints = None if free else Constraints(sources, brief, model.device, guide, deletions)
    memory = model.encode(stack(sources, model.device))
    found = beam_search(model, memory, brief.form, budgets, width=width, constraints=constraints)

    def candidate(source: Source, found: Hypothesis) -> Candidate:
        words = source.words(found.entries)
        spared = sparing_compounds(words, house)
        if guide is None or guide.completes(spared):  # The editor may have begun the house word.
            words = spared
        return Candidate(words, *found[1:], guide.text(words) if guide else "")

    return [
        [candidate(source, hypothesis) for hypothesis in beams]
        for source, beams in zip(sources, found, strict=True)
    ]
