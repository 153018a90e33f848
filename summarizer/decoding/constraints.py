"""Which words a summary may take next, so that it fits and can still end properly."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from summarizer.decoding.brief import Brief
from summarizer.decoding.deletions import Deletions
from summarizer.decoding.guide import Guide
from summarizer.models.source import Source
from summarizer.models.vocabulary import END
from summarizer.text.counting import word_length
from summarizer.text.form import BRACKETS, HANGING_PARTICLES, SEPARATORS, Form
from summarizer.text.words import Word

_OPENING, _CLOSING = ({pair[side] for pair in BRACKETS} for side in (0, 1))


class _Traits(NamedTuple):
    """Each is (articles, lexicon)."""

    depth: Tensor  # +1 opens a bracket, -1 closes one
    separator: Tensor
    full_stop: Tensor
    hanging: Tensor
    dependent: Tensor  # cannot come first
    starts_with_digit: Tensor
    ends_with_digit: Tensor


@lru_cache(maxsize=4096)
def _traits(word: Word) -> list[int]:
    return [
        sum((char in _OPENING) - (char in _CLOSING) for char in word.key),
        word.key[:1] in SEPARATORS and word.key != "",
        word.key == "。",
        word.key in HANGING_PARTICLES,
        word.tag.startswith(("助詞", "助動詞")),
        word.key[:1].isdigit(),
        word.key[-1:].isdigit(),
    ]


class Constraints:
    def __init__(
        self,
        sources: Sequence[Source],
        brief: Brief,
        device: torch.device,
        guide: Guide | None = None,
        deletions: Deletions | None = None,
    ) -> None:
        def table(values: Callable[[Word], object]) -> Tensor:
            rows = [torch.tensor([values(word) for word in source.lexicon]) for source in sources]
            return pad_sequence(rows, batch_first=True).to(device)

        depth, *flags = table(_traits).unbind(-1)
        self._traits = _Traits(depth, *(flag.bool() for flag in flags))
        # Lengths add up under every rule, since two words never join their digits.
        self._lengths = table(lambda word: float(word_length(word.text, brief.rule)))
        self._limit = brief.limit - (guide.respelling if guide else 0)
        self._form, self._guide, self._deletions = brief.form, guide, deletions

    def apply(self, log_probs: Tensor, written: Tensor) -> Tensor:
        """`log_probs` is (articles, summaries, lexicon), `written` (articles, summaries, steps)."""
        if self._deletions:
            log_probs = log_probs.masked_fill(self._deletions.forbidden(written), -torch.inf)
        if self._guide is None:
            return log_probs.masked_fill(self._forbidden(written, 0), -torch.inf)
        if (entry := self._guide.forced(written.size(-1))) is not None:
            only = torch.full_like(log_probs, -torch.inf)
            only[..., entry] = 0
            return only
        reward, reserved = self._guide.steer(written)
        return (log_probs + reward).masked_fill(self._forbidden(written, reserved), -torch.inf)

    def _forbidden(self, written: Tensor, reserved: Tensor | float) -> Tensor:
        def total(values: Tensor) -> Tensor:
            return values.gather(1, written.flatten(1)).view(written.shape).sum(-1, keepdim=True)

        traits = self._traits
        following = _Traits(*(trait[:, None] for trait in traits))
        depth = total(traits.depth)
        # Keep room to close every bracket and, in sentences, for the full stop.
        needed = total(self._lengths) + depth + (self._lengths + traits.depth)[:, None]
        if self._form == Form.SENTENCES:
            needed = needed + (~following.full_stop | (depth > 0))
        mask = (needed + reserved > self._limit) | (depth + following.depth < 0)

        if not written.size(-1):
            mask |= following.separator | following.dependent
            mask[..., END] = True
            return mask
        last = _Traits(*(trait.gather(1, written[..., -1])[..., None] for trait in traits))
        mask |= (last.separator | (last.depth > 0)) & following.separator
        mask |= last.hanging & following.full_stop
        mask |= last.ends_with_digit & following.starts_with_digit  # would spell a new number
        mask |= _repeats_trigram(written, mask.size(-1))
        if self._form == Form.SENTENCES:
            unfinished = ~last.full_stop
        else:
            unfinished = last.separator | last.hanging
        mask[..., END] = (unfinished | (depth > 0))[..., 0]
        return mask


def _repeats_trigram(written: Tensor, lexicon: int) -> Tensor:
    mask = written.new_zeros((*written.shape[:2], lexicon), dtype=torch.bool)
    if written.size(-1) > 2:
        same = (written[..., :-2] == written[..., -2:-1]) & (
            written[..., 1:-1] == written[..., -1:]
        )
        mask.scatter_(2, written[..., 2:].masked_fill(~same, END), value=True)
    return mask
