"""Timing studies, reports on daily work, and their exports."""
