"""Tiny random Hugging Face models in folders, which need no network.

They have a byte-level tokenizer, so they can write Japanese, at three tokens a character.
"""

import torch

CHAT_TEMPLATE = (
    "{% for m in messages %}<|user|>{{ m.content }}<|end|>{% endfor %}"
    "{% if add_generation_prompt %}<|assistant|>{% endif %}"
)


def byte_tokenizer(texts=(), merges=0, **options):
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
    from transformers import PreTrainedTokenizerFast

    special = ["<|pad|>", "<|end|>", "<|user|>", "<|assistant|>"]
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=260 + merges,
        special_tokens=special,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="<|pad|>", eos_token="<|end|>", **options
    )


def sentencepiece_tokenizer(characters, *, byte_fallback):
    """Return one that applies NFKC. Any other character becomes its bytes, or is unknown."""
    from tokenizers import Tokenizer, decoders, models, normalizers
    from transformers import PreTrainedTokenizerFast

    pieces = ["<|pad|>", "<|end|>", "<unk>", *sorted(set(characters))]
    pieces += [f"<0x{byte:02X}>" for byte in range(256) if byte_fallback]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    tokenizer = Tokenizer(
        models.BPE(vocabulary, [], unk_token="<unk>", byte_fallback=byte_fallback)
    )
    tokenizer.normalizer = normalizers.NFKC()
    tokenizer.decoder = decoders.Sequence([decoders.ByteFallback(), decoders.Fuse()])
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="<|pad|>", eos_token="<|end|>", unk_token="<unk>"
    )


def encoder_decoder(folder, texts=(), merges=0):
    """Write a T5 to the folder. Its tokenizer learns `merges` longer tokens from the texts."""
    from transformers import T5Config, T5ForConditionalGeneration

    tokenizer = byte_tokenizer(texts, merges)
    config = T5Config(
        vocab_size=len(tokenizer),
        d_model=32,
        d_kv=16,
        d_ff=64,
        num_layers=1,
        num_heads=2,
        decoder_start_token_id=0,
    )
    return _save(T5ForConditionalGeneration, config, tokenizer, folder)


def decoder_only(folder, texts=(), merges=0):
    """Write a Llama with a chat template to the folder."""
    from transformers import LlamaConfig, LlamaForCausalLM

    tokenizer = byte_tokenizer(texts, merges, chat_template=CHAT_TEMPLATE)
    config = LlamaConfig(
        vocab_size=len(tokenizer),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=1,
        num_attention_heads=2,
        max_position_embeddings=1024,
        initializer_range=0.1,
        bos_token_id=None,
        eos_token_id=1,
    )
    return _save(LlamaForCausalLM, config, tokenizer, folder)


def of_type(folder, model_type, **sizes):
    """Write any other decoder-only architecture to the folder."""
    from transformers import AutoConfig, AutoModelForCausalLM

    config = AutoConfig.for_model(model_type, vocab_size=270, eos_token_id=1, **sizes)
    return _save(AutoModelForCausalLM.from_config, config, byte_tokenizer(), folder)


def _save(kind, config, tokenizer, folder):
    torch.manual_seed(0)
    kind(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def teach(folder, prompt, texts, steps=80):
    """Train the model in the folder to answer the prompt with these texts."""
    from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer, config = AutoTokenizer.from_pretrained(folder), AutoConfig.from_pretrained(folder)
    kind = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
    network = kind.from_pretrained(folder)
    opening = "" if config.is_encoder_decoder else f"<|user|>{prompt}<|end|><|assistant|>"
    targets = [f"{opening}{text}<|end|>" for text in texts]
    token_ids = tokenizer(targets, padding=True, return_tensors="pt").input_ids
    labels = token_ids.masked_fill(token_ids == tokenizer.pad_token_id, -100)
    labels[:, : len(tokenizer.encode(opening))] = -100
    if config.is_encoder_decoder:
        token_ids = tokenizer([prompt] * len(texts), return_tensors="pt").input_ids
    optimizer = torch.optim.Adam(network.parameters(), 1e-2, fused=True)
    for _ in range(steps):
        optimizer.zero_grad()
        network(token_ids, labels=labels).loss.backward()
        optimizer.step()
    network.save_pretrained(folder)
    return folder
