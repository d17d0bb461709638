"""Finds the encoding of text that people have saved or typed."""

import math

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]


def encoding_of(data: bytes) -> str:
    """The codec that reads these bytes best. The text may begin with a byte-order mark."""
    # The library ranks readings by how much they look like prose, and so takes some UTF-8 passwords for
    # Windows text. Moves, commands and settings are mostly ASCII, so that is the better measure here.
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    return max(readings, key=lambda reading: _ascii_share(str(reading))).encoding


def _ascii_share(text: str) -> float:
    return len(text.encode("ascii", "ignore").replace(b"\0", b"")) / (len(text) or 1)
