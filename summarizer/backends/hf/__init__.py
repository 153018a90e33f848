"""Hugging Face models, encoder-decoder or decoder-only, with an optional LoRA adapter."""
