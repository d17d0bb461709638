"""Crosstables and brackets, read back from their pixels."""

import io

import pytest
from PIL import Image, ImageColor

from bot.tournaments.tables import pictures
from render.tables import Tone
from tests.support.events import entered, play_out, running, step, win

PHONE_WIDTH = 1400
"""At this width and below, 26-pixel names stay above 6 pixels on a 360-pixel screen."""
ATTACHMENTS = 10


def drawn(event, **names):
    called = {person: names.get(f"p{person}", f"Player {person}") for person in event.people}
    return pictures(event, called, "Standings")


def area(file, tone):
    image = Image.open(io.BytesIO(file.data)).convert("RGB")
    wanted = ImageColor.getrgb(tone.value)
    colours = image.getcolors()
    return sum(
        count for count, rgb in colours if max(abs(a - b) for a, b in zip(rgb, wanted, strict=True)) < 9
    )


@pytest.mark.parametrize(
    ("form", "players", "pages"),
    [
        ("swiss", 64, 2),
        ("knockout", 64, 3),
        ("championship", 64, 2),
        ("roundrobin", 64, 8),
        ("knockout", 2, 1),
    ],
)
def test_large_events_are_cut_into_pages_that_a_phone_can_show(form, players, pages):
    files = drawn(running(form, players), p1="A name that goes on " * 9)
    assert len(files) == pages
    for file in files:
        assert Image.open(io.BytesIO(file.data)).size == file.size
        assert file.size[0] <= PHONE_WIDTH
        assert "Cup" in file.alt


def test_the_largest_events_fit_in_one_message():
    from_the_start = (step(entered(form, 128, starts=1), 1) for form in ("knockout", "championship"))
    assert all(len(drawn(event)) <= ATTACHMENTS for event in from_the_start)


def test_each_result_is_shown_from_both_sides():
    event = running("roundrobin", 4)
    one, six = drawn(win(event, 1))[0], drawn(play_out(event))[0]
    for tone in (Tone.WIN, Tone.LOSS):
        assert area(six, tone) == pytest.approx(6 * area(one, tone), rel=0.15)
        assert area(one, tone) > 1000


@pytest.mark.parametrize("form", ["swiss", "knockout"])
def test_names_in_any_script_are_told_apart(form):
    names = ["王小明", "李小龍", "محمد", "أحمد", "Борис", "김민준", "박서연", "राम", "सीता", "🌸", "🐱"]
    event = running(form, 2)
    assert len({drawn(event, p1=name)[0].data for name in names}) == len(names)
