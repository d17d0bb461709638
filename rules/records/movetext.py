"""Joins a record's words into moves. How depends on the game: `Nb3 ø` or `e3, e4, Ne3` may be one move."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from rules import Position
from rules.notation.typed_move import ASSESSMENT, NULL_MOVES
from rules.records.split_games import Word
from rules.values import ARROWS, Color

_ASSESSMENT = rf"{ASSESSMENT}|[=↑→]"
_ANNOTATION = re.compile(
    rf"(?i)(?:[!?]+|{_ASSESSMENT}|[+#>]+|e\.?p|TN|ch|dis|dbl|check|(?:check|stale)?mate)[.!]*"
)
_TRAILING = re.compile(rf"(?:{_ASSESSMENT}|(?<!e\.p)\.+)$")
_TOKEN_MARK = re.compile(r"(?i)[øo0∅](?:[a-h]?[øo0∅]){0,2}[+#!?]*")
_FACING = re.compile(r"(?i)\([nsew]+\)")
_ARROW_FACINGS = {arrow: f"({facing})" for facing, arrow in ARROWS.items()}
_OPEN_SWEEP = re.compile(r"(?i)c[^(]*x[^(]*\d")
_SWEPT_SQUARE = re.compile(r"(?i)x?[a-n]\d+(?:\([nsew]+\))?[+#!?]*")
_LONE_LETTER = re.compile(r"[A-Z♔-♟]")
_DESTINATION = re.compile(r"x?[a-n]\d")
_BLACK_LETTER = re.compile(r"[a-z]")
_TWO_SQUARES = re.compile(r"[a-n]\d+[-x][a-n]\d")
_LINKS = ("-", "x", "*")
_LONGEST_MOVE = 200


def join_moves(words: Iterable[Word], start: Position) -> list[Word]:
    """The words joined so that there is one for each move, without annotations."""
    variant = start.variant
    names = {part for kind in variant.kinds.values() for part in kind.name.lower().split()}
    has_tokens = bool(start.diagram.tokens)

    def glue(last: str, word: Word) -> str | None:
        """What joins the word to the move before it, or None if it begins a move."""
        if word.number is not None or len(last) > _LONGEST_MOVE:
            return None
        if word.after_comma:
            sweep = variant.shows_north and _OPEN_SWEEP.fullmatch(last) and _SWEPT_SQUARE.fullmatch(word.text)
            return "," if variant.stepped or sweep else None
        if last in NULL_MOVES:
            return None
        if last.lower().replace(",", " ").rpartition(" ")[2] in names:
            return " "
        if has_tokens and _TOKEN_MARK.fullmatch(word.text):
            return " "
        step = last.rpartition(",")[2]
        if _LONE_LETTER.fullmatch(step) and _DESTINATION.match(word.text):
            return ""
        if _BLACK_LETTER.fullmatch(step) and _TWO_SQUARES.match(word.text):
            return " "  # Game Courier's `p e7-e5`
        linked = word.text in _LINKS or word.text[0] == "*" or last.endswith(_LINKS)
        return "" if linked or _FACING.fullmatch(word.text) else None

    moves: list[Word] = []
    for written in _spell_arrows(words) if variant.shows_north else words:
        word = Word(written.text[: _LONGEST_MOVE + 1], written.line, written.number, written.after_comma)
        if _is_annotation(word, moves[-1].text if moves else "", facings=variant.shows_north):
            continue
        black_to_move = len(moves) % 2 == (start.turn is Color.WHITE)
        if word.text == "--" and word.number is not None and black_to_move:
            continue  # A placeholder for White's move, which is given above or was made before the start.
        word.text = _TRAILING.sub("", word.text) or word.text
        if moves and (between := glue(moves[-1].text, word)) is not None:
            moves[-1].text += between + word.text
        else:
            moves.append(word)
    # An N that no square followed is the sign for a novelty.
    return [move for move in moves if move.text != "N" or move.number is not None]


def _spell_arrows(words: Iterable[Word]) -> Iterator[Word]:
    """`Cg4↑` as the two words `Cg4` and `(N)`."""
    for word in words:
        facing = _ARROW_FACINGS.get(word.text[-1])
        if facing is None:
            yield word
            continue
        if len(word.text) > 1:
            yield replace(word, text=word.text[:-1])
        yield Word(facing, word.line)


def _is_annotation(word: Word, last: str, *, facings: bool) -> bool:
    if word.number is not None:
        return word.text == "-"  # `7. - Dxf5` stands for `7... Dxf5`
    if _FACING.fullmatch(word.text):
        # In chess `(N)` marks a novelty.
        return not (facings and (last[:1] in "Cc" or last[-1:] in "Cc" or last.islower()))
    return _ANNOTATION.fullmatch(word.text) is not None
