"""The immutable public values of Combination Chess: a position, a whole turn, and a draft of a turn."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain

from rules.diagram import Diagram
from rules.errors import Ambiguous, Illegal
from rules.games.combination import notation, parse
from rules.games.combination.all_turns import distinct_turns
from rules.games.combination.escape import can_end, find_ending, legal_legs
from rules.games.combination.explain import cannot_end, why_not_over
from rules.games.combination.pieces import PIECES
from rules.games.combination.tables import EMPTY, MOVE_COST, NAMES, POINTS, SIZE, SQUARES
from rules.games.combination.turn import Leg, Legs, Turn, spell
from rules.lazy import lazy
from rules.position import Draft, Move, Position, Reading, Recorded, Step
from rules.values import Action, Color, Square
from rules.variant import Variant

MAX_LISTED = 200_000
_GAP = re.compile(f"{re.escape(EMPTY)}+")


class CombinationPosition(Position):
    def __init__(self, variant: Variant, start: Turn, halfmove_clock: int, move_number: int) -> None:
        self.variant = variant
        self.turn = start.side.color
        self.halfmove_clock = halfmove_clock
        self.move_number = move_number
        self._start = start
        """The board as the turn begins. No step is ever made on it."""

    def begin(self, legs: Sequence[Leg] = ()) -> Turn:
        """A new mutable board for this turn, with these steps made."""
        start = self._start
        turn = Turn(start.cells.copy(), start.side, start.castling, start.en_passant, start.halves)
        turn.play(legs)
        return turn

    @lazy
    def key(self) -> str:
        start = self._start
        ranks = "/".join("".join(start.cells[first : first + SIZE]) for first in reversed(SQUARES[::SIZE]))
        board = _GAP.sub(lambda gap: str(len(gap[0])), ranks)
        passed = ",".join(NAMES[square] for square in sorted(start.en_passant, key=POINTS.__getitem__))
        return f"{board} {self.turn[0]} {start.castling or '-'} {passed or '-'}"

    @lazy
    def fen(self) -> str:
        return f"{self.key} {self.halfmove_clock} {self.move_number} {self._start.halves // MOVE_COST}"

    @lazy
    def diagram(self) -> Diagram:
        return self.diagram_during(self._start)

    def diagram_during(self, turn: Turn) -> Diagram:
        """The board partway through this turn. A Knight that is on a friend is shown where it came from."""
        cells = turn.cells.copy()
        if turn.hop is not None:
            cells[turn.played[-1][0]] = turn.side.knight
        return Diagram(
            self.variant,
            {POINTS[square]: PIECES[cell] for square, cell in enumerate(cells) if cell != EMPTY},
            self.turn,
            turn.castling,
            tuple(sorted(POINTS[square] for square in turn.en_passant if turn.is_en_passant(square))),
            self.halfmove_clock,
            self.move_number,
            str(turn.total // MOVE_COST),
        )

    @lazy
    def in_check(self) -> bool:
        return self._start.in_check()

    @lazy
    def _can_move(self) -> bool:
        return can_end(self.begin())

    def can_move(self) -> bool:
        return self._can_move

    def is_dead(self) -> bool:
        return self._start.cells.count(EMPTY) == len(SQUARES) - len(Color)

    def legal_moves(self) -> Sequence[Move]:
        return [CombinationMove(self, legs) for legs in distinct_turns(self.begin(), MAX_LISTED)]

    def perft(self, depth: int) -> int:
        return len(distinct_turns(self.begin())) if depth == 1 else super().perft(depth)

    def read(self, text: str) -> Reading:
        steps = parse.read_steps(self.variant, self.begin(), text, Turn.may_end)
        return Reading(self._finish(steps.legs), steps.doubt)

    def read_recorded(self, text: str) -> Recorded:
        move, doubt = self.read(text)
        return Recorded([move], doubt)

    def move(self, coordinates: str) -> Move:
        return self._finish(parse.read_coordinates(self.begin(), coordinates))

    def draft(self, steps: str = "") -> Draft:
        return CombinationDraft(self, parse.read_coordinates(self.begin(), steps) if steps else ())

    def _finish(self, legs: Legs) -> Move:
        turn = self.begin(legs)
        if not turn.may_end():
            raise cannot_end(turn)
        return CombinationMove(self, legs)

    def after(self, legs: Sequence[Leg]) -> CombinationPosition:
        """The position after a legal turn."""
        turn, resets = self.begin(), False
        for leg in legs:
            resets = resets or turn.mover(leg[0]) == turn.side.pawn or turn.victim(leg) is not None
            turn.make(leg)
        clock = 0 if resets else self.halfmove_clock + 1
        number = self.move_number + (self.turn is Color.BLACK)
        return CombinationPosition(self.variant, turn.reply(), clock, number)


class _PlayedSteps:
    """Some steps from a position, as they are written and drawn."""

    def __init__(self, position: CombinationPosition, legs: Legs) -> None:
        self._position = position
        self._legs = legs

    @lazy
    def coordinates(self) -> str:
        return spell(self._legs)

    @lazy
    def san(self) -> str:
        return notation.line(self._position.begin(), self._legs)

    @lazy
    def words(self) -> str:
        return ", ".join(notation.each(self._position.begin(), self._legs, notation.words))

    @lazy
    def actions(self) -> tuple[Action, ...]:
        return tuple(chain.from_iterable(notation.each(self._position.begin(), self._legs, notation.actions)))


class CombinationMove(_PlayedSteps, Move):
    detail = ""

    @lazy
    def san(self) -> str:
        return notation.line(self._position.begin(), self._legs) + self.after.check_sign()

    @lazy
    def after(self) -> Position:
        return self._position.after(self._legs)

    @lazy
    def origin(self) -> Square:
        return POINTS[self._legs[0][0]]

    @lazy
    def target(self) -> Square:
        return POINTS[self._legs[-1][1]]


class CombinationDraft(_PlayedSteps, Draft):
    def __init__(self, position: CombinationPosition, legs: Legs) -> None:
        super().__init__(position, legs)
        turn = self._begin()
        self.halves_left = turn.halves
        self.halves_total = turn.total
        self.problem = why_not_over(turn)
        self.spent = not any(turn.legs_from(origin) for origin in turn.movers())

    @lazy
    def diagram(self) -> Diagram:
        return self._position.diagram_during(self._begin())

    def steps(self) -> Sequence[Step]:
        """The next steps from which a legal turn can still be made."""
        turn = self._begin()
        return [notation.step(turn, leg) for leg in legal_legs(turn, turn.legs())]

    def add(self, text: str) -> Draft:
        steps = parse.read_steps(self._position.variant, self._begin(), text, can_end)
        if steps.doubt:
            raise Ambiguous(
                "The letter before the square could be a file or a piece. Say which.", steps.choices
            )
        return CombinationDraft(self._position, self._legs + steps.legs)

    def undo(self) -> Draft:
        return CombinationDraft(self._position, self._legs[:-1])

    def can_finish(self) -> bool:
        return can_end(self._begin())

    def finish(self) -> Move:
        if self.problem is None:
            return CombinationMove(self._position, self._legs)
        turn = self._begin()
        if (ending := find_ending(turn)) is None:
            raise Illegal(f"{self.problem} No further step can help{': undo one' if self._legs else ''}.")
        raise Illegal(self.problem, [notation.line(turn, ending)])

    def _begin(self) -> Turn:
        return self._position.begin(self._legs)
