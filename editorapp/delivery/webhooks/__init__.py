"""Telling other systems of each change to a summary. docs/webhooks.md describes the messages."""
