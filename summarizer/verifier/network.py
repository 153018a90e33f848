"""XLM-R with LoRA, and a head that compares each token of a text with its origin in the article.

The article is encoded once and never sees the texts. Its keys and values then serve any number of
them, as in a decoder's cache.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from peft import LoraConfig, get_peft_model
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from transformers import DynamicCache

from summarizer.verifier.excerpts import Transition
from summarizer.verifier.tokens import ArticleTokens, TextTokens
from summarizer.verifier.verdicts import Verdict

_TITLE, _BODY, _TEXT = range(3)
_ARTICLE, _PADDING = -1, -2
"""Who owns a token in a row, besides the texts, which are numbered."""
_FIRST_POSITION = 2
"""RoBERTa keeps the lower ones for padding."""
_COMPARISON_SIZE = 128
_FAULT_PRIOR = -3.0
FAULTS = (Verdict.WRONG, Verdict.GARBLED)
"""The verdicts that can be pinned on some of a text's tokens."""


class EncodedArticle(NamedTuple):
    tokens: ArticleTokens
    states: Tensor  # (tokens, hidden)
    keys_and_values: list[tuple[Tensor, Tensor]]  # for each layer


class Logits(NamedTuple):
    verdicts: Tensor  # (texts, verdicts)
    faults: Tensor  # (texts, tokens, faults), very low in the padding


class Head(nn.Module):
    def __init__(self, hidden: int) -> None:
        super().__init__()
        size = _COMPARISON_SIZE
        self.project = nn.Sequential(nn.LayerNorm(hidden), nn.Dropout(0.1), nn.Linear(hidden, size))
        self.compare = nn.Linear(5 * size, size)
        self.steps = nn.Embedding(len(Transition), size)
        self.context = nn.GRU(size, size // 2, bidirectional=True)
        self.faults = nn.Linear(hidden + size, len(FAULTS))
        self.verdicts = nn.Linear(hidden + size, len(Verdict))

    def forward(
        self, states: Tensor, article: Tensor, aligned: Tensor, steps: Tensor, sizes: list[int]
    ) -> Logits:
        """Score the texts.

        `states`, `aligned` and `steps` have a row per token, texts end to end.
        """
        own, theirs = self.project(states), self.project(article)
        is_copied = (aligned > 0)[:, None]
        origin, following = theirs[aligned] * is_copied, theirs[aligned + 1] * is_copied
        pairs = torch.cat([own, origin, (own - origin).abs(), own * origin, following], dim=-1)
        compared = nn.functional.gelu(self.compare(pairs) + self.steps(steps))
        lengths = torch.tensor(sizes)
        ends = lengths.to(states.device)[:, None]
        offsets = torch.arange(max(sizes), device=states.device)
        is_padding = (offsets >= ends)[..., None]
        rows = (ends.cumsum(0) - ends + offsets).clamp(max=len(states) - 1)  # (texts, tokens)
        packed, _ = self.context(
            pack_padded_sequence(compared[rows], lengths, batch_first=True, enforce_sorted=False)
        )
        context, _ = pad_packed_sequence(packed, batch_first=True)
        padded = states[rows].masked_fill(is_padding, 0)

        faults = self.faults(torch.cat([padded, context], dim=-1)) + _FAULT_PRIOR
        faults = faults.masked_fill(is_padding, -1e4)
        mean = padded.sum(1) / ends
        strongest = context.masked_fill(is_padding, -1).amax(1)
        # One bad token is enough to make a text wrong or garbled.
        worst = nn.functional.pad(faults.logsumexp(1), (1, 1))
        return Logits(self.verdicts(torch.cat([mean, strongest], dim=-1)) + worst / 2, faults)


class VerifierNetwork(nn.Module):
    def __init__(self, base: Any, rank: int) -> None:
        """Wrap an `XLMRobertaModel` in LoRA. Its biases and norms are tuned too."""
        super().__init__()
        targets = ["query", "key", "value", "dense"]
        config = LoraConfig(r=rank, lora_alpha=rank, target_modules=targets)
        self.encoder: Any = get_peft_model(base, config)
        self.roles = nn.Embedding(3, base.config.hidden_size)
        nn.init.zeros_(self.roles.weight)
        self.head = Head(base.config.hidden_size)

    @property
    def device(self) -> torch.device:
        return self.roles.weight.device

    def adapter(self) -> dict[str, nn.Parameter]:
        """Return every parameter that may differ from the base's."""
        return {
            name: parameter
            for name, parameter in self.named_parameters()
            if not name.startswith("encoder.") or "lora_" in name or parameter.dim() == 1
        }

    def freeze_in(self, dtype: torch.dtype) -> None:
        """Convert the base's matrices once, where autocast would do so at every use."""
        for module in self.encoder.modules():
            if isinstance(module, LoraLayer):
                weight = module.get_base_layer().weight
                weight.data = weight.data.to(dtype)
                module.cast_input_dtype_enabled = False

    def merge(self) -> None:
        """Fold LoRA into the base's weights. After this the network can only be run."""
        self.encoder = self.encoder.merge_and_unload()

    def to_bfloat16(self) -> None:
        """Convert a merged encoder's matrices. Its norms and the head stay in float32."""
        for module in self.encoder.modules():
            if isinstance(module, nn.Linear):
                module.to(torch.bfloat16)

    def encode(self, article: ArticleTokens) -> EncodedArticle:
        size, cache = len(article.ids), DynamicCache()
        inputs = self._tensor([[article.ids], [_roles(article)], [list(range(size))]])
        [states] = self._run(inputs, None, cache)
        return EncodedArticle(article, states, [(one.keys, one.values) for one in cache.layers])

    def forward(self, article: EncodedArticle, texts: Sequence[TextTokens]) -> Logits:
        """Score texts, packed into one row. Each attends only to itself and the article."""
        start, sizes = len(article.states), [len(text.ids) for text in texts]
        owners = self._tensor([i for i, size in enumerate(sizes) for _ in range(size)])
        mask = nn.functional.pad(owners[:, None] == owners, (start, 0), value=True).log()
        cache = DynamicCache()
        for layer, (keys, values) in enumerate(article.keys_and_values):
            cache.update(keys, values, layer)
        ids = [token for text in texts for token in text.ids]
        positions = [start + offset for size in sizes for offset in range(size)]
        inputs = self._tensor([[ids], [[_TEXT] * len(ids)], [positions]])
        [states] = self._run(inputs, mask[None, None], cache)
        aligned = [token for text in texts for token in text.aligned]
        return self._compare(states, article.states, aligned, texts)

    def score_rows(self, rows: Sequence[tuple[ArticleTokens, Sequence[TextTokens]]]) -> Logits:
        """Score many articles' texts in one pass, as `encode` and `forward` would one by one.

        Each row holds an article and then its texts. The logits are for all texts, in order.
        """
        width = max(len(one.ids) + sum(len(text.ids) for text in own) for one, own in rows)
        table = np.zeros((4, len(rows), width), np.int64)
        ids, roles, positions, owners = table
        owners[:] = _PADDING
        places: list[int] = []  # Of the texts' tokens, with the rows end to end.
        aligned: list[int] = []
        for row, (article, texts) in enumerate(rows):
            size = end = len(article.ids)
            ids[row, :size], roles[row, :size] = article.ids, _roles(article)
            positions[row, :size], owners[row, :size] = np.arange(size), _ARTICLE
            for number, text in enumerate(texts):
                start, end = end, end + len(text.ids)
                ids[row, start:end], roles[row, start:end] = text.ids, _TEXT
                positions[row, start:end] = size + np.arange(end - start)
                owners[row, start:end] = number
                aligned += [row * width + token if token else 0 for token in text.aligned]
            places += range(row * width + size, row * width + end)
        inputs = torch.from_numpy(table).to(self.device)
        readers, read = inputs[3, :, :, None], inputs[3, :, None]
        mask = ((read == _ARTICLE) | (read == readers)).log()
        states = self._run(inputs[:3], mask[:, None], None).flatten(0, 1)
        every_text = [text for _, texts in rows for text in texts]
        return self._compare(states[self._tensor(places)], states, aligned, every_text)

    def _run(self, inputs: Tensor, mask: Tensor | None, cache: DynamicCache | None) -> Tensor:
        """Map ids, roles and positions (3, rows, tokens) to states (rows, tokens, hidden)."""
        ids, roles, positions = inputs
        output = self.encoder(
            inputs_embeds=self.encoder.get_input_embeddings()(ids) + self.roles(roles),
            position_ids=positions + _FIRST_POSITION,
            attention_mask=mask,
            cache=cache,
        )
        states: Tensor = output.last_hidden_state
        return states

    def _compare(
        self, states: Tensor, article: Tensor, aligned: list[int], texts: Sequence[TextTokens]
    ) -> Logits:
        origins, steps = self._tensor([aligned, [step for text in texts for step in text.steps]])
        sizes = [len(text.ids) for text in texts]
        with torch.autocast(self.device.type, enabled=False):
            logits: Logits = self.head(states.float(), article.float(), origins, steps, sizes)
        return logits

    def _tensor(self, values: Sequence[Any]) -> Tensor:
        return torch.from_numpy(np.array(values, np.int64)).to(self.device)


def _roles(article: ArticleTokens) -> list[int]:
    return [_TITLE if at < article.body_start else _BODY for at in range(len(article.ids))]
