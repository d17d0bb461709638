"""Reading and writing lengths of time and dates."""

import pytest
from hypothesis import given, settings, strategies as st

from club.durations import DAY, HOUR, in_words, read_duration, read_moment

seeded = settings(derandomize=True, max_examples=200, database=None)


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
