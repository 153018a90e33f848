"""Speed and memory of the server under a newsroom's load."""
