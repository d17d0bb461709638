"""Names, losses, titles, banners and legends: everything around the board."""

from dataclasses import replace

import pytest

from render import LegendRow, Scene, Style, art, png
from render.players import player_strip
from rules import Color, Piece, find_variant
from tests.support.picture_reader import find_board
from tests.support.scenes import GAMES, after, diagram, has_colour, picture

AWKWARD = ["W" * 5000, "李" * 200, "a" + "\u0301" * 400, "one\ntwo\r\n\x00\u202e", "\ud800", " ", "﷽" * 40]


def above_and_below(scene):
    image = picture(scene)
    _, top, side = find_board(image, scene.diagram.variant)
    bottom = top + side * scene.diagram.variant.ranks
    return image.crop((0, 0, image.width, top)), image.crop((0, bottom, image.width, image.height))


@pytest.mark.parametrize("words", AWKWARD, ids=range(len(AWKWARD)))
def test_users_text_stays_within_the_picture(words):
    def scene(line):
        row = LegendRow(line, (Piece("Q", Color.WHITE),))
        return Scene(diagram("chess"), names=(line, line), title=line, banner=line, legend=(row,), lost=())

    image, plain = picture(scene(words)), picture(scene("x"))
    assert image.size == plain.size
    left, top, side = find_board(image, find_variant("chess"))
    for box in (
        (0, 0, left - 4, image.height),
        (left + 8 * side, 0, *image.size),
        (0, top, image.width, top + 8 * side),
    ):
        assert image.crop(box).tobytes() == plain.crop(box).tobytes()


@pytest.mark.parametrize("flip", [False, True])
def test_turn_name_and_losses_are_on_their_players_side(flip):
    scene = Scene(diagram("chess"), Style(flip=flip), lost=(), names=("a", "b"))
    white, black = (0, 1) if flip else (1, 0)
    sides = above_and_below(scene)
    assert has_colour(sides[white], art.ACCENT)
    assert not has_colour(sides[black], art.ACCENT)
    for change in ({"names": ("a", "c")}, {"lost": (Piece("Q", Color.BLACK),)}):
        changed = above_and_below(replace(scene, **change))
        assert changed[white] == sides[white]
        assert changed[black] != sides[black]


def test_the_balance_comes_from_the_board_so_promotion_counts():
    scene = replace(after("chess", "7k/P6p/8/8/8/8/8/K7 w - - 0 1", "a8=Q"), lost=())
    assert [player_strip(scene, color).lead for color in Color] == [8, 0]
    assert [player_strip(scene, color).status for color in Color] == ["", "in check"]


def test_it_is_nobodys_turn_after_the_result_or_during_the_set_up():
    start = Scene(find_variant("chess").position().diagram)
    assert player_strip(start, Color.WHITE).status == "to move"
    assert not player_strip(replace(start, banner="1–0"), Color.WHITE).status
    assert not player_strip(replace(start, shows_turn=False), Color.WHITE).status


@pytest.mark.parametrize("game", GAMES)
def test_the_heaviest_losses_leave_room_for_the_name(game):
    lost = tuple(Piece(letter, Color.WHITE) for letter in find_variant(game).kinds) * 12
    first, second = (Scene(diagram(game), lost=lost, names=(name, "")) for name in ("Abcde", "Abcdx"))
    assert png(first) != png(second)


def test_each_count_of_halves_looks_different():
    counts = [(left, total) for total in (2, 4) for left in range(total + 1)]
    assert len({png(Scene(diagram("combination"), halves=halves)) for halves in counts}) == len(counts)


def test_a_legend_shows_every_piece_however_many():
    pieces = tuple(Piece(letter, Color.WHITE) for letter in find_variant("armies").kinds)
    legends = [(LegendRow("All", pieces[:count]),) for count in range(len(pieces) + 1)]
    assert len({png(Scene(diagram("armies"), legend=legend)) for legend in legends}) == len(legends)


def test_an_unknown_theme_is_refused_with_the_choices():
    with pytest.raises(ValueError, match="classic or contrast"):
        png(Scene(diagram("chess"), Style("neon")))
