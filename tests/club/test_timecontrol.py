"""Reading time controls."""

import pytest

from club.durations import DAY, HOUR
from club.timecontrol import Pace, TimeControl, read_time_control
from rules import Refusal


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
