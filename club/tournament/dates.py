"""An event's closing and starting dates: reading them, and moving them after an outage."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec.structs import replace

from club.clock import Span
from club.durations import DAY, moment_in_words, read_date, read_duration, read_moment
from club.tournament.values import EventStage, Tournament
from rules import Refusal
from rules.errors import excerpt

FURTHEST = 2 * 365 * DAY
UNSTARTED_DAYS = 60
"""How long after entries close, or else after its creation, an event waits for its organiser."""
_DAY_AND_TIME = re.compile(r"(.*?)(?:(?:^|,? (?:at )?)([0-9]{1,2})(:[0-9]{2}.*))?")
_FORMS = "Write a date (2027-01-31), a date and time (2027-01-31T18:00Z), a time (18:00) or a wait (3d)."


def latest_start(event: Tournament) -> float:
    """When the event starts if its organiser does not start it first."""
    return event.starts or (event.closes or event.created) + UNSTARTED_DAYS * DAY


def postponed(event: Tournament, outages: Sequence[Span]) -> Tournament:
    """The event with each date that fell inside an outage moved later by the length of that outage."""
    if event.stage is not EventStage.ENTRIES:
        return event

    def moved(date: float) -> float:
        for start, end in sorted(outages):
            if start < date <= end:
                date += end - max(start, event.created)
        return date

    planned = closes, starts = event.planned or (event.closes, event.starts)
    closes = closes and moved(closes)
    due = latest_start(replace(event, closes=closes, starts=starts))
    if (later := max(moved(due), closes or due)) != due:
        starts = later
    unmoved = (closes, starts) == planned
    return replace(event, closes=closes, starts=starts, planned=None if unmoved else planned)


def read_future(text: str, now: float) -> float:
    moment = _read(" ".join(text.lower().split()), now)
    if moment is None:
        raise Refusal(f"I cannot read “{excerpt(text)}” as a time. {_FORMS}")
    if moment <= now:
        raise Refusal(f"{moment_in_words(moment)} is not in the future. Give a later time.")
    if moment > now + FURTHEST:
        raise Refusal(f"“{excerpt(text)}” is more than two years away. Give an earlier time.")
    return moment


def _read(text: str, now: float) -> float | None:
    if (wait := read_duration(re.sub(r"^(in |\+)", "", text))) is not None:
        return now + wait
    match = _DAY_AND_TIME.fullmatch(text)
    assert match
    day = read_date(match[1] or "today", now)
    if day is None or match[2] is None:
        return day
    moment = read_moment(f"{datetime.fromtimestamp(day, UTC):%Y-%m-%d}T{match[2]:0>2}{match[3]}")
    if moment is not None and not match[1]:
        return now + DAY - (now - moment) % DAY
    return moment
