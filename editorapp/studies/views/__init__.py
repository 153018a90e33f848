"""Each view parses, calls one action and renders."""
