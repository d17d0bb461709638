"""Builds the rules pages: each game in one screen, its rulings, and a topic for each piece.

Each game's `guide.py` holds only words and small positions. Every mark on a diagram comes from the rules.
"""

from rules.guide.pages import Guide, PieceGuide, find_group, find_piece, guide

__all__ = ["Guide", "PieceGuide", "find_group", "find_piece", "guide"]
