"""The artwork: pieces.svg is the source, and build.py renders it to the master PNGs that sprites use."""

from pathlib import Path

MASTERS = Path(__file__).parent / "masters"

Colour = tuple[int, int, int]

INK = (28, 24, 20)
WHITE_BODY, WHITE_SHADE = (252, 252, 244), (216, 208, 192)
BLACK_BODY, BLACK_SHEEN = (56, 52, 52), (96, 92, 88)
ACCENT = (252, 172, 24)
LEAF = (108, 172, 68)
CONKER_DARK, CONKER_MID, CONKER_LIGHT = (72, 28, 12), (140, 56, 20), (200, 104, 44)
