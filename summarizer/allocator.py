"""Keeps freed memory for reuse. Handing it back at each step slows decoding by a quarter."""

import ctypes
import os

SETTINGS = {"MALLOC_TRIM_THRESHOLD_": str(2**28), "MALLOC_MMAP_THRESHOLD_": str(2**25)}
"""For the environment of a new process."""
_PARAMETERS = {"MALLOC_TRIM_THRESHOLD_": -1, "MALLOC_MMAP_THRESHOLD_": -3}


def keep_freed_memory() -> None:
    """For this process, if it has glibc and its environment does not say otherwise."""
    if os.name == "posix" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        for name in SETTINGS.keys() - os.environ.keys():
            mallopt(_PARAMETERS[name], int(SETTINGS[name]))
