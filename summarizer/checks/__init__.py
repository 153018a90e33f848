"""What an editor should look at twice in a summary. Nothing here imports torch."""
