"""The bot's own picture."""

import io
from functools import cache

from PIL import Image

from render.sprites import master
from render.themes import find_theme

SIZE = 320
PIECE_SIZE = 240
"""Small enough to stay whole where a client crops the picture to a circle."""


@cache
def avatar() -> bytes:
    """A square PNG of a crowned Knight."""
    picture = Image.new("RGB", (SIZE, SIZE), find_theme("classic").move)
    piece, margin = master("white-queen-knight", PIECE_SIZE), (SIZE - PIECE_SIZE) // 2
    picture.paste(piece, (margin, margin), piece)
    picture.save(file := io.BytesIO(), "PNG")
    return file.getvalue()
