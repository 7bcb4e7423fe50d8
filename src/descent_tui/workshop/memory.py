"""Keeping a workshop's processes small."""

import ctypes

_M_MMAP_THRESHOLD = -3
_LARGE_BLOCK = 64 * 1024


def give_back_large_blocks() -> None:
    """Have a large block go back to the system when it is freed.

    Left alone, glibc keeps blocks as large as the largest that it has seen: 8 MB for each thread
    that has checked a PIN, and a plot's buffers in each learner. See mallopt(3).
    """
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):  # macOS and musl have none
        mallopt(_M_MMAP_THRESHOLD, _LARGE_BLOCK)
