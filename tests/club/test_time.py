import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from club import holidays
from club.clock import Clock, Span, after, elapsed
from club.durations import DAY, HOUR, in_words, read_duration, read_moment
from club.timecontrol import Pace, TimeControl, read_time_control
from rules import Color, Refusal

seeded = settings(derandomize=True, max_examples=200, database=None)
moments = st.integers(0, 1000)
pauses = st.lists(st.tuples(moments, moments).map(lambda ends: Span(*sorted(ends))), max_size=5)


@pytest.mark.parametrize(
    ("text", "control"),
    [
        ("none", None),
        (" None ", None),
        ("10+5", TimeControl(Pace.BANK, 600, 5)),
        ("10 + 5", TimeControl(Pace.BANK, 600, 5)),
        ("0.5+0", TimeControl(Pace.BANK, 30, 0)),
        ("3d", TimeControl(Pace.EACH_MOVE, 3 * DAY)),
        ("3 Days", TimeControl(Pace.EACH_MOVE, 3 * DAY)),
        ("12h", TimeControl(Pace.EACH_MOVE, 12 * HOUR)),
        ("10d+1d", TimeControl(Pace.BANK, 10 * DAY, DAY)),
        ("5/15d", TimeControl(Pace.QUOTA, 15 * DAY, moves=5)),
    ],
)
def test_each_form_of_clock_is_read(text, control):
    assert read_time_control(text) == control


@pytest.mark.parametrize(
    "text", ["", "10", "0d", "0+0", "-3d", "0/15d", "5/15", "400d", "1+400d", "nan", "3x"]
)
def test_a_bad_clock_is_refused_with_the_forms(text):
    with pytest.raises(Refusal, match="5/15d"):
        read_time_control(text)


def test_a_quota_adds_its_time_after_each_fifth_move_and_keeps_what_was_saved():
    clock = Clock.new(read_time_control("5/15d"))
    left = []
    for _ in range(10):
        clock = clock.pressed(Color.WHITE, DAY, is_move=True)
        left.append(clock.white.left / DAY)
    assert left == [14, 13, 12, 11, 25, 24, 23, 22, 21, 35]
    assert clock.black.left == 15 * DAY


@pytest.mark.parametrize(("text", "left"), [("5/15d", 14 * DAY), ("10d+1d", 9 * DAY), ("3d", 3 * DAY)])
def test_a_set_up_choice_costs_time_and_is_no_move(text, left):
    clock = Clock.new(read_time_control(text)).pressed(Color.BLACK, DAY, is_move=False)
    assert (clock.black.left, clock.black.moves) == (left, 0)


@seeded
@given(moments, moments, pauses)
def test_elapsed_time_is_the_seconds_that_no_pause_covers(start, end, spans):
    free = [at for at in range(start, end) if not any(span.start <= at < span.end for span in spans)]
    assert elapsed(start, end, spans) == len(free)


@seeded
@given(moments, st.integers(1, 1000), pauses)
def test_a_deadline_is_the_first_moment_at_which_the_time_is_spent(start, seconds, spans):
    deadline = after(start, seconds, spans)
    assert elapsed(start, deadline, spans) == seconds > elapsed(start, deadline - 1, spans)


def test_no_deadline_comes_during_an_outage_that_goes_on():
    assert after(0, 10, [Span(5, math.inf)]) == math.inf


@seeded
@given(st.integers(0, 400), st.integers(0, 23))
def test_a_length_in_words_reads_back(days, hours):
    seconds = days * DAY + hours * HOUR
    assert read_duration(in_words(seconds)) == seconds


@pytest.mark.parametrize(
    "text",
    ["2027-01-31", "2027/1/31", "2027–01–31", "31 January 2027", "jan 31, 2027", "2027-01-31T01:00+01:00"],
)
def test_a_date_is_read_in_its_ordinary_spellings(text):
    assert read_moment(text) == read_moment("2027-01-31T00:00Z") == 1801353600


@seeded
@given(st.text(st.sampled_from("0123456789dhms+/-:.,TZ e²٣"), max_size=24))
def test_no_text_breaks_the_readers_of_time(text):
    assert read_duration(text) is None or read_duration(text) >= 0
    assert read_moment(text) is None or read_moment(text) > 0


def test_a_holiday_over_new_year_draws_on_both_allowances():
    start = read_moment("2027-12-22")
    holidays.check(Span(start, start + 20 * DAY), [], 10, {})
    with pytest.raises(Refusal, match="in 2028 you have 10 days left"):
        holidays.check(Span(start, start + 21 * DAY), [], 10, {})
