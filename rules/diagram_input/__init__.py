"""Positions as people type them: a FEN, a list of pieces, or a grid of letters and dots."""

from rules.diagram_input.reader import MAX_DIAGRAM_TEXT, read_diagram

__all__ = ["MAX_DIAGRAM_TEXT", "read_diagram"]
