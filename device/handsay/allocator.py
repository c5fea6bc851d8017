"""Keeps a long-running daemon's memory flat."""

import ctypes
import platform

M_ARENA_MAX = -8


def share_one_heap() -> None:
    """glibc would give threads up to eight heaps for each core, each keeping its own peak.

    Python's threads take turns anyway. Call this before any is started.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
