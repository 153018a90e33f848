"""A network that is also given a pretrained encoder's readings, and learning from such ones."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from summarizer.models.pointer_generator import PointerGenerator
from summarizer.models.source import Source, SourceTensors
from summarizer.training.batches import Dataset, Item, budgets_of, groups
from summarizer.training.likelihood import likelihood_loss

_SCALE, _DROPOUT = 0.15, 0.3
_TRUST = 0.75
"""The teachers' share of the student's target. The rest is the reference word."""


class Library:
    """The readings, and which rows of them belong to each item of the datasets."""

    def __init__(self, rows: Tensor, datasets: Sequence[Dataset]) -> None:
        self.rows, end = rows, 0
        self._numbered: dict[int, Source] = {}
        for dataset in datasets:
            for whole, body in zip(dataset.items, dataset.without_headlines, strict=True):
                end += len(whole.source.word_table)
                for source in (whole.source, body.source):
                    numbers = np.arange(end - len(source.word_table), end)[:, None]
                    table = np.hstack([source.word_table, numbers], dtype=np.int32)
                    self._numbered[id(source)] = replace(source, word_table=table)

    def numbered(self, items: Sequence[Item]) -> list[Item]:
        """With each word's row as its last feature."""
        return [item._replace(source=self._numbered[id(item.source)]) for item in items]


class Teacher(PointerGenerator):
    def __init__(self, start: PointerGenerator, library: Library) -> None:
        super().__init__(sizes := start.architecture, start.vocabulary)
        self.load_state_dict(start.state_dict())
        self.library = library
        self.projection = nn.Linear(library.rows.size(1), sizes.embedding + sizes.hidden)
        for weights in self.projection.parameters():
            nn.init.zeros_(weights)

    def likelihood(self, items: Sequence[Item], share_of_limits: float = 0) -> Tensor:
        return likelihood_loss(self, self.library.numbered(items), share_of_limits)

    def _states(self, word_ids: Tensor, source: SourceTensors) -> Tensor:
        rows = self.library.rows[source.features[..., -1].cpu()].to(self.device).float()
        added = _SCALE * self.projection(nn.functional.dropout(rows, _DROPOUT, self.training))
        size = self.architecture.embedding
        embedded = self._embed(word_ids, source.features[..., :-1]) + added[..., :size]
        states: Tensor = self.encoder(embedded, source.entries, source.mask) + added[..., size:]
        return states


def imitation_loss(
    student: PointerGenerator,
    teachers: Sequence[Teacher],
    items: Sequence[Item],
    share_of_limits: float = 0,
) -> Tensor:
    """Cross-entropy at each word of the references. Out of training, the plain likelihood."""
    if not student.training:
        return likelihood_loss(student, items, share_of_limits)
    with torch.no_grad():
        theirs = [list(groups(one, one.library.numbered(items))) for one in teachers]
    losses = []
    for group, *same in zip(groups(student, items), *theirs, strict=True):
        asked = group.form, group.summaries, budgets_of(student, group, share_of_limits)
        with torch.no_grad():
            views = [t.predictions(g.memory, *asked) for t, g in zip(teachers, same, strict=True)]
            wanted = torch.stack([view.log_probs.exp() for view in views]).mean(0)
        log_probs = student.predictions(group.memory, *asked).log_probs
        own = log_probs.gather(2, group.summaries.entries.flatten(1)[..., None])[..., 0]
        both = _TRUST * (wanted * log_probs).sum(-1) + (1 - _TRUST) * own
        losses.append(-both[group.summaries.mask.flatten(1)])
    return torch.cat(losses).mean()
