"""Maximum likelihood, then minimum risk under a length constraint."""
