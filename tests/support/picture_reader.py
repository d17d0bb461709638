"""Reads pieces, facings and conkers back from the pixels of a picture, as a player would."""

import io
from functools import cache
from itertools import groupby, product

from PIL import Image, ImageChops

from render import art
from render.sprites import Figure, sprite
from rules import FACINGS, Color, Piece, Square

_SHADES = {
    art.INK: 1,
    art.BLACK_BODY: 2,
    art.BLACK_SHEEN: 2,
    art.WHITE_BODY: 3,
    art.WHITE_SHADE: 3,
    art.ACCENT: 4,
}
_TOLERANCE = 6
_ANY = [0] + [255] * 255


def open_picture(png_bytes):
    return Image.open(io.BytesIO(png_bytes)).convert("RGB")


def find_board(image, variant):
    """The board's left and top edge and the side of a square: the largest block that is not frame."""
    backdrop = Image.new("RGB", image.size, image.getpixel((0, 0)))
    filled = ImageChops.difference(image, backdrop).convert("L").point(lambda level: 255 * (level > 0))
    top, height = _longest_run(filled.resize((1, image.height), Image.Resampling.BOX), 100)
    rows = filled.crop((0, top, image.width, top + height))
    left, width = _longest_run(rows.resize((image.width, 1), Image.Resampling.BOX), 128)
    side = width // variant.files
    assert (width, height) == (side * variant.files, side * variant.ranks), "no board of this size"
    return left, top, side


def square_box(board, variant, square, flip=False):
    """Where a square is, given what `find_board` found."""
    left, top, side = board
    column = variant.files - 1 - square.file if flip else square.file
    row = square.rank if flip else variant.ranks - 1 - square.rank
    return left + column * side, top + row * side, left + (column + 1) * side, top + (row + 1) * side


def read_board(png_bytes, variant, flip=False):
    """The piece on each square, to compare with `diagram.pieces`."""
    image = open_picture(png_bytes)
    board = find_board(image, variant)
    shades = _shades(image)
    templates = _templates(variant, board[2], flip)
    pieces = {}
    for square in map(Square._make, product(range(variant.files), range(variant.ranks))):
        seen = shades.crop(square_box(board, variant, square, flip))
        if seen.getbbox():
            piece, _ = min(templates, key=lambda template: _mismatch(seen, template[1]))
            if piece:
                pieces[square] = piece
    return pieces


def read_tokens(png_bytes, variant, flip=False):
    """The game's tokens with `held` as the picture shows it, to compare with `diagram.tokens`."""
    shown = conker_squares(png_bytes, variant, flip)
    tokens = variant.position().diagram.tokens
    assert shown <= {token.behind for token in tokens}, f"a conker is in the wrong place: {shown}"
    return tuple(token._replace(held=token.behind in shown) for token in tokens)


def conker_squares(png_bytes, variant, flip=False):
    """The squares of the first and last rank that have a patch of chestnut brown behind them."""
    image = open_picture(png_bytes)
    board = find_board(image, variant)
    found = set()
    for square in map(Square._make, product(range(variant.files), (0, variant.ranks - 1))):
        left, top, right, bottom = square_box(board, variant, square, flip)
        shift = -board[2] if top == board[1] else board[2]
        colours = image.crop((left, top + shift, right, bottom + shift)).getcolors(2**16)
        brown = sum(
            count
            for count, (red, green, blue) in colours
            if 70 < red < 204 and red > 2 * green > 2 * blue + 20
        )
        if brown > board[2] ** 2 / 20:
            found.add(square)
    return found


def _longest_run(line, threshold):
    """The start and length of the longest stretch of a one-pixel line that is brighter than `threshold`."""
    stretches = groupby(enumerate(line.tobytes()), key=lambda pixel: pixel[1] > threshold)
    longest = max((list(stretch) for bright, stretch in stretches if bright), key=len)
    return longest[0][0], len(longest)


def _shades(image):
    """Which of the artwork's colours each pixel has; zero for squares, marks and edges."""
    shades = Image.new("L", image.size)
    for colour, shade in _SHADES.items():
        red, green, blue = ImageChops.difference(image, Image.new("RGB", image.size, colour)).split()
        distance = ImageChops.lighter(red, ImageChops.lighter(green, blue))
        shades.paste(shade, mask=distance.point(lambda level: 255 * (level <= _TOLERANCE)))
    return shades


@cache
def _templates(variant, side, flip):
    templates = [(None, Image.new("L", (side, side)))]
    for kind, color in product(variant.kinds.values(), Color):
        for on_screen, letter in product(FACINGS if kind.art == "cyclops" else [None], {"", kind.letter}):
            facing = FACINGS[(FACINGS.index(on_screen) + 4) % 8] if on_screen and flip else on_screen
            drawn = sprite(Figure(color, kind.art, on_screen, letter), side)
            tile = Image.new("RGB", drawn.size, "teal")
            tile.paste(drawn, mask=drawn)
            templates.append((Piece(kind.letter, color, facing), _shades(tile)))
    return templates


def _mismatch(seen, template):
    """An arrow can hide much of a piece, so what is missing counts for less than what should not be there."""
    wrong = ImageChops.difference(seen, template)
    unlike = sum(wrong.histogram()[1:])
    unexpected = sum(wrong.histogram(mask=seen.point(_ANY))[1:])
    return unlike + 3 * unexpected
