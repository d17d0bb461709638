"""Why a step is impossible or a turn cannot end, in a player's words, and what could be played instead.

The reason against a step is a clause in lower case.
"""

from collections.abc import Callable

from rules.errors import Illegal
from rules.games.combination import notation
from rules.games.combination.escape import find_ending
from rules.games.combination.matching import castle_named, fits, is_meant
from rules.games.combination.pieces import KINDS, MOVEMENTS, name_of
from rules.games.combination.tables import (
    CASTLES,
    EMPTY,
    GRID,
    LEAPS,
    MOVE_COST,
    NAMES,
    POINTS,
    PROMOTIONS,
    RAYS,
    SIZE,
    STEPPERS,
    CombinationCastle,
)
from rules.games.combination.turn import ADVANCED_AT_HOME, DONE, Legs, Turn, cost
from rules.notation.matching import off_board
from rules.notation.reasons import distance, no_capture_by_file, no_piece_on_line
from rules.notation.typed_move import TypedMove
from rules.text import listing, sentence, with_article
from rules.values import Square

MOST_SUGGESTED = 4
MOST_TRIED = 40
"""How many of the nearest steps are tried in the search for suggestions."""


def why_not_over(turn: Turn) -> str | None:
    """Why the turn cannot end as it stands."""
    if turn.hop is not None:
        return sentence(_hop_must_go_on(turn, turn.hop))
    if turn.in_check():
        return f"The turn cannot end with {_piece(turn, turn.king)} in check from {notation.checkers(turn)}."
    return None if turn.played else "A turn needs at least one step."


def cannot_end(turn: Turn) -> Illegal:
    """The refusal of a turn that cannot end. It suggests the legal turn that keeps most of the steps."""
    problem = why_not_over(turn)
    while (ending := find_ending(turn)) is None and turn.played:
        turn.unmake()
    if ending is None:
        return Illegal(f"{problem} There is no legal turn: the game is over.")
    legs = (*turn.played, *ending)
    turn.rewind(0)
    return Illegal(str(problem), [notation.line(turn, legs)])


def nearest_steps(turn: Turn, typed: TypedMove, accepts: Callable[[Turn], bool]) -> list[Legs]:
    """The steps most like the typed one, among those after which `accepts` is true."""
    goal = typed.squares[-1] if typed.squares else POINTS[turn.king]

    def unlikeness(legs: Legs) -> tuple[bool, int]:
        return not is_meant(turn, typed, legs[0][0]), distance(POINTS[legs[-1][1]], goal)

    options = list(fits(turn, typed)) or sorted(((leg,) for leg in turn.legs()), key=unlikeness)
    length = len(turn.played)
    accepted: list[Legs] = []
    for legs in options[:MOST_TRIED]:
        if len(accepted) == MOST_SUGGESTED or (accepted and unlikeness(legs)[0] > unlikeness(accepted[0])[0]):
            break
        turn.play(legs)
        if turn.hop is None and accepts(turn):
            accepted.append(legs)
        turn.rewind(length)
    return accepted


def why_impossible(turn: Turn, typed: TypedMove) -> str:
    """Why no step of the turn fits what was typed."""
    if not turn.halves:
        return f"all {turn.total} halves of this turn are already spent"
    if off_board(GRID, typed.squares):
        return f"that square is off the board, which runs from a1 to {NAMES[-1]}"
    if legs := next(fits(turn, typed), None):
        return _wrong_promotion(legs, typed.tail.upper())
    if turn.hop is not None:
        return f"{_hop_must_go_on(turn, turn.hop)}, to a square that holds no friend"
    origins = [square for square in turn.own_squares() if is_meant(turn, typed, square)]
    if not origins:
        return _no_such_piece(turn, typed)
    if typed.castling:
        return _cannot_castle(turn, castle_named(turn, typed))
    if typed.any_rank:
        return no_capture_by_file(typed)
    if "*" in typed.marks:
        return "no piece shoots in this game"
    if not typed.squares:
        return f"name the square to which the {name_of(turn.cells[origins[0]])} should move"
    goal = typed.squares[-1]
    origin = min(origins, key=lambda square: _remoteness(turn, square, goal))
    return _cannot_go(turn, origin, GRID.number(goal))


def _hop_must_go_on(turn: Turn, hop: int) -> str:
    return f"the Knight has landed on {_piece(turn, hop)}, so its second step must follow at once"


def _piece(turn: Turn, square: int) -> str:
    cell = turn.cells[square]
    return f"{'your' if cell in turn.side.pieces else 'the'} {name_of(cell)} on {NAMES[square]}"


def _wrong_promotion(legs: Legs, letter: str) -> str:
    if not legs[-1][2]:
        return f"nothing may follow {NAMES[legs[-1][1]]}: only a Pawn that reaches the last rank is promoted"
    if letter == "C":
        return "a Pawn may become a Champion only while you have none"
    kinds = listing((f"{KINDS[letter].name} ({letter})" for letter in PROMOTIONS[1:]), "or")
    return f"say what the Pawn becomes: a {kinds}, or a Champion (C) if you have none"


def _cannot_castle(turn: Turn, castle: CombinationCastle) -> str:
    if castle.right not in turn.castling:
        return (
            f"you have no right to {castle.san}: it needs a King that has not moved, and on "
            f"{NAMES[castle.corner]} a Squire, Earl or Duke that has not moved either"
        )
    if turn.halves < MOVE_COST:
        return "castling costs two halves, and only one is left"
    if between := [_piece(turn, square) for square in castle.between if turn.cells[square] != EMPTY]:
        return f"you cannot castle with {listing(between)} in the way"
    return f"you cannot castle while in check from {notation.checkers(turn)}"


def _no_such_piece(turn: Turn, typed: TypedMove) -> str:
    name = KINDS[typed.letter].name if typed.letter else "piece"
    if typed.file is None or typed.rank is None:
        return no_piece_on_line(GRID, typed, name)
    origin = f"{chr(ord('a') + typed.file)}{typed.rank + 1}"
    if origin in GRID.numbers and (cell := turn.cells[GRID.numbers[origin]]) in turn.side.other.pieces:
        return f"the {name_of(cell)} on {origin} is {turn.side.other.color.label}'s"
    return f"you have no {name} on {origin}"


def _remoteness(turn: Turn, origin: int, goal: Square) -> tuple[bool, int]:
    """A sort key that puts first the piece that the player most likely meant."""
    if turn.cells[origin] == turn.side.pawn:
        shaped = POINTS[origin].file == goal.file
    else:
        shaped = _squares_between(turn.cells[origin], origin, GRID.number(goal)) is not None
    return not shaped, distance(POINTS[origin], goal)


def _squares_between(piece: str, origin: int, target: int) -> tuple[int, ...] | None:
    """The squares that a piece (not a Pawn) slides over to `target`, or None if it can never get there."""
    leaps = LEAPS[piece]
    if target in leaps[origin] or (piece in STEPPERS and any(target in leaps[via] for via in leaps[origin])):
        return ()
    return next((ray[: ray.index(target)] for ray in RAYS[piece][origin] if target in ray), None)


def _cannot_go(turn: Turn, origin: int, target: int) -> str:
    cells, side = turn.cells, turn.side
    piece, mover = cells[origin], _piece(turn, origin)
    if piece == side.king and (castle := CASTLES.get((origin, target))) and castle in side.castles:
        return _cannot_castle(turn, castle)
    if turn.used.get(origin) is DONE:
        return f"{mover} has finished moving for this turn: {_why_finished(turn, origin)}"
    if cost(piece) > turn.halves:
        return f"a move of {mover} costs two halves, and only one is left, for a Pawn, Knight or King"
    if origin == target:
        return f"your {name_of(piece)} is already on {NAMES[target]}"
    if cells[target] == side.other.king:
        return "a King is never captured: the game is won by checkmate"
    if piece == side.pawn:
        return _pawn_cannot_go(turn, origin, target)
    way = _squares_between(piece, origin, target)
    if way is None:
        return (
            f"{mover} cannot reach {NAMES[target]}: {with_article(name_of(piece))} {MOVEMENTS[piece.upper()]}"
        )
    if blocker := next((_piece(turn, square) for square in way if cells[square] != EMPTY), None):
        return f"{mover} is blocked by {blocker}"
    if cells[target] in side.pieces:
        hint = "; only a Knight's first step may, when its second can follow" if piece == side.knight else ""
        return f"{mover} cannot land on {_piece(turn, target)}{hint}"
    if origin in turn.used or turn.halves < MOVE_COST:
        return f"{mover} needs two steps to reach {NAMES[target]}, and has only one left"
    return f"{mover} has no free way to {NAMES[target]}"


def _why_finished(turn: Turn, origin: int) -> str:
    last = next((leg for leg in reversed(turn.played) if leg[1] == origin), None)
    piece = turn.cells[origin]
    if last is None or (piece == turn.side.king and last[:2] in CASTLES):
        return "neither piece moves again after castling"
    if last[2]:
        return "a promoted piece waits until the next"
    if piece == turn.side.pawn and all(leg[1] != last[0] for leg in turn.played):
        return "a Pawn that begins on its own half stops once it captures"
    limit = "takes two steps at most" if piece in STEPPERS else "moves once"
    return f"{with_article(name_of(piece))} {limit}"


def _pawn_cannot_go(turn: Turn, origin: int, target: int) -> str:
    cells, side, mover = turn.cells, turn.side, _piece(turn, origin)
    ahead = (POINTS[target].rank - POINTS[origin].rank) * side.forward // SIZE
    aside = abs(POINTS[target].file - POINTS[origin].file)
    if not 0 < ahead <= 2 or aside > ahead:
        return f"{mover} cannot reach {NAMES[target]}: a Pawn {MOVEMENTS['P']}"
    if ahead == 2 and (origin in turn.used or turn.halves < MOVE_COST):
        return f"{mover} needs two steps to reach {NAMES[target]}, and has only one left"
    if not aside:
        way = range(origin + side.forward, target + side.forward, side.forward)
        if blocker := next((_piece(turn, square) for square in way if cells[square] != EMPTY), None):
            return f"{mover} is blocked by {blocker}"
    if turn.used.get(origin) is ADVANCED_AT_HOME or (ahead == 2 and origin not in side.far_half):
        return f"{mover} began the turn on its own half, so it may step forward or make one capture, not both"
    return (
        f"{mover} has nothing to capture on the way to {NAMES[target]}, and steps diagonally only to capture"
    )
