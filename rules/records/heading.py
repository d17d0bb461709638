"""Finds a game's variant, players and first position in its tags or in the lines above its moves."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from rules import Position, Variant, find_variant
from rules.errors import RulesError, Unreadable, excerpt
from rules.pasted import plain_fens
from rules.records.split_games import Score
from rules.records.typography import plain
from rules.validation import absent_castler

_SIDES = ("White", "Black")
_ORTHODOX = ("standard", "normal", "classical")
_UNSPECIFIED = ("", "?", "-", "from position", "fromposition")
_ENGINE_ARMIES = re.compile(r"cwda-([a-z]+)(?:-([a-z]+))?")

_CYCLOPS = re.compile(r"(?i)\bC(?:d\d+)? ?\( ?([NSEW]{1,2}) ?\)")
_DEACON = re.compile(r"(?i)\bD([a-j])(\d+)\b")
_DEACON_RANKS = {"White": "2", "Black": "9"}


class Heading(NamedTuple):
    tags: dict[str, str]
    start: Position
    notes: tuple[str, ...]
    guessed: bool
    """Whether nothing said which game this is."""


def read_heading(score: Score, told: Variant | None, fen: str | None) -> Heading:
    """What the record says of itself outranks `told` and `fen`, which stand in where it is silent."""
    facings_and_files = [(side, text) for side, text in score.labels if side in _SIDES and _is_set_up(text)]
    labels = [label for label in score.labels if label not in facings_and_files and label[0] != "Moves"]
    tags = dict(labels) | score.tags
    name = " ".join(plain(tags.get("Variant", "")).lower().split())
    tagged = _tagged_variant(name, told)
    variant = tagged or told or find_variant("super" if facings_and_files else "chess")
    notes = []
    if told and variant is not told:
        notes.append(f"The game is tagged as {variant.name}, and was read as that and not as {told.name}.")

    if own_fen := plain(tags.get("FEN", "")).strip():
        start, dropped = _own_start(variant, own_fen)
        notes += dropped
    elif facings_and_files:
        start = _set_up(variant, _super_answers(facings_and_files))
    else:
        start = _chosen_start(variant, name, labels) or variant.position(fen)
    if fen and own_fen and plain_fens(plain(fen)) not in (plain_fens(own_fen), start.fen):
        notes.append("The game has a position of its own, and was played from there.")
    return Heading(tags, start, tuple(notes), guessed=not (tagged or told or facings_and_files))


def _own_start(variant: Variant, fen: str) -> tuple[Position, list[str]]:
    """Board editors often leave a castling right in a FEN after its King or corner piece has gone."""
    diagram = variant.diagram(fen)
    lacking = {right: absent for right in diagram.castling if (absent := absent_castler(diagram, right))}
    kept = "".join(right for right in diagram.castling if right not in lacking)
    notes = [
        f"The FEN's castling right {right} was dropped, as it needs {absent}."
        for right, absent in lacking.items()
    ]
    return variant.position(replace(diagram, castling=kept).fen), notes


def _tagged_variant(name: str, told: Variant | None) -> Variant | None:
    if name in _UNSPECIFIED:
        return None
    if name in _ORTHODOX:
        return told or find_variant("chess")
    try:
        return find_variant("armies" if _ENGINE_ARMIES.fullmatch(name) else name)
    except RulesError:
        if told is None:
            raise
        return None


def _is_set_up(text: str) -> bool:
    rest = _DEACON.sub("", _CYCLOPS.sub("", plain(text)))
    return rest != text and not rest.replace("and", "").strip(" ,;.&") and bool(text)


def _super_answers(lines: list[tuple[str, str]]) -> list[str]:
    """A printed Super Chess set-up, as the answers to its four questions."""
    facings, files = [], []
    for side in _SIDES:
        text = plain(" ".join(text for label, text in lines if label == side))
        deacons = _DEACON.findall(text)
        if any(rank != _DEACON_RANKS[side] for _, rank in deacons):
            raise Unreadable(
                f"{side}'s Deacons start on rank {_DEACON_RANKS[side]}, unlike “{excerpt(text)}”."
            )
        facings.append(" ".join(_CYCLOPS.findall(text)) or "default")
        files.append(" ".join(file for file, _ in deacons) or "default")
    return facings + files


def _set_up(variant: Variant, answers: list[str]) -> Position:
    if not variant.shows_north:
        raise Unreadable(f"The set-up above the moves is for Super Chess, not {variant.name}.")
    return _answered(variant, {}, answers)


def _answered(variant: Variant, options: dict[str, str], answers: list[str]) -> Position:
    setup = variant.setup(options)
    for answer in answers:
        setup = setup.answer(answer)
    if setup.position is None:
        raise Unreadable("The set-up above the moves is incomplete. Give the position in a FEN tag.")
    return setup.position


def _chosen_start(variant: Variant, name: str, labels: list[tuple[str, str]]) -> Position | None:
    """The start that `White: nutty; Black: fide` or `White: EBANSD; Black: SDEBAN` names."""
    if named := _ENGINE_ARMIES.fullmatch(name):
        # Fairy-Stockfish's names for pychess.org's pairings.
        pair = f"{named[1]}:{named[2] or named[1]}".replace("knights", "nutty")
        return _answered(variant, {"armies": pair}, [])
    white, black = ([text for label, text in labels if label == side] for side in _SIDES)
    for choices in zip(white, black, strict=False):
        # What is no army and no arrangement is a player's name.
        with suppress(RulesError):
            if any(option.name == "armies" for option in variant.options):
                return _answered(variant, {"armies": ":".join(choices)}, [])
            if variant.stepped:
                return _answered(variant, {}, list(choices))
    return None
