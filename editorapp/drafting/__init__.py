"""Slots, drafts, model versions, and the jobs that workers run."""
