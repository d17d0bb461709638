"""Lists of pieces: `White: Kh1, Gd4, Pa2-n2; Black: Kh14`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rules import VARIANTS, Color, Piece, Square, Unreadable, Variant, excerpt
from rules.diagram_input.symbols import read_symbol
from rules.text import look_up

_NAMES = sorted(
    {name for game in VARIANTS for k in game.kinds.values() for name in (k.name, k.plural, *k.aliases)},
    key=len,
    reverse=True,
)
_NAME = "|".join(re.sub(r"\W+", "[ -]?", name) for name in _NAMES)
_SQUARE = r"[a-z]\d{1,2}"
_FACING = r"(?:[ns][ew]|[nsew])"
_ITEM = re.compile(
    rf"(?ia)(?:(?P<name>{_NAME}) ?(?:on |at |: ?)?|(?P<symbol>[a-z♔-♟]) ?(?:\((?P<before>{_FACING})\))?)?"
    rf"(?P<first>{_SQUARE})(?: ?- ?(?P<last>{_SQUARE}))?"
    rf"(?: ?\( ?(?P<after>{_FACING}) ?\)| facing (?P<facing>{_FACING}))?(?![\w(-])"
)
_LABEL = re.compile(r"(?ia)\b(?:(white|black) ?[:=-]|([wb]) ?:|(white|black)\b)")
_BETWEEN = re.compile(r"(?i)(?:[\s,;.!?+&/|]|\band\b|\bno pieces\b|\bnone\b)*+")
_ANY_SQUARE = re.compile(r"(?i)[a-z]\d")


class ListedPiece(NamedTuple):
    color: Color | None
    """None if the list names no side, so that the letter's case decides."""
    name: str | None
    symbol: str
    first: str
    last: str
    facing: str | None


def find_items(text: str) -> list[ListedPiece]:
    """The pieces that the text lists; none if it holds no list."""
    labels = list(_LABEL.finditer(text))
    ends = [label.start() for label in labels[1:]] + [len(text)]
    parts = [
        (Color.WHITE if label[0][0] in "Ww" else Color.BLACK, text[label.end() : end].strip(), bool(label[3]))
        for label, end in zip(labels, ends, strict=False)
    ]
    if not any(_ITEM.match(part) for _, part, _ in parts):
        return list(_items(text, None)) if _ITEM.match(text) and not labels else []
    # Without a colon, "White" may be just a word of the message around the list.
    listed = [(color, part) for color, part, loose in parts if not loose or _ITEM.match(part)]
    return [item for color, part in listed for item in _items(part, color)]


def _items(text: str, color: Color | None) -> Iterator[ListedPiece]:
    at, name = 0, None
    while (gap := _BETWEEN.match(text, at)) and gap.end() < len(text):
        item = _ITEM.match(text, gap.end())
        if item is None:
            _refuse_mistyped_piece(text[gap.end() :], new_sentence=any(stop in gap[0] for stop in ".!?\n"))
            return
        # A name applies to the bare squares after it (`Rooks a1, h1`). Other bare squares are Pawns.
        name = item["name"] or (None if item["symbol"] else name)
        symbol = item["symbol"] or "P"
        facing = item["before"] or item["after"] or item["facing"]
        yield ListedPiece(color, name, symbol, item["first"], item["last"] or item["first"], facing)
        at = item.end()


def _refuse_mistyped_piece(rest: str, *, new_sentence: bool) -> None:
    """Ordinary words may follow a list. Refuse `rest` if it looks more like a mistyped piece."""
    words = rest.partition("\n")[0].split()
    suspect = " ".join(words[:2] if new_sentence else words)
    stub = len(words[0].rstrip(",;")) <= 2 and (len(words) == 1 or words[0][-1] in ",;")
    if _ANY_SQUARE.search(suspect) or (words[0][0].isalnum() and stub):
        piece = excerpt(re.split(r"[,;\n]", rest)[0])
        raise Unreadable(f"“{piece}” in the list is not a piece on a square, such as Ke1 or Pa2-h2.")


def place_items(variant: Variant, items: list[ListedPiece]) -> dict[Square, Piece]:
    pieces: dict[Square, Piece] = {}
    for item in items:
        piece = read_symbol(variant, _letter(variant, item.name) if item.name else item.symbol, item.facing)
        piece = piece._replace(color=item.color or piece.color)
        for square in _between(variant.square(item.first), variant.square(item.last)):
            if pieces.setdefault(square, piece) != piece:
                raise Unreadable(f"The list puts two different pieces on {square.name}. Keep one.")
    return pieces


def _letter(variant: Variant, name: str) -> str:
    kinds = variant.kinds.values()
    letters = {known: kind.letter for kind in kinds for known in (kind.name, kind.plural, *kind.aliases)}
    return look_up(name, letters, f"{variant.name} piece", {kind.letter: kind.name for kind in kinds})


def _between(first: Square, last: Square) -> list[Square]:
    """Every square from one to the other, along a rank, a file or a diagonal."""
    files, ranks = last.file - first.file, last.rank - first.rank
    if files and ranks and abs(files) != abs(ranks):
        raise Unreadable(f"{first.name}-{last.name} is not a straight line. List those pieces one by one.")
    steps = max(abs(files), abs(ranks))
    east, north = files // (steps or 1), ranks // (steps or 1)
    return [Square(first.file + east * n, first.rank + north * n) for n in range(steps + 1)]
