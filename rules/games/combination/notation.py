"""Steps as players are shown them: in algebraic, in words, and as actions to draw.

Each function is given the turn as it stands just before the step.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from rules.games.combination.pieces import KINDS, PIECES, name_of
from rules.games.combination.tables import NAMES, POINTS
from rules.games.combination.threats import threats
from rules.games.combination.turn import Leg, Turn, spell
from rules.notation.algebraic import origin_among
from rules.position import Step
from rules.text import listing
from rules.values import Action, ActionKind

T = TypeVar("T")


def each(turn: Turn, legs: Sequence[Leg], show: Callable[[Turn, Leg], T]) -> list[T]:
    """Apply `show` to each of these next steps in turn. The board is left as it was."""
    length = len(turn.played)
    shown = []
    for leg in legs:
        shown.append(show(turn, leg))
        turn.make(leg)
    turn.rewind(length)
    return shown


def line(turn: Turn, legs: Sequence[Leg]) -> str:
    """These next steps in algebraic, joined by commas."""
    return ",".join(each(turn, legs, san))


def san(turn: Turn, leg: Leg) -> str:
    origin, target, promotion = leg
    if castle := turn.castle(leg):
        return castle.san
    piece = turn.mover(origin)
    takes = "" if turn.victim(leg) is None else "x"
    if piece == turn.side.pawn:
        return f"{takes and NAMES[origin][0]}{takes}{NAMES[target]}{promotion and '='}{promotion}"
    return f"{piece.upper()}{_origin_hint(turn, leg)}{takes}{NAMES[target]}"


def _origin_hint(turn: Turn, leg: Leg) -> str:
    origin, target, _ = leg
    piece = turn.mover(origin)
    rivals = [
        NAMES[other]
        for other in turn.movers()
        if other != origin and turn.cells[other] == piece and (other, target, "") in turn.legs_from(other)
    ]
    return origin_among(NAMES[origin], rivals)


def words(turn: Turn, leg: Leg) -> str:
    origin, target, _ = leg
    if castle := turn.castle(leg):
        partner = f"{name_of(turn.cells[castle.corner])} {NAMES[castle.corner]}–{NAMES[castle.corner_target]}"
        return f"King castles {NAMES[origin]}–{NAMES[target]} with {partner}"
    parts = [f"{name_of(turn.mover(origin))} {NAMES[origin]}–{NAMES[target]}"]
    if (victim := turn.victim(leg)) is not None:
        parts.append(f"takes {name_of(turn.cells[victim])}")
        if victim != target:
            parts.append("en passant")
    if turn.cells[target] in turn.side.pieces:
        parts.append(f"hops on its own {name_of(turn.cells[target])}")
    if promotes := _detail(leg):
        parts.append(promotes if victim is None else f"and {promotes}")
    return " ".join(parts)


def _detail(leg: Leg) -> str:
    return f"promotes to {KINDS[leg[2]].name}" if leg[2] else ""


def actions(turn: Turn, leg: Leg) -> tuple[Action, ...]:
    origin, target, _ = leg
    number = len(turn.played) + 1
    if castle := turn.castle(leg):
        return tuple(
            Action(ActionKind.CASTLE, PIECES[turn.cells[start]], POINTS[start], POINTS[end], step=number)
            for start, end in ((origin, target), (castle.corner, castle.corner_target))
        )
    victim = turn.victim(leg)
    removed = () if victim is None else ((POINTS[victim], PIECES[turn.cells[victim]]),)
    piece = PIECES[turn.mover(origin)]
    return (Action(ActionKind.MOVE, piece, POINTS[origin], POINTS[target], removed, step=number),)


def step(turn: Turn, leg: Leg) -> Step:
    return Step(spell([leg]), san(turn, leg), words(turn, leg), POINTS[leg[0]], POINTS[leg[1]], _detail(leg))


def checkers(turn: Turn) -> str:
    """The pieces that check the mover's King: "the Knight on e4 (in two steps, by way of g3)"."""
    ways = {origin: via for origin, via, _ in threats(turn.cells, turn.king, turn.side.other, turn.passed)}
    names = []
    for origin, via in ways.items():
        how = f" (in two steps, by way of {NAMES[via[0]]})" if via else ""
        names.append(f"the {name_of(turn.cells[origin])} on {NAMES[origin]}{how}")
    return listing(names)
