"""Clocks, and the pauses that stop them."""

import math

import pytest
from hypothesis import given, settings, strategies as st

from club.clock import Clock, Span, after, elapsed
from club.durations import DAY
from club.timecontrol import read_time_control
from rules import Color

seeded = settings(derandomize=True, max_examples=200, database=None)
moments = st.integers(0, 1000)
pauses = st.lists(st.tuples(moments, moments).map(lambda ends: Span(*sorted(ends))), max_size=5)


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
