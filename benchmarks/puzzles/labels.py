"""A puzzle's themes and its rating, both worked out from its solution."""

from collections.abc import Iterator, Sequence

from benchmarks.puzzles.solving import best_of
from club.training.deeds import arrivals, captured, is_mate, new_targets, promotions, worth
from rules import ActionKind, Move, Position

OPENING, MIDDLEGAME, ENDGAME = PHASES = "opening", "middlegame", "endgame"
ENDGAME_SHARE = 0.45
"""Of the officers that the game began with."""
GLANCES = (40, 300, 2_000)
"""A puzzle is the harder, the more of these numbers of nodes fail to solve it."""
_KINDS = {ActionKind.SHOT: "shot", ActionKind.RETREAT: "retreat"}


def phase_of(position: Position) -> str:
    variant = position.variant
    left, at_first = (
        sum(piece.letter not in (*variant.pawn_letters, "K") for piece in each.diagram.pieces.values())
        for each in (position, variant.position())
    )
    early = position.move_number <= (variant.files + 4) // (1 + variant.stepped)
    return ENDGAME if left <= ENDGAME_SHARE * at_first else OPENING if early else MIDDLEGAME


def particulars(position: Position, moves: Sequence[Move]) -> list[str]:
    """The themes of the solver's moves that orthodox chess does not have."""
    variant, found = position.variant, []
    for move in moves[::2]:
        for action in move.actions:
            kind = variant.kinds[action.piece.letter]
            found += [] if kind.familiar else ["-".join(kind.name.lower().split())]
            found += [_KINDS[action.kind]] if action.kind in _KINDS else []
            found += [variant.token_name] * (action.kind is ActionKind.TOKEN) + ["sweep"] * (
                len(action.removed) > 1
            )
        if variant.stepped:
            found += ["two-pieces"] * (len(arrivals(move)) > 1) + ["two-steps"] * (
                len(move.actions) > len(arrivals(move))
            )
    return list(dict.fromkeys(found))


def themes(position: Position, moves: Sequence[Move]) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys([*_tactics(position, moves), *particulars(position, moves), phase_of(position)])
    )


def rating(position: Position, moves: Sequence[Move]) -> int:
    """An estimate on the scale of a chess rating. No person's results have gone into it."""
    first, tactics = moves[0], set(_tactics(position, moves))
    failures = sum(
        position.move(best_of(position, nodes).moves[0]).after != first.after
        for nodes in GLANCES[: 3 * (not is_mate(first))]
    )
    steps = len(first.actions) - 1 if position.variant.stepped else 0
    points = 650 + 250 * (len(moves) // 2) + 170 * failures + 200 * steps + 150 * (not first.removed)
    return points + 150 * len(tactics & {"quiet-move", "sacrifice"}) + 4 * len(position.diagram.pieces)


def _tactics(start: Position, moves: Sequence[Move]) -> Iterator[str]:
    variant, solver = start.variant, start.turn
    if is_mate(moves[-1]):
        yield f"mate-in-{(len(moves) + 1) // 2}"
    for number in range(0, len(moves), 2):
        before, move = moves[number - 1].after if number else start, moves[number]
        taken = worth(variant, captured(move, solver.other))
        lost = worth(variant, captured(moves[number + 1], solver)) if number + 1 < len(moves) else 0
        if lost > taken + 1:
            yield "sacrifice"
        elif not is_mate(move) and len(new_targets(before, move)) > 1:
            yield "fork"
        elif not (number or move.removed or move.after.in_check or before.in_check):
            yield "quiet-move"
        elif len(moves) == 1 and taken and not is_mate(move):
            yield "capture"
        if promotions(before, move):
            yield "promotion"
