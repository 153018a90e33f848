"""Retraining on what the desk has published, and deciding whether to use the result."""
