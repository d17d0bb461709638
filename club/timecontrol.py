"""The kinds of clock that a game can have."""

import re
from dataclasses import dataclass
from enum import StrEnum

from club.durations import DAY, HOUR, MINUTE, in_words, read_duration
from rules import Refusal
from rules.errors import excerpt
from rules.text import counted

SHORTEST = 10
LONGEST = 365 * DAY
MOST_MOVES = 200
_NO_CLOCK = {"none", "no", "off", "untimed", "unlimited", "-"}
_FORMS = (
    "Use none, 10+5 (minutes, and seconds added a move), 3d or 12h (for each move), "
    "10d+1d (a bank, and what each move adds) or 5/15d (5 moves in every 15 days)."
)


class Pace(StrEnum):
    EACH_MOVE = "each move"
    BANK = "bank"
    QUOTA = "quota"


@dataclass(frozen=True, slots=True)
class TimeControl:
    pace: Pace
    seconds: int
    increment: int = 0
    moves: int = 0
    """For a quota: each time this many moves are made, `seconds` more are added."""

    @property
    def correspondence(self) -> bool:
        """Whether the game is slow enough for reminders and holidays."""
        return self.seconds >= (HOUR if self.pace is Pace.EACH_MOVE else 12 * HOUR)

    @property
    def words(self) -> str:
        span = in_words(self.seconds)
        if self.pace is Pace.EACH_MOVE:
            return f"{span} for each move"
        if self.pace is Pace.QUOTA:
            return f"{counted(self.moves, 'move')} in every {span}, and saved time is kept"
        return f"{span} each" + (f", plus {in_words(self.increment)} a move" if self.increment else "")

    @property
    def pgn(self) -> str:
        """The value of PGN's TimeControl tag."""
        if self.pace is Pace.BANK:
            return f"{self.seconds}+{self.increment}"
        return f"{self.moves or 1}/{self.seconds}"


DEFAULT = TimeControl(Pace.EACH_MOVE, 3 * DAY)


def read_time_control(text: str) -> TimeControl | None:
    """Read a `time=` value. None is a game without clocks."""
    if text.strip().lower() in _NO_CLOCK:
        return None
    control = _read("".join(text.lower().split()))
    if control is None:
        raise Refusal(f"I cannot read “{excerpt(text)}” as a clock. {_FORMS}")
    if not SHORTEST <= control.seconds <= LONGEST or control.increment > LONGEST:
        raise Refusal(f"A clock must give between {in_words(SHORTEST)} and {in_words(LONGEST)}. {_FORMS}")
    return control


def _read(text: str) -> TimeControl | None:
    if quota := re.fullmatch(r"([0-9]{1,3})/(.+)", text):
        seconds = read_duration(quota[2])
        if seconds is None or not 1 <= int(quota[1]) <= MOST_MOVES:
            return None
        return TimeControl(Pace.QUOTA, seconds, moves=int(quota[1]))
    if bank := re.fullmatch(r"(.+)[+|](.+)", text):
        seconds, increment = read_duration(bank[1], MINUTE), read_duration(bank[2], 1)
        return None if seconds is None or increment is None else TimeControl(Pace.BANK, seconds, increment)
    seconds = read_duration(text)
    return None if seconds is None else TimeControl(Pace.EACH_MOVE, seconds)
