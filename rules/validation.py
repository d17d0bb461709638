"""What a diagram needs before it can be played. Whether it could have arisen is not asked."""

from rules.diagram import Diagram
from rules.errors import Illegal
from rules.text import listing
from rules.values import Color


def require_coherent(diagram: Diagram) -> None:
    """Refuse a diagram in which legal moves cannot be told."""
    _require_kings(diagram)
    _require_castling_pieces(diagram)
    for square in diagram.en_passant:
        if diagram.variant.passing_pawn(diagram, square) is None:
            raise Illegal(
                f"The en passant square {square.name} has no Pawn: "
                f"none of {diagram.turn.other.label}'s can just have passed over it."
            )


def require_regular_forces(diagram: Diagram) -> None:
    """Refuse forces that no game is played with."""
    most = 2 * diagram.variant.files
    for color in Color:
        count = sum(piece.color is color for piece in diagram.pieces.values())
        if count > most:
            raise Illegal(f"{color.label} has {count} pieces, and a side starts with only {most}.")


def require_pawns_between_the_ends(diagram: Diagram) -> None:
    variant = diagram.variant
    for square, piece in diagram.pieces.items():
        if piece.letter in variant.pawn_letters and square.rank in (0, variant.ranks - 1):
            raise Illegal(f"The {diagram.name_on(square)} cannot stand on the first or last rank.")


def idle_check_refusal(diagram: Diagram) -> Illegal:
    """The refusal of a diagram in which the side that is not to move is in check."""
    idle = diagram.turn.other
    givers = (check.origin for check in diagram.checks if diagram.pieces[check.king].color is idle)
    names = dict.fromkeys(f"the {diagram.name_on(origin)}" for origin in givers)
    return Illegal(f"{idle.label} is in check from {listing(names)}, but it is {diagram.turn.label}'s move.")


def absent_castler(diagram: Diagram, right: str) -> str | None:
    """The piece that a castling right lacks, in words."""
    variant = diagram.variant
    castling = variant.castling(right, diagram.extra)
    for square, letters in ((castling.king, "K"), (castling.corner, castling.partners)):
        piece = diagram.pieces.get(square)
        if piece is None or piece.color is not castling.color or piece.letter not in letters:
            names = listing((variant.kinds[letter].name for letter in letters), "or")
            return f"a {castling.color.label} {names} on {square.name}"
    return None


def _require_kings(diagram: Diagram) -> None:
    for color in Color:
        count = len(diagram.kings(color))
        if count != 1:
            kings = f"{count} Kings" if count else "no King"
            raise Illegal(f"{color.label} has {kings}, and play needs one King a side.")


def _require_castling_pieces(diagram: Diagram) -> None:
    for right in diagram.castling:
        absent = absent_castler(diagram, right)
        if absent:
            raise Illegal(
                f"The castling right {right} needs {absent}. Put it there, or take {right} out of the FEN."
            )
