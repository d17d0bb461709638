"""Finds the encoding of text that people have saved or typed."""

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def encoding_of(data: bytes) -> str | None:
    """The codec that reads these bytes best, or None if none can. A byte-order mark may be left to strip."""
    best = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    return best.encoding if best else None
