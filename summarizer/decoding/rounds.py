"""Which of a draft's candidates the verifier is shown, and in what order."""

from collections.abc import Sequence
from functools import partial

from summarizer.backends.base import Backend, Candidate, Remote
from summarizer.decoding.filters import is_sound
from summarizer.decoding.ranking import without_last_sentence
from summarizer.decoding.variants import Shortlist, variants
from summarizer.decoding.verified import Selection, assess_round
from summarizer.device import in_batches
from summarizer.verifier.verdicts import Assessor

_ROUND_SIZES = (1, 4, 7)
"""How many candidates the verifier is shown at a time."""


def select_in_rounds(
    verifier: Assessor, backend: Backend, drafts: Sequence[Shortlist], batch_size: int
) -> list[Selection]:
    """Show the verifier the leaders, then where needed their rivals, then other wordings."""
    first, second, third = _ROUND_SIZES
    selections = [Selection(d.article, d.constraints, backend.decoding) for d in drafts]
    pairs = list(zip(selections, drafts, strict=True))
    assess_round(verifier, [(one, draft.candidates[:first]) for one, draft in pairs])

    pairs = [(one, draft) for one, draft in pairs if not one.is_settled]
    offers = [(one, draft.candidates[: first + second] + _cut(draft)) for one, draft in pairs]
    assess_round(verifier, offers)

    if isinstance(backend, Remote):  # Another call would cost time and money.
        return selections
    # A guided draft has an editor waiting for it.
    pairs = [(one, d) for one, d in pairs if not (one.is_settled or d.constraints.is_guided)]
    generate = partial(variants, backend, beam_size=backend.decoding.beam_size)
    wordings = in_batches(generate, [draft for _, draft in pairs], batch_size)
    offers = []
    for (one, _), found in zip(pairs, wordings, strict=True):
        texts = {choice.candidate.text for choice in one.assessed.values()}
        offers.append((one, list({c.text: c for c in found if c.text not in texts}.values())))
    assess_round(verifier, [(one, offered[:third]) for one, offered in offers])
    return selections


def _cut(draft: Shortlist) -> list[Candidate]:
    """Return the leader without its last sentence, if that is still a sound draft."""
    cut = without_last_sentence(draft.candidates[0])
    return [cut] if cut and is_sound(cut, draft.constraints, draft.evidence) else []
