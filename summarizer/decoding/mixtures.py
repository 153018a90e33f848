"""How far a model generated each word of a draft, and how far it copied it."""

import torch

from summarizer.corpus import Article
from summarizer.decoding.brief import Brief
from summarizer.decoding.choice import Candidate
from summarizer.decoding.drafter import Drafter
from summarizer.decoding.search import as_told, house_words_for
from summarizer.models.network import Summaries
from summarizer.models.source import make_source, stack
from summarizer.models.vocabulary import END


@torch.inference_mode()
def mixtures(drafter: Drafter, article: Article, brief: Brief, draft: Candidate) -> list[float]:
    """The mixture coefficient at each word: 0 for pure copying, 1 for pure generation."""
    model, passage = drafter.model, drafter.read(drafter.tidied(article, brief), brief)
    assert passage is not None, "It has a draft."
    typed, house = drafter.language.words(brief.prefix), house_words_for(model, brief)
    source = make_source(passage, model.vocabulary, brief.rule, typed, house)
    memory = model.encode(stack([source], model.device))
    entries = torch.tensor([[[*source.entries(draft.words), END]]], device=model.device)
    summaries = Summaries(entries, memory.source.lengths[0, entries], entries >= 0)
    reading = model.read(memory, brief.form, summaries, as_told(model, [[draft.budget]]))
    return reading.mixture[0, 0, :-1].tolist()
