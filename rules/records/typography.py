"""Undoes what word processors and phones do to text."""

from rules.text import latin, tidy

DASHES = "-‐‑‒–—―−﹣－"


def plain(text: str) -> str:
    """The text on one line, with ordinary spaces, dashes, dots, digits and letters, and nothing invisible."""
    return latin(tidy(text, len(text), "text")).replace("⁄", "/")
