"""Peak memory, as the operating system reports it."""

import sys
from resource import struct_rusage


def megabytes(usage: struct_rusage) -> float:
    """The peak resident size. macOS counts it in bytes, and Linux in kilobytes."""
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
