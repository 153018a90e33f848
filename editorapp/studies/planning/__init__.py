"""From an empty study to one that can start."""
