"""What the edits add up to."""
