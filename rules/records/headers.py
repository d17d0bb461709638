"""Finds a game's variant, players and first position in its tags or in the lines above its moves."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from rules import VARIANTS, Position, Variant, find_variant
from rules.errors import RulesError, Unreadable
from rules.fen_formats import plain_fens
from rules.records.split_games import RawGame
from rules.text import plain
from rules.validation import missing_castling_piece

_SIDES = ("White", "Black")
_ORTHODOX = ("standard", "normal", "classical")
_UNSPECIFIED = ("", "?", "-", "from position", "fromposition")


class Headers(NamedTuple):
    tags: dict[str, str]
    start: Position
    notes: tuple[str, ...]
    guessed: bool
    """Whether orthodox chess was assumed, because nothing named the game."""


def read_headers(raw: RawGame, given: Variant | None, fen: str | None) -> Headers:
    """Read the headers. `given` and `fen` apply only if the record has no variant or position of its own."""
    printed = [(side, text) for side, text in raw.labels if side in _SIDES and _game_set_up_by(text)]
    set_up_game = _game_set_up_by(printed[0][1]) if printed else None
    labels = [label for label in raw.labels if label not in printed and label[0] != "Moves"]
    tags = dict(labels) | raw.tags
    name = " ".join(plain(tags.get("Variant", "")).lower().split())
    tagged = _tagged_variant(name, given)
    variant = tagged or given or set_up_game or find_variant("chess")
    notes = []
    if given and variant is not given:
        notes.append(f"The game is tagged as {variant.name}, and was read as that and not as {given.name}.")

    if own_fen := plain(tags.get("FEN", "")).strip():
        start, dropped = _own_start(variant, own_fen)
        notes += dropped
    elif set_up_game:
        answers = set_up_game.printed_answers(*map(" ".join, _by_side(printed)))
        if variant is not set_up_game:
            raise Unreadable(f"The set-up above the moves is for {set_up_game.name}, not {variant.name}.")
        start = variant.setup(answers=answers).position or variant.position(fen)
    else:
        start = _chosen_start(variant, name, labels) or variant.position(fen)
    if fen and own_fen and plain_fens(plain(fen)) not in (plain_fens(own_fen), start.fen):
        notes.append("The game has a position of its own, and was played from there.")
    return Headers(tags, start, tuple(notes), guessed=not (tagged or given or printed))


def _own_start(variant: Variant, fen: str) -> tuple[Position, list[str]]:
    """The position and notes. Board editors often leave a castling right whose piece is gone: drop it."""
    diagram = variant.diagram(fen)
    kept, notes = "", []
    for right in diagram.castling:
        if absent := missing_castling_piece(diagram, right):
            notes.append(f"The FEN's castling right {right} was dropped, as it needs {absent}.")
        else:
            kept += right
    return variant.position(replace(diagram, castling=kept).fen), notes


def _tagged_variant(name: str, given: Variant | None) -> Variant | None:
    if name in _UNSPECIFIED:
        return None
    if name in _ORTHODOX:
        return given or find_variant("chess")
    try:
        return next((game for game in VARIANTS if game.options_in_tag(name)), None) or find_variant(name)
    except RulesError:
        if given is None:
            raise
        return None


def _game_set_up_by(text: str) -> Variant | None:
    return next((game for game in VARIANTS if game.is_printed_setup(text)), None)


def _by_side(labels: list[tuple[str, str]]) -> list[list[str]]:
    return [[text for label, text in labels if label == side] for side in _SIDES]


def _chosen_start(variant: Variant, name: str, labels: list[tuple[str, str]]) -> Position | None:
    """The start that the Variant tag names, or that a line such as `White: nutty; Black: fide` does."""
    if options := variant.options_in_tag(name):
        return variant.setup(options).position
    for white, black in zip(*_by_side(labels), strict=False):
        # What the game refuses as a choice is a player's name.
        with suppress(RulesError):
            return variant.start_from_choices(white, black)
    return None
