"""Starting, stopping and checking an installation."""
