"""The holiday allowance."""

import pytest

from club import holidays
from club.clock import Span
from club.durations import DAY, read_moment
from rules import Refusal


def test_a_holiday_over_new_year_draws_on_both_allowances():
    start = read_moment("2027-12-22")
    holidays.check(Span(start, start + 20 * DAY), [], 10, {})
    with pytest.raises(Refusal, match="in 2028 you have 10 days left"):
        holidays.check(Span(start, start + 21 * DAY), [], 10, {})
