"""A learned judge of whether a text says what its article says."""
