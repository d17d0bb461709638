"""A chess clock that stands still during outages and holidays."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from club.durations import DAY, MINUTE
from club.timecontrol import Pace, TimeControl
from rules.values import Color

LIVE_GRACE = 30
CORRESPONDENCE_GRACE = 10 * MINUTE
LONGEST_WAIT = 14 * DAY
"""How long a game waits for a player who cannot be reached, or for a server that is unavailable."""


class Span(NamedTuple):
    """An interval of time. An outage that is still going on ends at infinity."""

    start: float
    end: float


def _running(start: float, pauses: Iterable[Span]) -> list[Span]:
    """The intervals from `start` on in which the clock runs, because no pause covers them."""
    stretches = []
    for pause in sorted(pauses):
        if pause.start > start:
            stretches.append(Span(start, pause.start))
        start = max(start, pause.end)
    return stretches if start == math.inf else [*stretches, Span(start, math.inf)]


def elapsed(start: float, end: float, pauses: Iterable[Span]) -> float:
    return sum(max(0.0, min(end, run.end) - run.start) for run in _running(start, pauses))


def after(start: float, seconds: float, pauses: Iterable[Span]) -> float:
    """When `seconds` of unpaused time will have passed."""
    for run in _running(start, pauses):
        if seconds <= run.end - run.start:
            return run.start + seconds
        seconds -= run.end - run.start
    return math.inf


@dataclass(frozen=True, slots=True)
class Side:
    left: float
    """Seconds on the clock when this player's turn starts."""
    moves: int = 0


@dataclass(frozen=True, slots=True)
class Clock:
    control: TimeControl
    white: Side
    black: Side

    @staticmethod
    def new(control: TimeControl) -> Clock:
        return Clock(control, Side(control.seconds), Side(control.seconds))

    @property
    def grace(self) -> int:
        """How long after the deadline a move may arrive if it comes through another server."""
        return CORRESPONDENCE_GRACE if self.control.correspondence else LIVE_GRACE

    def side(self, color: Color) -> Side:
        return self.white if color is Color.WHITE else self.black

    def moves_owed(self, color: Color) -> int:
        """How many moves must be made in the time that is left."""
        quota = self.control.moves
        return quota - self.side(color).moves % quota if quota else 1

    def reminder_after(self, color: Color) -> float:
        """Seconds into the turn at which to remind: when a third of the time, and at most a day, is left."""
        left = self.side(color).left
        return left - min(DAY, left / 3)

    def pressed(self, color: Color, spent: float, *, is_move: bool) -> Clock:
        """The clock after a move, or after a set-up choice, which earns no increment and fills no quota."""
        control, side = self.control, self.side(color)
        left = max(0.0, side.left - spent)
        if control.pace is Pace.EACH_MOVE:
            left = control.seconds
        elif is_move and control.pace is Pace.BANK:
            left += control.increment
        elif is_move and self.moves_owed(color) == 1:
            left += control.seconds
        return self._with(color, Side(left, side.moves + is_move))

    def given(self, color: Color, seconds: float) -> Clock:
        side = self.side(color)
        return self._with(color, replace(side, left=side.left + seconds))

    def _with(self, color: Color, side: Side) -> Clock:
        return replace(self, white=side) if color is Color.WHITE else replace(self, black=side)
