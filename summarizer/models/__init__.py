"""Model folders, read and checked without torch."""
