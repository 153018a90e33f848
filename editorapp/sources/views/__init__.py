"""The import pages, and the settings of sources."""
