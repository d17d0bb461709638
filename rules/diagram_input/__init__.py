"""Positions as people sketch them: a FEN, a list of pieces, or a grid of letters and dots."""

from rules.diagram_input.reader import MAX_SKETCH, read_diagram

__all__ = ["MAX_SKETCH", "read_diagram"]
