"""Between a model folder and a pretrained network with its LoRA adapter."""

from typing import Any

import safetensors.torch
import torch
from peft import (
    LoraConfig,
    get_peft_model,
    get_peft_model_state_dict,
    set_peft_model_state_dict,
)
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.pytorch_utils import Conv1D
from transformers.utils import logging

from summarizer.backends.hf.decoder import Decoder
from summarizer.device import best_device, is_bfloat16_gpu
from summarizer.messages import Message, gettext_noop
from summarizer.models.folder import MANIFEST, WEIGHTS, ModelFiles
from summarizer.models.pretrained import BaseUnavailableError, PretrainedBase

_NEW_ADAPTER = {"rank": 4, "alpha": 8}
"""On every linear layer. For FLAN-T5 base, that is 3.4 MB."""


def load_base(base: PretrainedBase) -> tuple[Any, Any]:
    """Return the base's network and tokenizer. No code of its own is run, and no pickle read."""
    folder, device = base.folder(), best_device()
    logging.set_verbosity_error()  # Its advice is for a model's authors.
    logging.disable_progress_bar()
    try:
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        kind = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
        network, report = kind.from_pretrained(
            folder,
            dtype=torch.bfloat16 if is_bfloat16_gpu(device) else torch.float32,
            use_safetensors=True,
            trust_remote_code=False,
            output_loading_info=True,
        )
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        network = network.to(device).eval().requires_grad_(False)
    except Exception as error:  # Its errors have no common base but this.
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        template = gettext_noop("{name} could not be loaded ({cause}).")
        raise BaseUnavailableError(Message(template, name=base.name, cause=cause)) from error
    if report["missing_keys"] or _is_encoder_only(config):
        template = gettext_noop("{name} is not a model that writes text.")
        raise BaseUnavailableError(Message(template, name=base.name))
    _require_decodable(network, base)
    return network, tokenizer


@torch.no_grad()
def _require_decodable(network: Any, base: PretrainedBase) -> None:
    """Take each kind of step once. Recurrent networks, such as Mamba and RWKV, cannot."""
    try:
        decoder = Decoder(network, [(0, 0, 0)])
        decoder.select([0, 0])
        decoder.feed(torch.zeros(2, 2, dtype=torch.long, device=decoder.device))
    except torch.OutOfMemoryError:
        raise
    except (AttributeError, RuntimeError, TypeError, ValueError) as error:
        template = gettext_noop("{name} is of a kind that Tanzaku cannot run ({kind}).")
        message = Message(template, name=base.name, kind=network.config.model_type)
        raise BaseUnavailableError(message) from error


def _is_encoder_only(config: Any) -> bool:
    """Tell a model such as BERT, which loads as a decoder but has never been one."""
    return any(name.endswith("ForMaskedLM") for name in config.architectures or ())


def adapter_shape(files: ModelFiles) -> dict[str, int]:
    match files.description.get("lora", _NEW_ADAPTER):
        case {"rank": int(rank), "alpha": int(alpha)} if rank > 0:
            return {"rank": rank, "alpha": alpha}
    raise files.error(MANIFEST, '"lora" is damaged. Copy the folder again.')


def with_adapter(network: Any, files: ModelFiles) -> Any:
    """Add the folder's adapter to the network, or a new one if the folder has none."""
    shape = adapter_shape(files)
    config = LoraConfig(
        r=shape["rank"],
        lora_alpha=shape["alpha"],
        target_modules="all-linear",
        fan_in_fan_out=any(isinstance(layer, Conv1D) for layer in network.modules()),  # GPT-2's.
    )
    adapted = get_peft_model(network, config).eval()
    if files.weights:
        try:
            weights = safetensors.torch.load(files.weights)
            if weights.keys() != _adapter_state(adapted).keys():
                raise RuntimeError("it has other layers")
            set_peft_model_state_dict(adapted, weights)
        except (safetensors.SafetensorError, RuntimeError) as error:
            cause = str(error).splitlines()[-1].strip()
            raise files.error(WEIGHTS, f"does not match its base ({cause})") from error
    return adapted


def adapter_weights(adapted: Any) -> bytes:
    weights = {name: tensor.half().cpu() for name, tensor in _adapter_state(adapted).items()}
    return safetensors.torch.save(weights)


def _adapter_state(adapted: Any) -> dict[str, torch.Tensor]:
    return dict(get_peft_model_state_dict(adapted, save_embedding_layers=False))
