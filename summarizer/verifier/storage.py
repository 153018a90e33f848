"""Between the verifier's network and its files."""

from pathlib import Path

import safetensors.torch
from transformers import XLMRobertaModel
from transformers.utils import logging

from summarizer.errors import InputError
from summarizer.verifier.adapter import WEIGHTS, Adapter
from summarizer.verifier.network import VerifierNetwork


def new_network(base_folder: Path, rank: int) -> VerifierNetwork:
    logging.set_verbosity_error()  # It would list the language-modelling head as unused.
    logging.disable_progress_bar()
    base = XLMRobertaModel.from_pretrained(
        base_folder,
        add_pooling_layer=False,
        use_safetensors=True,
        # On a CPU, dropout in the encoder costs a fifth of a training step.
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    return VerifierNetwork(base, rank)


def load_network(adapter: Adapter, base_folder: Path) -> VerifierNetwork:
    weights = safetensors.torch.load(adapter.weights)
    network = new_network(base_folder, adapter.manifest.rank)
    shapes = {name: parameter.shape for name, parameter in network.adapter().items()}
    if shapes != {name: tensor.shape for name, tensor in weights.items()}:
        raise InputError(f"{WEIGHTS}: does not fit {adapter.manifest.base.name} at this rank.")
    network.load_state_dict(weights, strict=False)
    return network


def adapter_weights(network: VerifierNetwork) -> bytes:
    """Serialise the adapter. Weights are stored at half precision, and run at full precision."""
    tensors = {name: value.detach().half().cpu() for name, value in network.adapter().items()}
    return safetensors.torch.save(tensors)
