"""Writing algebraic notation."""

from rules.board.encoding import CASTLE, extra_of
from rules.notation.matching import ends_on, pieces_near
from rules.notation.piece_notation import BoardPly, PieceNotation, unpack


def write_algebraic(ply: BoardPly, notation: PieceNotation) -> str:
    """A legal move, without its check sign."""
    if ply.kind == CASTLE:
        return ply.board.rulebook.castles[extra_of(ply.move)].san
    route, tail, letter = notation.route(ply), notation.tail(ply), ply.mover.kind.letter
    if letter == "P":
        prefix = ply.name(ply.origin)[0] if ply.victims else ""
    else:
        rivals = [
            ply.name(rival.origin)
            for rival in _other_pieces_moves(ply, route[-1][1])
            if (notation.route(rival), notation.tail(rival)) == (route, tail)
            and ply.board.is_safe(rival.move)
        ]
        prefix = letter + origin_among(ply.name(ply.origin), rivals)
    return prefix + "".join([mark + ply.name(square) for mark, square in route]) + tail


def _other_pieces_moves(ply: BoardPly, end: int) -> list[BoardPly]:
    board, plies = ply.board, []
    for origin in pieces_near(board, ply.mover.kind.letter, 1 << end):
        if origin != ply.origin:
            plies += [unpack(board, move) for move in ends_on(board.moves_from(origin), end)]
    return plies


def origin_among(name: str, others: list[str]) -> str:
    """The disambiguation for a move from the square `name`: nothing, its file, its rank, or both."""
    if not others:
        return ""
    if all(other[0] != name[0] for other in others):
        return name[0]
    return name[1:] if all(other[1:] != name[1:] for other in others) else name
