"""Scores for drafts against reference summaries."""
