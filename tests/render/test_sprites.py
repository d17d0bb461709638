"""The artwork, read back from pictures."""

import cmath
import math
from itertools import combinations, product

import pytest
from PIL import Image, ImageChops

from render import THEMES, Scene, Style, art, png
from render.art import build
from render.sprites import Figure, sprite
from render.themes import find_theme
from rules import FACINGS, Color, Piece, find_variant
from tests.support.picture_reader import conker_squares, read_board, read_tokens
from tests.support.scenes import GAMES, colour_mask, diagram, game_scenes, share_unlike, square, tiles

PHONE_SQUARE = 24


def centre_of(mask):
    points = [complex(i % mask.width, i // mask.width) for i, level in enumerate(mask.tobytes()) if level]
    return sum(points) / len(points)


@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize("facing", FACINGS)
def test_a_cyclops_arrow_lies_towards_the_square_that_it_would_advance_to(facing, flip):
    east = ("E" in facing) - ("W" in facing)
    north = ("N" in facing) - ("S" in facing)
    expected = complex(east, -north) * (-1 if flip else 1)
    shown = diagram("super", e5=Piece("C", Color.WHITE, facing), b4=Piece("C", Color.BLACK, facing))
    for theme in THEMES:
        squares = tiles(Scene(shown, Style(theme, flip)))
        for name in ("e5", "b4"):
            small = squares[name].resize((PHONE_SQUARE, PHONE_SQUARE), Image.Resampling.BOX)
            arrow = centre_of(colour_mask(small, art.ACCENT, 30)) - complex(11.5, 11.5)
            assert abs(math.degrees(cmath.phase(arrow / expected))) < 10
            assert abs(arrow) > PHONE_SQUARE / 5


@pytest.mark.parametrize("flip", [False, pytest.param(True, marks=pytest.mark.full)])
def test_all_64_conker_states_are_distinct_and_in_the_right_place(flip):
    variant = find_variant("scacchocast")
    places = {"R": "h1", "N": "g1", "B": "f1", "r": "a8", "n": "b8", "b": "c8"}
    pictures = set()
    for held in (held for count in range(7) for held in combinations(places, count)):
        shown = variant.diagram(f"4k3/8/8/8/8/8/8/4K3 w - - 0 1 {''.join(held) or '-'}")
        data = png(Scene(shown, Style(flip=flip)))
        assert conker_squares(data, variant, flip) == {square(places[letter]) for letter in held}
        pictures.add(data)
    assert len(pictures) == 64


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("game", GAMES)
def test_a_games_sprites_are_pairwise_distinct_at_24_pixels_without_letters_or_colour(game, theme):
    figures = [
        Figure(color, kind.art, facing)
        for kind, color in product(find_variant(game).kinds.values(), Color)
        for facing in (FACINGS if kind.art == "cyclops" else [None])
    ]
    for ground in find_theme(theme).plain:
        drawn = {"an empty square": Image.new("RGB", (PHONE_SQUARE, PHONE_SQUARE), ground)}
        for figure in figures:
            drawn[figure] = drawn["an empty square"].copy()
            drawn[figure].paste(sprite(figure, PHONE_SQUARE), mask=sprite(figure, PHONE_SQUARE))
        assert len(drawn) == len(figures) + 1
        closest = min(combinations(drawn, 2), key=lambda pair: share_unlike(*map(drawn.get, pair)))
        assert share_unlike(*map(drawn.get, closest)) > 0.1, closest


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("ply", "style"),
    [
        pytest.param(10, Style(), marks=pytest.mark.full),
        (20, Style(flip=True)),
        pytest.param(30, Style("contrast", letters=False), marks=pytest.mark.full),
        pytest.param(40, Style("contrast", flip=True), marks=pytest.mark.full),
    ],
)
def test_pictures_of_a_game_read_back_as_its_positions(game, ply, style):
    scene = game_scenes(game)[ply - 1]
    shown = scene.diagram
    data = png(Scene(shown, style, scene.actions, scene.lost, scene.names, banner="½–½ · Draw"))
    assert read_board(data, shown.variant, style.flip) == dict(shown.pieces)
    assert read_tokens(data, shown.variant, style.flip) == shown.tokens


@pytest.mark.parametrize("game", GAMES)
def test_exactly_the_unfamiliar_pieces_carry_a_letter(game):
    for kind in find_variant(game).kinds.values():
        shown = diagram(game, d4=Piece(kind.letter, Color.BLACK, "N" if kind.art == "cyclops" else None))
        lettered, bare = (png(Scene(shown, Style(letters=letters))) for letters in (True, False))
        assert (lettered == bare) == kind.familiar, kind.name


def test_the_masters_are_what_the_vector_source_gives():
    built = dict(build.masters())
    assert set(built) == {path.name for path in art.MASTERS.iterdir()}
    for name, image in built.items():
        with Image.open(art.MASTERS / name) as shipped:
            differences = ImageChops.difference(image.convert("RGBa"), shipped.convert("RGBa")).getextrema()
        assert max(most for _, most in differences) < 16, f"{name} is stale: run python -m render.art.build"
