"""Pages, feeds, and the JSON calls behind the desk."""
