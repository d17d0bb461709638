"""Booking a holiday within a yearly allowance."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from club.clock import Span
from club.durations import DAY, in_words, moment_in_words
from rules import Refusal
from rules.text import counted

FURTHEST_AHEAD = 365 * DAY


def year_of(at: float) -> int:
    return datetime.fromtimestamp(at, UTC).year


def taken_in(year: int, holidays: Sequence[Span]) -> float:
    """The seconds of these holidays that fall in a calendar year."""
    first, last = (datetime(each, 1, 1, tzinfo=UTC).timestamp() for each in (year, year + 1))
    return sum(max(0.0, min(last, span.end) - max(first, span.start)) for span in holidays)


def plan(seconds: int, start: float | None, now: float) -> Span:
    """A holiday that begins at `start`, or now if `start` is None or today's date."""
    if start is None or start == now - now % DAY:
        start = now
    if start < now:
        raise Refusal("A holiday cannot start in the past. Give a later date, or none to start now.")
    if start > now + FURTHEST_AHEAD:
        raise Refusal("A holiday can be booked at most a year ahead. Give a nearer date.")
    return Span(start, start + seconds)


def left_in(year: int, booked: Sequence[Span], allowance_days: int, used: Mapping[int, float]) -> float:
    """The seconds of allowance left in a year. `used` is what the account took, by year, before `forget`."""
    return max(0.0, allowance_days * DAY - taken_in(year, booked) - used.get(year, 0))


def check(holiday: Span, booked: Sequence[Span], allowance_days: int, used: Mapping[int, float]) -> None:
    """Refuse a holiday that overlaps another or exceeds the allowance."""
    for other in booked:
        if other.start < holiday.end and holiday.start < other.end:
            until = moment_in_words(other.end)
            raise Refusal(f"That overlaps your holiday until {until}. End that one first.", "holiday end")
    for year in range(year_of(holiday.start), year_of(holiday.end) + 1):
        left = left_in(year, booked, allowance_days, used)
        if taken_in(year, [holiday]) > left:
            remains = f"you have {in_words(left)} left. Ask for less." if left else "you have none left."
            allowance = counted(allowance_days, "day")
            raise Refusal(f"The allowance is {allowance} a year, and in {year} {remains}")
