"""The networks, behind the interface of `network.py`."""
