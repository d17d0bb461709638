"""Orthodox chess, and the pieces that the other games borrow from it."""

from rules.board.movers import Pawn, PieceSpec
from rules.diagram import Diagram
from rules.one_move.variant import BoardVariant
from rules.values import Color, PieceKind


def _orthodox(name: str, letter: str, value: float) -> PieceKind:
    return PieceKind(letter, name, name.lower(), value, familiar=True)


KING = PieceSpec(_orthodox("King", "K", 0), "K", "moves one square in any direction")
QUEEN = PieceSpec(_orthodox("Queen", "Q", 9), "Q", "moves along ranks, files and diagonals")
ROOK = PieceSpec(_orthodox("Rook", "R", 5), "R", "moves along ranks and files")
BISHOP = PieceSpec(_orthodox("Bishop", "B", 3), "B", "moves along diagonals")
KNIGHT = PieceSpec(_orthodox("Knight", "N", 3), "N", "leaps two squares one way and one to the side")
PAWN = PieceSpec(
    _orthodox("Pawn", "P", 1), "fF", "moves straight ahead and captures one square diagonally forward", Pawn
)
ORTHODOX = (KING, QUEEN, ROOK, BISHOP, KNIGHT, PAWN)
ORTHODOX_START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


class Chess(BoardVariant):
    id = "chess"
    name = "Chess"
    aliases = ("orthodox", "orthodox chess", "standard", "normal")
    author = "FIDE Laws"
    summary = "Orthodox chess, by the FIDE Laws."
    how_to_move = "Write moves as e4, Nf3, exd5, O-O or e8=Q, or as two squares: g1f3."
    guide_module = "rules.games.chess.guide"
    start_fen = ORTHODOX_START
    piece_specs = ORTHODOX

    def can_win_on_time(self, diagram: Diagram, color: Color) -> bool:
        """A lone Knight, or Bishops on one colour, can mate only a King that its own pieces hem in."""
        men = {square: piece for square, piece in diagram.pieces.items() if piece.letter != "K"}
        own = [piece.letter for piece in men.values() if piece.color is color]
        others = {piece.letter for piece in men.values() if piece.color is not color}
        if own == ["N"]:
            return bool(others - {"Q"})
        if set(own) == {"B"}:
            shades = {square.is_dark for square, piece in men.items() if piece.letter == "B"}
            return len(shades) > 1 or bool(others & {"P", "N"})
        return bool(own)
