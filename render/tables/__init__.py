"""A tournament's crosstable and bracket as pictures, cut into pages that a phone can show."""

from render.tables.bracket import BracketSide, Match, bracket_pages
from render.tables.crosstable import Cell, Crosstable, Row, Tone, crosstable_pages

__all__ = ["BracketSide", "Cell", "Crosstable", "Match", "Row", "Tone", "bracket_pages", "crosstable_pages"]
