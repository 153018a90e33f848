"""What a pretrained encoder, left unchanged, makes of each word of the passages."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor
from tqdm import tqdm

from summarizer.atomic import write_atomically
from summarizer.errors import InputError
from summarizer.models.passage import Passage

ENCODER, _LAYERS = "FacebookAI/xlm-roberta-base", (4, 8)
_SAMPLED = 60_000


def readings(passages: Sequence[Passage], kept: Path) -> Tensor:
    """A standardised row for each word, in order."""
    if not kept.exists():
        write_atomically(kept, safetensors.torch.save({"rows": _read(passages)}))
    rows = safetensors.torch.load_file(kept)["rows"]
    if len(rows) != sum(len(passage.words) for passage in passages):
        raise InputError(f"{kept}: was made from other articles. Choose another folder.")
    sample = rows[:_SAMPLED].float()
    mean, spread = sample.mean(0), sample.std(0)
    return torch.cat([((part - mean) / spread).bfloat16() for part in torch.split(rows, _SAMPLED)])


@torch.no_grad()
def _read(passages: Sequence[Passage]) -> Tensor:
    try:
        from transformers import AutoModel, AutoTokenizer
    except ImportError:
        raise InputError("The teachers need `pip install transformers`.") from None
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    sizes = {"num_hidden_layers": max(_LAYERS), "add_pooling_layer": False}
    encoder, rows = AutoModel.from_pretrained(ENCODER, **sizes).eval().bfloat16(), []
    for headline, body in tqdm(passages, "Reading", unit=" articles"):
        texts = [word.text for word in (*headline, *body)]
        if headline and body:
            texts[len(headline)] = f" {body[0].text}"
        tokens = tokenizer(
            "".join(texts), return_offsets_mapping=True, return_tensors="pt", truncation=True
        )
        starts, ends = tokens.pop("offset_mapping")[0].T
        layers = encoder(**tokens, output_hidden_states=True).hidden_states
        states = torch.cat([layers[number][0] for number in _LAYERS], dim=-1).float()
        word_ends = torch.tensor(list(accumulate(map(len, texts))))[:, None]
        lengths = torch.tensor([[len(word.text)] for word in (*headline, *body)])
        parts = ((starts < word_ends) & (ends > word_ends - lengths)).float()
        rows.append((parts / parts.sum(1, keepdim=True).clamp(min=1) @ states).bfloat16())
    return torch.cat(rows)
