"""From articles to a network's candidates."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import torch

from summarizer.backends.base import Budget, Candidate
from summarizer.backends.pointer.encoding import (
    EncodedPassages,
    budget_tensors,
    house_words_for,
    passage_for,
)
from summarizer.backends.pointer.networks.network import Memory, Network
from summarizer.backends.pointer.search.banned_words import banned_words
from summarizer.backends.pointer.search.beam import Hypothesis, beam_search
from summarizer.backends.pointer.search.budgets import budgets_for
from summarizer.backends.pointer.search.copying import CopyControl
from summarizer.backends.pointer.search.deletions import Deletions
from summarizer.backends.pointer.search.lexical_constraints import LexicalConstraints
from summarizer.backends.pointer.search.masks import LengthMask
from summarizer.backends.pointer.source import Source
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.text.form import Form
from summarizer.text.house_words import HouseWord, restore_compounds
from summarizer.text.language import join


@torch.inference_mode()
def search(
    network: Network,
    articles: Sequence[Article],
    constraints: Sequence[DraftConstraints],
    beam_size: int,
) -> list[list[Candidate]]:
    """Return each request's candidates. Those that differ only in article and limit are batched."""
    passages = [passage_for(network, *pair) for pair in zip(articles, constraints, strict=True)]
    budgets = {
        row: found
        for row, (passage, own) in enumerate(zip(passages, constraints, strict=True))
        if network.vocabulary.language.can_read(join(passage.words))
        and (found := budgets_for(passage, own, network.architecture))
    }
    unguided = [row for row in budgets if not constraints[row].is_guided]
    results: list[list[Candidate]] = [[] for _ in articles]
    for rows in [unguided, *([row] for row in budgets if constraints[row].is_guided)]:
        prefix = constraints[rows[0]].prefix if rows else ""
        encoded = EncodedPassages(network, [passages[row] for row in rows], prefix)
        batches = defaultdict(list)
        for place, row in enumerate(rows):
            batches[replace(constraints[row], limit=0), len(budgets[row])].append(place)
        for places in batches.values():
            group = [rows[place] for place in places]
            own = [constraints[row] for row in group]
            sources, memory = encoded.select(places, own[0])
            beams = _search(network, sources, memory, own, [budgets[r] for r in group], beam_size)
            for row, beam in zip(group, beams, strict=True):
                results[row] = beam
    return results


def _search(
    network: Network,
    sources: Sequence[Source],
    memory: Memory,
    constraints: Sequence[DraftConstraints],
    budgets: Sequence[Sequence[Budget]],
    beam_size: int,
) -> list[list[Candidate]]:
    first = constraints[0]
    device = network.device
    language = network.vocabulary.language
    lexical = deletions = mask = copying = None
    if first.prefix or first.keep:
        lexical = LexicalConstraints(first, sources[0].extended_vocabulary, language, device)
    if first.shorten:
        passage = sources[0].passage
        words = passage.headline if first.form == Form.HEADLINE else passage.body
        deletions = Deletions(words, first.form, sources[0].extended_vocabulary, device)
    if not first.free:
        limits = torch.tensor(
            [[own.limit + language.leading_space] for own in constraints], device=device
        )
        mask = LengthMask(memory.source, first.form, limits, lexical, deletions)
        mask.forbid([banned_words(source.passage, network.vocabulary) for source in sources])
    if first.copy_target:
        copying = CopyControl(first.copy_target, None if first.free else memory.source)
    tensors = budget_tensors(network, budgets)
    beams = beam_search(
        network, memory, first.form, tensors, beam_size=beam_size, mask=mask, copying=copying
    )
    house = house_words_for(network, first)
    return [
        [_candidate(found, source, tried[found.beam], house, lexical) for found in beam]
        for source, beam, tried in zip(sources, beams, budgets, strict=True)
    ]


def _candidate(
    found: Hypothesis,
    source: Source,
    budget: Budget,
    house: dict[str, HouseWord],
    lexical: LexicalConstraints | None,
) -> Candidate:
    words, spell = source.words(found.token_ids), lexical.text if lexical else join
    ordinary = ""
    if house:
        ordinary = spell([w._replace(text=w.key) if w.key in house else w for w in words])
        spared = restore_compounds(words, house)
        if lexical is None or lexical.completes(spared):  # The editor may have begun a house word.
            words = spared
    text, tokens = spell(words), tuple(word.text for word in words)
    return Candidate(text, found.score, tokens, budget, ordinary)
