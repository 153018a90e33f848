"""Counting, splitting and checking text. Nothing here imports torch."""
