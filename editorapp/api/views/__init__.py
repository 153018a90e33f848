"""The calls, each beside the shapes that it takes and gives."""
