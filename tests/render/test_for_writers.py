"""`render`'s options for people who write about the games."""

import io

import pytest
from PIL import Image

import render
from bot.commands.common.render_options import RenderArgs, scene_from_options
from render.layout import Layout
from render.picture import compose
from render.themes import find_theme
from rules import Refusal, find_variant

SUPER = find_variant("super")


def scene(**options):
    return scene_from_options(SUPER, RenderArgs(options), render.Style()).scene


@pytest.mark.parametrize(
    "text", ["e2e4,g1f3:red", "e2e4, red g1-f3", "green e2e4 RED g1f3", "e2e4 green g1f3 red"]
)
def test_a_colour_stands_before_or_after_its_squares(text):
    assert scene(arrows=text).arrow_inks == ("green", "red")


@pytest.mark.parametrize("ink", render.INKS)
def test_a_ring_has_its_colour(ink):
    marked = scene(marks=f"e5:{ink}")
    (left, top), side = Layout.of(marked).corner(SUPER.square("e5")), Layout.of(marked).square
    ring = compose(marked).convert("RGB").crop((left, top, left + side, top + side + 4))
    wanted = find_theme("classic").ink(ink)
    assert any(
        all(abs(a - b) <= 2 for a, b in zip(colour, wanted, strict=True)) for _, colour in ring.getcolors()
    )


@pytest.mark.parametrize("flip", ["yes", "no"])
def test_a_crop_shows_its_squares_and_nothing_else(flip):
    def drawn(pieces, arrows="b2c4"):
        return render.png(scene(pieces=f"White: {pieces}", crop="e5-b2", flip=flip, arrows=arrows))

    assert drawn("Qc3") == drawn("Qc3, Ra1, Rf5, Rb6", "b2c4,h1h9") != drawn("Qc3, Re5")
    width, height = Image.open(io.BytesIO(drawn("Qc3"))).size
    assert abs(width - height) < 20


def test_reach_shows_where_a_piece_goes():
    assert {each.square.name for each in scene(reach="b1").reach} == {"a3", "c3"}


@pytest.mark.parametrize(
    "options", [{"reach": "e5"}, {"crop": "a1-b9"}, {"crop": "a1"}, {"crop": "a1-z9"}, {"marks": "e4:pink"}]
)
def test_what_cannot_be_drawn_is_refused(options):
    with pytest.raises(Refusal):
        scene(**options)


def test_without_kings_nobody_is_to_move_unless_the_writer_says_so():
    def alt(**options):
        return scene_from_options(SUPER, RenderArgs(options), render.Style()).alt

    assert alt(pieces="White: Qc3") == "Super Chess."
    assert alt(pieces="White: Qc3", turn="black") == "Super Chess. Black to move."
    assert not scene(pieces="White: Qc3").shows_turn


async def test_a_draft_shows_only_the_armies_that_are_chosen(chat):
    await chat.ok("bob: /settings pictures=no", "alice: /settings pictures=no")
    await chat.start_game("armies")
    assert ".  .  .  .  K  .  .  ." in (await chat.ok("bob: /setup me")).text
    board = (await chat.ok("bob: /setup fide")).text
    assert "r  n  b  q  k  b  n  r" in board and ".  .  .  .  K  .  .  ." in board
