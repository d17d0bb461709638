"""What one move does, in words that come from the position: “sweeps the Deacon and the Queen”."""

from collections import Counter
from collections.abc import Iterable

from rules import ActionKind, Color, Diagram, Move, Piece, Position, ReachKind, Square, Variant
from rules.text import listing

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight")
_HARMLESS = (ReachKind.MOVE, ReachKind.TOKEN)


def the(variant: Variant, pieces: Iterable[Piece]) -> str:
    """Such as “the Queen and two Pawns”."""
    words = []
    for letter, count in Counter(piece.letter for piece in pieces).items():
        kind, article = variant.kinds[letter], "a" if letter in variant.pawn_letters else "the"
        words.append(f"{article} {kind.name}" if count == 1 else f"{_number(count)} {kind.plural}")
    return listing(words)


def worth(variant: Variant, pieces: Iterable[Piece]) -> float:
    return sum(variant.kinds[piece.letter].value for piece in pieces)


def attacked_from(diagram: Diagram, origin: Square) -> set[Square]:
    """The squares of the enemies that the piece there could remove, or checks."""
    color = diagram.pieces[origin].color
    hit = {square for square, kind in diagram.reach(origin) if kind not in _HARMLESS}
    hit |= {check.king for check in diagram.checks if check.origin == origin}
    return {
        square for square in hit if square in diagram.pieces and diagram.pieces[square].color is not color
    }


def attackers_of(diagram: Diagram, square: Square) -> list[Square]:
    color = diagram.pieces[square].color
    enemies = (at for at, piece in diagram.pieces.items() if piece.color is not color)
    return [origin for origin in enemies if square in attacked_from(diagram, origin)]


def arrivals(move: Move) -> list[Square]:
    """Where the pieces that moved or shot now stand."""
    pieces, mover = move.after.diagram.pieces, move.after.turn.other
    ends = (each.origin if each.kind is ActionKind.SHOT else each.target for each in move.actions)
    return [square for square in dict.fromkeys(ends) if square in pieces and pieces[square].color is mover]


def threatened(move: Move) -> set[Square]:
    """What the pieces that moved now attack."""
    return {square for origin in arrivals(move) for square in attacked_from(move.after.diagram, origin)}


def is_mate(move: Move) -> bool:
    return move.after.in_check and not move.after.can_move()


def captured(move: Move, color: Color) -> list[Piece]:
    return [piece for piece in move.removed if piece.color is color]


def promotions(before: Position, move: Move) -> list[Piece]:
    """The pieces that the move makes."""
    old, new = (
        Counter(Piece(piece.letter, piece.color) for piece in each.diagram.pieces.values())
        for each in (before, move.after)
    )
    return list((new - old).elements())


def new_targets(before: Position, move: Move) -> list[Piece]:
    """The enemy King and officers that the pieces which moved now attack and did not, the King first."""
    variant, diagram = before.variant, move.after.diagram
    origins = {each.origin for each in move.actions} & before.diagram.pieces.keys()
    earlier = {square for origin in origins for square in attacked_from(before.diagram, origin)}
    pieces = (diagram.pieces[square] for square in sorted(threatened(move) - earlier))
    officers = (piece for piece in pieces if piece.letter not in variant.pawn_letters)
    return sorted(officers, key=lambda piece: (piece.letter != "K", -worth(variant, [piece])))


def deed(before: Position, move: Move) -> str:
    """What the move does, to follow “which”."""
    variant, deeds = before.variant, []
    if is_mate(move):
        return "is mate"
    if taken := captured(move, before.turn.other):
        deeds.append(f"{_capturing(move)} {the(variant, taken)}")
    if made := promotions(before, move):
        deeds.append(f"makes a new {listing(variant.kinds[piece.letter].name for piece in made)}")
    targets = [] if deeds else new_targets(before, move)
    if len(targets) > 1 and len(arrivals(move)) == 1:
        deeds.append(f"forks {the(variant, targets)}")
    elif move.after.in_check:
        deeds.append("gives check")
    elif targets:
        deeds.append(f"attacks {the(variant, targets)}")
    if len(deeds) > 1 and deeds[-1] == "gives check":
        return f"{listing(deeds[:-1])}, with check"
    return listing(deeds) or _quiet_deed(before, move)


def _capturing(move: Move) -> str:
    first = next(action for action in move.actions if action.removed)
    return "shoots" if first.kind is ActionKind.SHOT else "sweeps" if len(first.removed) > 1 else "takes"


def _quiet_deed(before: Position, move: Move) -> str:
    variant, old, new = before.variant, before.diagram, move.after.diagram
    if before.in_check:
        return "gets out of check"
    if any(action.kind is ActionKind.CASTLE for action in move.actions):
        return "castles"
    origin, piece = move.actions[0].origin, move.actions[0].piece
    target, name = origin, variant.kinds[piece.letter].name
    for action in move.actions:
        target = action.target if action.origin == target else target
    if target not in new.pieces:
        return f"moves the {name}"
    if attackers_of(old, origin) and not attackers_of(new, target):
        return f"moves the attacked {name} to safety"
    if piece.letter in variant.pawn_letters:
        to_go = variant.ranks - 1 - target.rank if piece.color is Color.WHITE else target.rank
        steps = "one step" if to_go == 1 else f"{_number(to_go)} steps"
        return f"brings a {name} {steps} from promotion" if to_go <= 2 else f"advances a {name}"
    had, has = len(old.reach(origin)), len(new.reach(target))
    if piece.letter != "K" and has > had:
        return f"gives the {name} {has} squares instead of {had or 'none'}"
    return f"turns the {name}" if target == origin else f"brings the {name} to {target.name}"


def _number(count: int) -> str:
    return _NUMBERS[count - 2] if 2 <= count < len(_NUMBERS) + 2 else str(count)
