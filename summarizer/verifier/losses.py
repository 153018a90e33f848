"""What the verifier's training minimises, for the judged texts of one article."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, softplus

from summarizer.verifier.judged import JudgedText
from summarizer.verifier.network import FAULTS, Logits
from summarizer.verifier.tokens import TextTokens
from summarizer.verifier.verdicts import Verdict

_LABEL_SMOOTHING = 0.02
_RANKING_WEIGHT, _FAULT_WEIGHT = 0.7, 3.0
_MARKED_WEIGHT, _UNMARKED_WEIGHT = 4.0, 0.3
"""Token weights in a faulty text. Outside the marked words, it may have more faults."""
_GOOD = list(Verdict).index(Verdict.GOOD)


def verifier_loss(
    logits: Logits, texts: Sequence[JudgedText], tokens: Sequence[TextTokens]
) -> Tensor:
    labels = [list(Verdict).index(text.verdict) for text in texts]
    targets = torch.tensor(labels, device=logits.verdicts.device)
    return (
        cross_entropy(logits.verdicts, targets, label_smoothing=_LABEL_SMOOTHING)
        + _RANKING_WEIGHT * ranking_loss(logits.verdicts, texts)
        + _FAULT_WEIGHT * fault_loss(logits.faults, texts, tokens)
    )


def ranking_loss(verdicts: Tensor, texts: Sequence[JudgedText]) -> Tensor:
    """Return the pairwise logistic loss of ranking good texts above others of their form."""
    odds = verdicts[:, _GOOD] - verdicts[:, _GOOD + 1 :].logsumexp(-1)
    is_good = torch.tensor([text.verdict == Verdict.GOOD for text in texts], device=odds.device)
    is_prose = torch.tensor([text.text.endswith("。") for text in texts], device=odds.device)
    pairs = is_good[:, None] & ~is_good & (is_prose[:, None] == is_prose)
    return softplus(odds - odds[:, None])[pairs].sum() / pairs.sum().clamp(min=1)


def fault_loss(faults: Tensor, texts: Sequence[JudgedText], tokens: Sequence[TextTokens]) -> Tensor:
    """Return the loss on `faults` (texts, tokens, faults). Unmarked faulty texts are skipped."""
    targets, weights = torch.zeros((2, *faults.shape))
    for row, (text, own) in enumerate(zip(texts, tokens, strict=True)):
        if text.verdict not in FAULTS:
            weights[row, : len(own.ids)] = 1
        elif fault := text.fault:
            marked = [
                i for i, s in enumerate(own.spans) if s.start < fault.end and fault.start < s.end
            ]
            weights[row, : len(own.ids)] = _UNMARKED_WEIGHT
            weights[row, marked, FAULTS.index(text.verdict)] = _MARKED_WEIGHT
            targets[row, marked, FAULTS.index(text.verdict)] = 1
    total = binary_cross_entropy_with_logits(
        faults, targets.to(faults), weights.to(faults), reduction="sum"
    )
    return total / sum(len(own.ids) for own in tokens)
