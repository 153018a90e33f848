"""Articles, their revisions, and how they get in."""
