"""Checks that a diagram can be played. They do not ask whether it could arise in a game."""

from rules.diagram import Diagram
from rules.errors import Illegal
from rules.text import listing
from rules.values import Color


def require_playable(diagram: Diagram) -> None:
    """Refuse a diagram with wrong Kings, castling rights or en passant squares, or with too many pieces."""
    for color in Color:
        if (count := len(diagram.kings(color))) != 1:
            kings = f"{count} Kings" if count else "no King"
            raise Illegal(f"{color.label} has {kings}, and play needs one King a side.")
    for right in diagram.castling:
        if absent := missing_castling_piece(diagram, right):
            raise Illegal(
                f"The castling right {right} needs {absent}. Put it there, or take {right} out of the FEN."
            )
    for square in diagram.en_passant:
        if diagram.variant.passing_pawn(diagram, square) is None:
            raise Illegal(
                f"The en passant square {square.name} has no Pawn: "
                f"none of {diagram.turn.other.label}'s can just have passed over it."
            )
    most = 2 * diagram.variant.files
    for color in Color:
        count = sum(piece.color is color for piece in diagram.pieces.values())
        if count > most:
            raise Illegal(f"{color.label} has {count} pieces, and a side starts with only {most}.")


def idle_check_refusal(diagram: Diagram) -> Illegal:
    """The refusal of a diagram in which the side that is not to move is in check."""
    idle = diagram.turn.other
    checkers = (check.origin for check in diagram.checks if diagram.pieces[check.king].color is idle)
    names = dict.fromkeys(f"the {diagram.name_on(origin)}" for origin in checkers)
    return Illegal(f"{idle.label} is in check from {listing(names)}, but it is {diagram.turn.label}'s move.")


def missing_castling_piece(diagram: Diagram, right: str) -> str | None:
    """The piece that a castling right needs and the diagram lacks, in words; None if both are in place."""
    variant = diagram.variant
    castling = variant.castling(right, diagram.extra)
    for square, letters in ((castling.king, "K"), (castling.corner, castling.partners)):
        piece = diagram.pieces.get(square)
        if piece is None or piece.color is not castling.color or piece.letter not in letters:
            names = listing((variant.kinds[letter].name for letter in letters), "or")
            return f"a {castling.color.label} {names} on {square.name}"
    return None
