"""Getting edits out."""
