"""Scenes and pixel checks that the picture tests share."""

from functools import cache

from PIL import ImageChops

from benchmarks.picture import random_game
from render import Scene, png
from rules import Color, Diagram, Square, find_variant
from tests.support.picture_reader import find_board, open_picture, square_box

GAMES = ("super", "scacchocast", "europan", "combination", "armies", "chess")


def square(name):
    return Square(ord(name[0]) - ord("a"), int(name[1:]) - 1)


def diagram(game, **pieces):
    """A diagram from arguments such as `d4=Piece("Q", Color.WHITE)`."""
    variant = find_variant(game)
    placed = {square(name): piece for name, piece in pieces.items()}
    return Diagram(variant, placed, Color.WHITE, extra=variant.position().diagram.extra)


def after(game, fen, move):
    played = find_variant(game).position(fen).read(move).move
    return Scene(played.after.diagram, actions=played.actions)


@cache
def game_scenes(game, plies=40):
    return [scene for _, scene in random_game(find_variant(game), seed=7, plies=plies)]


def picture(scene):
    return open_picture(png(scene))


def tiles(scene):
    """The picture of each square, by its name."""
    image, variant = picture(scene), scene.diagram.variant
    board = find_board(image, variant)
    return {
        place.name: image.crop(square_box(board, variant, place, scene.style.flip))
        for place in (Square(file, rank) for file in range(variant.files) for rank in range(variant.ranks))
    }


def changed_squares(first, second):
    before, now = tiles(first), tiles(second)
    return {name for name in before if before[name].tobytes() != now[name].tobytes()}


def share_unlike(first, second, threshold=48):
    """The share of pixels whose brightness plainly differs; hue does not count."""
    histogram = ImageChops.difference(first.convert("L"), second.convert("L")).histogram()
    return sum(histogram[threshold:]) / sum(histogram)


def colour_mask(image, colour, tolerance=12):
    """White where the image has that colour."""
    red, green, blue = (
        channel.point(lambda level, wanted=wanted: 255 * (abs(level - wanted) <= tolerance))
        for channel, wanted in zip(image.split(), colour, strict=True)
    )
    return ImageChops.multiply(red, ImageChops.multiply(green, blue))


def has_colour(image, colour, tolerance=12):
    return colour_mask(image, colour, tolerance).getbbox() is not None
