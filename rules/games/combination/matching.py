"""Which steps one typed step could stand for."""

from collections.abc import Iterator, Sequence

from rules.games.combination.tables import POINTS, STEPPERS, CombinationCastle
from rules.games.combination.turn import Leg, Legs, Turn
from rules.notation.first_letter import rival_reading
from rules.notation.typed_move import TypedMove


def best_fits(turn: Turn, readings: Sequence[TypedMove]) -> list[Legs]:
    """The steps that fit the best reading. The exact letter case is preferred, and one step to two."""
    ranked: dict[tuple[bool, bool, bool, int], list[Legs]] = {}
    for typed in readings:
        for legs in fits(turn, typed):
            if legs[-1][2].lower() == typed.tail:
                rank = (typed.loose, not typed.exact_case, _is_stretched(turn, typed, legs), len(legs))
                ranked.setdefault(rank, []).append(legs)
    return ranked[min(ranked)] if ranked else []


def fits(turn: Turn, typed: TypedMove) -> Iterator[Legs]:
    """Each step, or pair of steps by one piece, that has the typed piece and squares. Ignores promotion."""
    if "*" in typed.marks:
        return
    squares = (POINTS[castle_named(turn, typed).king_target],) if typed.castling else typed.squares
    for origin in turn.movers():
        if not is_meant(turn, typed, origin):
            continue
        for first in turn.legs_from(origin):
            if squares == (POINTS[first[1]],) and (turn.castle(first) or not typed.castling):
                yield (first,)
            if turn.mover(origin) in STEPPERS and not typed.castling:
                for second in _second_steps(turn, first):
                    if squares in ((POINTS[second[1]],), (POINTS[first[1]], POINTS[second[1]])):
                        yield first, second


def rivals(turn: Turn, plain: str, legs: Legs) -> list[Legs]:
    """The steps of other pieces that `plain`, which was read as `legs`, could mean by its first letter."""
    moved = turn.mover(legs[0][0])
    typed = rival_reading(plain, moved.upper())
    found: dict[int, Legs] = {}
    for other in sorted(fits(turn, typed), key=len) if typed else ():
        if turn.mover(other[0][0]) != moved and turn.cells[other[-1][1]] not in turn.side.pieces:
            found.setdefault(other[0][0], other)
    return list(found.values())


def is_meant(turn: Turn, typed: TypedMove, origin: int) -> bool:
    """Whether the mover's piece on that square has the typed letter and origin."""
    file, rank = POINTS[origin]
    letter = turn.mover(origin).upper()
    return typed.letter in (None, letter) and typed.file in (None, file) and typed.rank in (None, rank)


def castle_named(turn: Turn, typed: TypedMove) -> CombinationCastle:
    return next(castle for castle in turn.side.castles if castle.san == typed.castling)


def _second_steps(turn: Turn, first: Leg) -> list[Leg]:
    """The steps that can follow `first`, except a King's step back: typing its own square is a slip."""
    origin, via, _ = first
    is_king = turn.mover(origin) == turn.side.king
    turn.make(first)
    legs = turn.legs_from(via) if turn.may_move(via) else []
    turn.unmake()
    return [leg for leg in legs if not (is_king and leg[1] == origin)]


def _is_stretched(turn: Turn, typed: TypedMove, legs: Legs) -> bool:
    """Whether a Pawn's `e4` is read as a capture, or its `xe4` as a plain step."""
    if typed.letter != "P" or typed.file is not None:
        return False
    captures = any(target != origin + turn.side.forward for origin, target, _ in legs)
    return captures != any(typed.marks)
