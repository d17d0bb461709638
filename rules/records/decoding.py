"""Turns the bytes of a record's file into text, and refuses files that are not text."""

import re

from rules.charset import encoding_of
from rules.errors import Unreadable
from rules.records.limits import MAX_BYTES, TOO_LARGE

_DOCUMENTS = (b"%PDF-", b"{\\rtf", b"PK\x03\x04", b"\x1f\x8b")
_SAMPLE_LENGTH = 4096
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_MAX_CONTROL_SHARE = 0.02
"""Text has almost no control characters, and compressed data has about 8%."""


def decode(data: bytes) -> str:
    """The text of a record saved as UTF-8, UTF-16, UTF-32, Latin-1 or Windows-1252."""
    if len(data) > MAX_BYTES:
        raise Unreadable(TOO_LARGE)
    text = data.decode(encoding_of(data))
    sample = text.rstrip("\0")[:_SAMPLE_LENGTH]
    binary = len(_CONTROL.findall(sample)) > 1 + len(sample) * _MAX_CONTROL_SHARE
    if binary or data.startswith(_DOCUMENTS):
        raise Unreadable("That file is not plain text. Unpack it, or save the game as a .pgn or .txt file.")
    return text.replace("\0", "").removeprefix("\ufeff")
