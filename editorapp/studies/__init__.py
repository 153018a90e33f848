"""Getting timings out."""
