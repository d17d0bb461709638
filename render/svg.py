"""Small boards for a web page. Each kind of piece is embedded once, however many boards show it."""

import base64
import io

from render.scene import Style
from render.sprites import Figure, figure, sprite
from render.themes import find_theme
from rules import Diagram

_PIECE_SIZE = 72


class SvgBoards:
    def __init__(self) -> None:
        self._numbers: dict[Figure, int] = {}

    def board(self, diagram: Diagram) -> str:
        """An element that needs `definitions` somewhere on its page. It holds no text."""
        files, ranks, uses = diagram.variant.files, diagram.variant.ranks, []
        for square, piece in diagram.pieces.items():
            shown = figure(piece, diagram.variant.kinds[piece.letter], Style())
            number = self._numbers.setdefault(shown, len(self._numbers))
            uses.append(f'<use href="#p{number}" x="{square.file}" y="{ranks - 1 - square.rank}"/>')
        squares = f'<rect width="{files}" height="{ranks}" fill="url(#squares)"/>'
        return f'<svg viewBox="0 0 {files} {ranks}" aria-hidden="true">{squares}{"".join(uses)}</svg>'

    def definitions(self) -> str:
        """For all the boards so far."""
        light, dark = ("#{:02x}{:02x}{:02x}".format(*colour) for colour in find_theme(Style().theme).plain)
        pattern = (
            '<pattern id="squares" width="2" height="2" patternUnits="userSpaceOnUse">'
            f'<path d="M0 0h2v2H0z" fill="{light}"/><path d="M1 0h1v1H0v1h1z" fill="{dark}"/></pattern>'
        )
        images = (
            f'<image id="p{number}" width="1" height="1" href="{_embedded(shown)}"/>'
            for shown, number in self._numbers.items()
        )
        return f'<svg width="0" height="0" aria-hidden="true"><defs>{pattern}{"".join(images)}</defs></svg>'


def _embedded(shown: Figure) -> str:
    file = io.BytesIO()
    sprite(shown, _PIECE_SIZE).save(file, "PNG")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
