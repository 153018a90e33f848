"""Beam search and sampling, word by word."""
