"""Lengths of time and dates, read from what people type and written for them. All times are seconds."""

import math
import re
import unicodedata
from datetime import UTC, datetime
from itertools import pairwise

from rules.text import counted

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_UNITS = {
    **dict.fromkeys(("w", "week", "weeks"), 7 * DAY),
    **dict.fromkeys(("d", "day", "days"), DAY),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), HOUR),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), MINUTE),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
}
_NAMED = (("day", DAY), ("hour", HOUR), ("minute", MINUTE), ("second", 1))
_NUMBER = r"[0-9]{1,7}(?:[.,][0-9]{1,2})?"
_MONTH_FORMATS = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")


def read_duration(text: str, bare_unit: int | None = None) -> int | None:
    """Read `3d`, `1 day 12 hours` or `1.5h`; a number alone counts in `bare_unit`. None if unreadable."""
    text = "".join(unicodedata.normalize("NFKC", text).lower().split())
    if bare_unit and re.fullmatch(_NUMBER, text):
        return round(float(text.replace(",", ".")) * bare_unit)
    if not re.fullmatch(rf"(?:{_NUMBER}[a-z]+,?){{1,5}}", text):
        return None
    terms = re.findall(rf"({_NUMBER})([a-z]+)", text)
    if any(unit not in _UNITS for _, unit in terms):
        return None
    return round(sum(float(number.replace(",", ".")) * _UNITS[unit] for number, unit in terms))


def read_moment(text: str) -> float | None:
    """Read `2027-01-31`, `2027-01-31T12:00Z` or `31 January 2027`; UTC unless a zone is given."""
    text = " ".join(re.sub(r"[‐-―−]", "-", text).replace(",", " ").upper().split())
    text = re.sub(r" ?(UTC|GMT)$", "Z", text)
    if date := re.match(r"([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})", text):
        text = f"{date[1]}-{date[2]:0>2}-{date[3]:0>2}{text[date.end() :]}"
    for form in (None, *_MONTH_FORMATS):
        try:
            moment = datetime.strptime(text, form) if form else datetime.fromisoformat(text)
        except ValueError:
            continue
        if 1970 < moment.year < 3000:
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None


def read_date(text: str, now: float) -> float | None:
    """Read what `read_moment` does, or `today` or `tomorrow`, which mean midnight UTC at their start."""
    days_ahead = {"today": 0, "tomorrow": 1}.get(text.lower())
    return read_moment(text) if days_ahead is None else (now // DAY + days_ahead) * DAY


def in_words(seconds: float) -> str:
    """The largest unit and the one after it, rounded down: `2 days 4 hours`."""
    whole = max(0, math.floor(seconds))
    for (name, size), (next_name, next_size) in pairwise(_NAMED):
        if whole >= size:
            rest = whole % size // next_size
            return counted(whole // size, name) + (f" {counted(rest, next_name)}" if rest else "")
    return counted(whole, "second")


def moment_in_words(at: float) -> str:
    moment = datetime.fromtimestamp(at, UTC)
    return f"{moment:%A} {moment.day} {moment:%B %Y, %H:%M} UTC"
