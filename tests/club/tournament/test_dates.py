"""The forms of `closes=` and `starts=`."""

from datetime import datetime

import pytest

from club.tournament.dates import read_future
from rules import Refusal
from tests.support.chat import NEW_YEAR


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2027-01-31", "01-31T00:00"),
        ("31 January 2027", "01-31T00:00"),
        ("Jan 31, 2027 at 9:30", "01-31T09:30"),
        ("2027-01-31T18:00Z", "01-31T18:00"),
        ("2027-01-31T18:00:00.000Z", "01-31T18:00"),
        ("2027-01-31 19:00+01:00", "01-31T18:00"),
        ("2027/1/31 18:00 utc", "01-31T18:00"),
        ("18:00", "01-01T18:00"),
        ("9:00", "01-02T09:00"),
        ("Tomorrow", "01-02T00:00"),
        ("today 18:00", "01-01T18:00"),
        ("3d", "01-04T12:00"),
        ("+90m", "01-01T13:30"),
        ("in 2 weeks", "01-15T12:00"),
    ],
)
def test_times_that_are_read(typed, meant):
    assert read_future(typed, NEW_YEAR) == datetime.fromisoformat(f"2027-{meant}Z").timestamp()


@pytest.mark.parametrize("typed", ["3", "soon", "25:00", "2027-02-30", "01/02/2027", "today", "0d", "9999d"])
def test_times_that_are_refused(typed):
    with pytest.raises(Refusal):
        read_future(typed, NEW_YEAR)
