"""Pretrained models on English headlines: the paper's claim, and the choice of a starter."""
