"""The comparisons of Makino et al. and Weber et al., on a corpus of your own."""
