"""Sending published summaries out, as feeds and by webhooks."""
