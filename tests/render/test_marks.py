"""The last move, checks, reach and users' marks, read back from pictures."""

from dataclasses import replace
from itertools import combinations, product

import pytest

from render import THEMES, Scene, Style, art
from render.arrows import ArrowKind, draw_arrow
from render.pen import CENTRE
from render.themes import find_theme
from rules import Action, ActionKind, Color, Piece, Reach, ReachKind, Square, find_variant
from tests.support.picture_reader import find_board, square_box
from tests.support.scenes import (
    after,
    changed_squares,
    colour_mask,
    diagram,
    has_colour,
    picture,
    share_unlike,
    square,
    tiles,
)

CLASSIC = find_theme("classic")
ROOK = Piece("R", Color.WHITE)


def marked_by_move(scene):
    """The squares that the last move marks."""
    return changed_squares(scene, replace(scene, actions=()))


def red_squares(scene):
    return {name for name, tile in tiles(scene).items() if has_colour(tile, CLASSIC.danger)}


@pytest.mark.parametrize("flip", [False, True])
def test_a_move_marks_its_path_and_nothing_else(flip):
    scene = replace(after("chess", None, "e4"), style=Style(flip=flip))
    assert marked_by_move(scene) == {"e2", "e3", "e4"}
    squares = tiles(scene)
    assert squares["e2"].getpixel((1, 1)) == squares["e4"].getpixel((1, 1)) == CLASSIC.moved[0]


def test_the_castling_arrow_passes_under_the_feet_of_its_pieces():
    scene = after("chess", "k7/8/8/8/8/8/8/4K2R w K - 0 1", "O-O")
    assert marked_by_move(scene) == {"e1", "f1", "g1", "h1"}
    rook = tiles(scene)["f1"]
    assert rook.getpixel((rook.width // 2, rook.height // 2)) == art.WHITE_BODY
    assert rook.getpixel((2, rook.height // 2)) == rook.getpixel((2, 2))
    assert rook.getpixel((2, round(0.92 * rook.height))) == CLASSIC.move


def test_a1_is_dark_and_at_the_bottom_left_unless_flipped():
    for flip in (False, True):
        image = picture(Scene(diagram("chess", a1=ROOK), Style(flip=flip)))
        left, top, side = find_board(image, find_variant("chess"))
        x, y = (left + 7 * side, top) if flip else (left, top + 7 * side)
        assert image.getpixel((x + 1, y + 1)) == CLASSIC.plain[1]
        assert image.getpixel((x + side // 2, y + side // 2)) == art.WHITE_BODY


def test_a_sweep_marks_each_square_where_a_piece_was_removed():
    scene = after("super", "k9/10/10/10/4p5/4p5/4C(N)5/10/10/K9 w - - 0 1", "e4e7(N)")
    assert red_squares(scene) == {"e5", "e6"}


def test_en_passant_marks_the_pawns_square_and_a_capture_its_own():
    assert red_squares(after("chess", "k7/8/8/3pP3/8/8/8/K7 w - d6 0 1", "exd6")) == {"d5"}
    assert red_squares(after("chess", "k7/8/3p4/4P3/8/8/8/K7 w - - 0 1", "exd6")) == {"d6"}


def test_a_conker_move_leaves_a_conker_where_it_began():
    assert has_colour(tiles(after("scacchocast", None, "b1b3"))["b1"], art.CONKER_LIGHT, 24)
    assert not has_colour(tiles(after("scacchocast", None, "b1c3"))["b1"], art.CONKER_MID)


def test_turning_on_the_spot_shows_more_than_a_tint():
    scene = after("super", None, "d1d1(N)")
    assert marked_by_move(scene) == {"d1"}
    assert has_colour(tiles(scene)["d1"], CLASSIC.move)


def outline(tile):
    """Where a tile is not its bare square, in black and white."""
    return colour_mask(tile, tile.getpixel((tile.width // 4 + 3, 0)))


@pytest.mark.parametrize("theme", THEMES)
def test_each_kind_of_arrow_has_its_own_shape(theme):
    def shaft(kind):
        action = Action(kind, ROOK, square("d2"), square("d6"))
        return outline(tiles(Scene(diagram("chess"), Style(theme), (action,)))["d4"])

    kinds = (ActionKind.MOVE, ActionKind.SHOT, ActionKind.RETREAT, ActionKind.TOKEN)
    for first, second in combinations(kinds, 2):
        assert share_unlike(shaft(first), shaft(second)) > 0.025, (first, second)


def test_steps_are_numbered_even_when_two_end_on_one_square():
    def scene(*steps):
        moves = (("a1", "d4"), ("g1", "d4"))
        actions = (
            Action(ActionKind.MOVE, ROOK, *map(square, m), step=n) for m, n in zip(moves, steps, strict=True)
        )
        return Scene(diagram("combination"), actions=tuple(actions))

    drawn = {tiles(scene(*steps))["d4"].tobytes() for steps in ((0, 0), (1, 2), (1, 3), (4, 2))}
    assert len(drawn) == 4


KNIGHT_LEAPS = [(a, b) for a, b in product((-2, -1, 1, 2), repeat=2) if abs(a) != abs(b)]


def around_the_tip(scene, origin, target):
    """The pixels along the middle of the last stretch of an arrow that ends on a piece: its head."""
    image = picture(scene)
    board = find_board(image, scene.diagram.variant)
    start, end = (
        complex(*square_box(board, scene.diagram.variant, place, scene.style.flip)[:2]) + board[2] * CENTRE
        for place in (origin, target)
    )
    back = (start - end) / abs(start - end) * board[2]
    points = [end + back * complex(far, side) for far, side in product((0.62, 0.68), (-0.08, 0, 0.08))]
    return [image.getpixel((round(point.real), round(point.imag))) for point in points]


@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize("leap", KNIGHT_LEAPS)
def test_no_piece_hides_an_arrows_head(leap, flip):
    target = square("d4")
    origin = Square(target.file + leap[0], target.rank + leap[1])
    crowd = {f"{file}{rank}": Piece("R", Color.BLACK) for file, rank in product("cde", "345")}
    action = Action(ActionKind.TOKEN, ROOK, origin, target)
    scene = Scene(diagram("chess", **crowd), Style(flip=flip), (action,))
    assert set(around_the_tip(scene, origin, target)) == {art.CONKER_MID}


@pytest.mark.parametrize("flip", [False, pytest.param(True, marks=pytest.mark.full)])
@pytest.mark.parametrize("leap", KNIGHT_LEAPS)
@pytest.mark.parametrize("captures", [False, True])
def test_no_number_hides_the_head_of_its_steps_arrow(captures, leap, flip):
    target = square("g7")
    removed = ((target, Piece("P", Color.BLACK)),) * captures
    origin = Square(target.file + leap[0], target.rank + leap[1])

    def head(step):
        knight = Piece("N", Color.WHITE)
        action = Action(ActionKind.MOVE, knight, origin, target, removed=removed, step=step)
        scene = Scene(diagram("combination", g7=knight), Style(flip=flip), (action,))
        return around_the_tip(scene, origin, target)

    assert head(1) == head(0)


def test_a_check_is_traced_round_its_corner():
    fen = "4k9/14/14/14/14/14/14/14/14/14/3G10/14/14/K13 b - - 0 1"
    red = red_squares(Scene(find_variant("europan").diagram(fen)))
    path = {"d4", *(f"e{rank}" for rank in range(5, 15))}
    assert path <= red <= path | {"d5", "e4"}


def reach_tile(theme, kinds, **pieces):
    reach = tuple(Reach(square("d4"), kind) for kind in kinds)
    return tiles(Scene(diagram("chess", **pieces), Style(theme), reach=reach))["d4"]


@pytest.mark.parametrize("theme", THEMES)
def test_each_kind_of_reach_has_its_own_shape(theme):
    shapes = {kind: outline(reach_tile(theme, [kind])) for kind in ReachKind}
    for first, second in combinations(shapes, 2):
        assert share_unlike(shapes[first], shapes[second]) > 0.03, (first, second)


@pytest.mark.parametrize("pieces", [{}, {"d4": ROOK}])
def test_several_kinds_of_reach_on_one_square_all_show(pieces):
    mixtures = [kinds for count in (0, 1, 2) for kinds in combinations(ReachKind, count)]
    assert len({reach_tile("classic", kinds, **pieces).tobytes() for kinds in mixtures}) == len(mixtures)


def test_reach_marks_the_piece_and_its_squares():
    start = find_variant("chess").position().diagram
    scene = Scene(start, focus=square("g8"), reach=start.reach(square("g8")))
    assert changed_squares(scene, Scene(start)) == {"g8", "f6", "h6"}


def test_users_arrows_and_rings():
    empty = Scene(diagram("chess"))
    arrows = ((square("a1"), square("c1")), (square("h8"), square("h8")))
    marked = replace(empty, arrows=arrows, marked=(square("e5"),))
    assert changed_squares(marked, empty) == {"a1", "b1", "c1", "e5", "h8"}


@pytest.mark.parametrize("flip", [False, True])
def test_the_north_mark_is_beyond_the_last_rank(flip):
    image = picture(Scene(diagram("super"), Style(flip=flip), shows_turn=False))
    left, top, side = find_board(image, find_variant("super"))
    bands = [(left, 0, left + 10 * side, top), (left, top + 10 * side, left + 10 * side, image.height)]
    above, below = (colour_mask(image.crop(band), art.ACCENT).histogram()[255] for band in bands)
    north, south = (below, above) if flip else (above, below)
    assert north > 5 * south > 0


def test_other_games_have_no_compass():
    assert not has_colour(picture(Scene(diagram("chess"), shows_turn=False)), art.ACCENT)


@pytest.mark.parametrize("kind", ArrowKind)
def test_even_the_shortest_arrow_between_two_pieces_shows(kind):
    for cell, clear in product(product(range(-2, 3), repeat=2), product((False, True), repeat=2)):
        if cell != (0, 0):
            patches = draw_arrow(CLASSIC, 24, kind, ((0, 0), cell), clear, "green")
            assert sum(sum(patch.image.getchannel("A").histogram()[128:]) for patch in patches) >= 12
