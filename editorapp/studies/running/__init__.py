"""From the start of a study to its last rating."""
