"""The network, its inputs and the folder it is stored in."""
