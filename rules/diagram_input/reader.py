"""Finds a position in a message, and the game that it belongs to."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from rules import VARIANTS, Ambiguous, Color, Diagram, Piece, RulesError, Square, Unreadable, Variant
from rules.diagram_input.grid import TextGrid, find_grid, held_tokens, place_grid
from rules.diagram_input.piece_list import find_items, place_items
from rules.errors import Illegal, excerpt
from rules.fen_formats import require_plain_fens
from rules.text import listing, tidy

MAX_DIAGRAM_TEXT = 8000

_FEN_RANK = r"(?:[A-Za-z](?:\([A-Za-z]{0,2}\))?|\d){1,20}+"
_FEN = re.compile(
    rf"(?<![\w/])(?P<board>(?:{_FEN_RANK} ?/\s?){{5,}}{_FEN_RANK})"
    r"(?: (?i:w|b|white|black)\b(?! to\b)(?: (?:[KQkq]+\b|-|[A-NQa-nq]{1,4}(?= -| [a-n]\d))"
    r"(?: (?:[a-n]\d+(?:, ?[a-n]\d+)*|-)"
    r"(?: \d+(?: \d+(?: (?:[A-Za-z]+:[A-Za-z]+\b|[RNBrnb]+\b|[12]\b|-(?!\w)))?)?)?)?)?)?"
)
_WHOLE_FEN = re.compile(r"[^\s:]+/\S+(?: [WBb-z](?: (?![A-Za-z][a-z]{3,}\b(?!:))\S+){0,5})?")
_TO_MOVE = re.compile(r"(?i)\b(white|black)(?: to (?:move|play)|'s (?:move|turn))\b")
_EXTRA = re.compile(r"(?i)\b(?:conkers|armies) ?[:=] ?([\w:-]+)")
# These match sentences of `Diagram.describe`, so that its output can be read back.
_IN_CHECK = re.compile(r"(?:White|Black) is in check from [^.]*\.")
_HOLDS = re.compile(r"(White|Black)'s conkers: ([^.]*)\.")
_CONKERS = {"Rook": "R", "Knight": "N", "Bishop": "B"}
_ALL, _NONE = ("all", "yes"), ("none", "no", "0")
_EXAMPLE = "White: Ke1, Ra1, Pa2-h2; Black: Ke8"


class _FoundPosition(NamedTuple):
    draw: Callable[[Variant], Diagram]
    ranks: int | None
    letters: str
    """The piece letters in it. If no game fits, the refusal comes from the game that knows most of them."""
    files: int | None = None


def read_diagram(
    text: str, variant: Variant | None = None, tokens: str | None = None, turn: Color | None = None
) -> Diagram:
    """The FEN, piece list or grid in `text`. `tokens` (`RNb`, `all`, `none`) and `turn` overrule the text."""
    if len(text) > MAX_DIAGRAM_TEXT:
        raise Unreadable(f"That is too long to be a position: it may have {MAX_DIAGRAM_TEXT:,} characters.")
    lines = (tidy(line, len(line), "a line") for line in re.sub(r"```(?:\w+\n)?", "\n", text).splitlines())
    text = "\n".join(line for line in lines if line).replace("’", "'")
    found = _find_position(require_plain_fens(text))

    def draw(game: Variant) -> Diagram:
        return _with_turn(_with_tokens(found.draw(game), tokens), turn)

    return draw(variant) if variant else _guess(found, draw)


def _find_position(text: str) -> _FoundPosition:
    said = _TO_MOVE.search(text)
    turn = Color(said[1].lower()) if said else Color.WHITE
    if fen := _FEN.search(text) or _WHOLE_FEN.fullmatch(text):
        # If the text is only a FEN, read all of it, so that a mistake in a late field is reported.
        whole = text if _WHOLE_FEN.fullmatch(text) else fen[0]
        board = fen.groupdict().get("board") or whole.split()[0]
        fields = f"{whole} {turn[0]}" if whole == board else whole
        letters = re.sub(r"\(\w*\)", "", board)
        return _FoundPosition(
            lambda game: game.diagram(fields), board.count("/") + 1, letters, _width(letters)
        )

    extra = _last_field(text)
    for aside in (_HOLDS, _IN_CHECK, _EXTRA, _TO_MOVE):
        text = aside.sub("", text).strip()
    if grid := find_grid(text):
        letters = "".join(cell.symbol for row in grid.rows for cell in row)
        return _FoundPosition(partial(_draw_grid, grid, turn, extra), len(grid.rows), letters)
    if items := find_items(text):
        letters = "".join(item.symbol for item in items)
        return _FoundPosition(
            lambda game: _checked(game, place_items(game, items), turn, extra), None, letters
        )
    seen = f" in “{excerpt(text)}”" if text else ""
    raise Unreadable(
        f"No position was found{seen}. Give a FEN, a grid of letters and dots, or a list of pieces.",
        [_EXAMPLE],
    )


def _width(board: str) -> int | None:
    """How many squares each rank of a FEN has, if they agree."""
    runs = (re.findall(r"[0-9]{1,3}|[A-Za-z]", rank) for rank in board.split("/"))
    widths = {sum(int(each) if each.isdigit() else 1 for each in rank) for rank in runs}
    return widths.pop() if len(widths) == 1 else None


def _last_field(text: str) -> str:
    """What the text says of conkers or armies, as a FEN's seventh field."""
    if holdings := _HOLDS.findall(text):
        held = [(side, _CONKERS[name]) for side, names in holdings for name in _CONKERS if name in names]
        return "".join(letter if side == "White" else letter.lower() for side, letter in held) or "-"
    given = _EXTRA.search(text)
    return given[1] if given else ""


def _draw_grid(grid: TextGrid, turn: Color, extra: str, game: Variant) -> Diagram:
    return _with_tokens(_checked(game, place_grid(game, grid), turn, extra), held_tokens(game, grid))


def _checked(game: Variant, pieces: dict[Square, Piece], turn: Color, extra: str) -> Diagram:
    """Build the diagram through its FEN, so that the game's letters, facings and last field are checked."""
    return game.diagram(Diagram(game, pieces, turn, extra=extra).fen)


def _with_tokens(diagram: Diagram, tokens: str | None) -> Diagram:
    if tokens is None:
        return diagram
    game = diagram.variant
    if not diagram.tokens:
        raise Illegal(f"{game.name} has no conkers. Leave them out, or name another game.")
    field = re.sub(r"[\s,]", "", tidy(tokens, MAX_DIAGRAM_TEXT, "a list of conkers")) or "-"
    named = None if field.lower() in _ALL else "-" if field.lower() in _NONE else field
    return replace(diagram, extra=game.read_extra(named, diagram.pieces))


def _with_turn(diagram: Diagram, turn: Color | None) -> Diagram:
    return replace(diagram, turn=turn, en_passant=()) if turn and turn != diagram.turn else diagram


def _guess(found: _FoundPosition, draw: Callable[[Variant], Diagram]) -> Diagram:
    fits: dict[str, Diagram] = {}
    refusals: dict[Variant, RulesError] = {}
    for game in VARIANTS:
        try:
            fits[game.id] = draw(game)
        except RulesError as refusal:
            refusals[game] = refusal
    if "chess" in fits or len(fits) == 1:
        return fits.get("chess") or next(iter(fits.values()))
    if fits:
        names = listing(diagram.variant.name for diagram in fits.values())
        raise Ambiguous(f"That position fits {names}. Name the game.", fits)
    sizes = dict.fromkeys(f"{game.files}×{game.ranks}" for game in VARIANTS)
    if found.files and f"{found.files}×{found.ranks}" not in sizes:
        raise Unreadable(
            f"That board is {found.files}×{found.ranks}, and the games here are {listing(sizes)}. "
            "Give one of those."
        )

    def closeness(game: Variant) -> tuple[bool, int, bool]:
        known = sum(letter in game.kinds for letter in found.letters.upper())
        return game.ranks == found.ranks, known, game.id == "chess"

    raise refusals[max(refusals, key=closeness)]
