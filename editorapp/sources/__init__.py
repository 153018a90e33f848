"""Articles that arrive by upload, or from a feed that is polled."""
