"""Drawing summaries from a network, for minimum risk training."""

import torch

from summarizer.backends.pointer.networks.network import Budgets, Memory, Network
from summarizer.backends.pointer.vocabulary import END, UNKNOWN
from summarizer.device import sync_interval
from summarizer.text.form import Form


def sample(network: Network, memory: Memory, form: Form, budgets: Budgets) -> list[list[list[int]]]:
    """Draw one summary for each of the budgets (articles, samples), however long it gets."""
    state = network.start(memory, budgets)
    ended = torch.zeros_like(budgets.is_limit)
    steps = []
    words_per_unit = (
        0.4 if network.vocabulary.language.leading_space and not network.counts_words else 1
    )
    for step in range(int(words_per_unit * budgets.lengths.max()) + 10):
        (log_probs, _), state = network(memory, form, state)
        log_probs[..., UNKNOWN] = -torch.inf
        # One draw for each row. torch.multinomial makes one for each token.
        probs = log_probs.exp().cumsum(-1)
        draws = (1 - torch.rand_like(probs[..., -1:])) * probs[..., -1:]
        token_ids = torch.searchsorted(probs, draws)[..., 0].clamp(max=probs.size(-1) - 1)
        steps.append(token_ids.masked_fill(ended, END))
        ended |= token_ids == END
        if (step + 1) % sync_interval(network.device) == 0 and ended.all():
            break
        state = network.update_state(memory, state, token_ids)
    drawn = torch.stack(steps, dim=-1).tolist()
    return [[[token_id for token_id in row if token_id != END] for row in rows] for rows in drawn]
