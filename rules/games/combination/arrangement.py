"""The set-up: White arranges six pairs of pieces on the first rank, and then Black does."""

import re
from collections.abc import Sequence
from itertools import permutations

from rules.errors import Illegal, Unreadable, excerpt
from rules.games.combination.pieces import KINDS
from rules.games.combination.tables import CASTLING_PARTNERS, SIZE
from rules.setup import DEFAULT, Dialogue, Setup, SetupOption, SetupQuestion, SetupStage
from rules.text import listing, with_article
from rules.values import Color

SUGGESTED = "EBANSD"
MIDDLE = "CK"
MOVES_OPTION = "moves"
DEFAULT_MOVES = "2"

_PRESETS = {
    "SNABED": "Squires, Knights and Assassins as in chess",
    "SABEDN": "Knights beside the King and the Champion",
    "DESBAN": "Dukes in the corners",
    "NASBED": "Knights in the corners",
}
_COPY = ("same", "copy", "mirror")
_LETTERS = {name.upper(): kind.letter for kind in KINDS.values() for name in (kind.name, kind.plural)}


def start_fen(white: str | None, black: str | None, moves: str) -> str:
    """The start position. A side that has not yet chosen has only its Pawns, Champion and King."""
    ranks = [_rank(black).lower(), "p" * SIZE, *[str(SIZE)] * (SIZE - 4), "P" * SIZE, _rank(white)]
    rights = ("KQ" if _may_castle(white) else "") + ("kq" if _may_castle(black) else "")
    return f"{'/'.join(ranks)} w {rights or '-'} - 0 1 {moves}"


class Arrangement(Dialogue):
    def stage(self, setup: Setup) -> SetupStage:
        white, black, *_ = *setup.answers, None, None
        fen = start_fen(white, black, setup.options.get(MOVES_OPTION, DEFAULT_MOVES))
        if white is None:
            return SetupStage(fen, _question(Color.WHITE, None))
        if black is None:
            return SetupStage(fen, _question(Color.BLACK, white), _said(Color.WHITE, white))
        return SetupStage(fen, None, _said(Color.BLACK, black))

    def read(self, setup: Setup, text: str) -> str:
        if setup.answers and text.lower() in _COPY:
            return setup.answers[0]
        order = "".join(_LETTERS.get(word, word) for word in re.findall(r"[^\W_]+", text.upper()))
        wing = order[: len(SUGGESTED)]
        if order == wing + MIDDLE + wing[::-1]:
            order = wing
        if sorted(order) != sorted(SUGGESTED):
            raise _refusal(text, order)
        return order

    def default(self, setup: Setup) -> str:
        return SUGGESTED

    def answers(self, setup: Setup) -> Sequence[str]:
        return ["".join(order) for order in permutations(SUGGESTED)]


def _rank(order: str | None) -> str:
    wing = order or str(len(SUGGESTED))
    return wing + MIDDLE + wing[::-1]


def _may_castle(order: str | None) -> bool:
    return order is not None and order[0] in CASTLING_PARTNERS


def _question(color: Color, white: str | None) -> SetupQuestion:
    presets = {SUGGESTED: "The author's suggestion", **_PRESETS}
    if white and white != SUGGESTED:
        presets[white] = "The same as White"
    choices = []
    for order, idea in presets.items():
        detail = idea if _may_castle(order) else f"{idea}; gives up castling"
        choices.append(SetupOption(DEFAULT if order == SUGGESTED else order, order, detail))
    key = ", ".join(f"{letter} {KINDS[letter].name}" for letter in SUGGESTED)
    partners = with_article(listing((KINDS[letter].name for letter in CASTLING_PARTNERS), "or"))
    prompt = (
        f"Arrange your first rank: six letters in any order, from the corner inward ({key}). "
        f"Both wings are alike. Castling needs {partners} in the corners."
    )
    return SetupQuestion(color, prompt, tuple(choices), next(iter(_PRESETS)))


def _said(color: Color, order: str) -> str:
    names = ", ".join(KINDS[letter].name for letter in order)
    said = f"{color.label} arranges {order}: {names}, from the corner inward."
    if _may_castle(order):
        return said
    return f"{said} With {KINDS[order[0]].plural} in the corners, {color.label} gives up castling."


def _refusal(text: str, order: str) -> Unreadable | Illegal:
    rule = f"An arrangement is the letters {listing(SUGGESTED)}, once each, from the corner inward."
    if not order or not set(order) <= KINDS.keys():
        return Unreadable(f"“{excerpt(text)}” is not an arrangement. {rule}", [SUGGESTED])
    if len(order) == SIZE:
        fault = "Both wings must be alike, with the Champion on the g-file and the King on the h-file."
    elif set(order) & set(MIDDLE + "P"):
        fault = "The King, the Champion and the Pawns have fixed places."
    elif missing := [f"the {KINDS[letter].name}" for letter in SUGGESTED if letter not in order]:
        fault = f"{excerpt(order)} leaves out {listing(missing)}."
    else:
        fault = f"{excerpt(order)} names a piece twice."
    corrected = "".join(dict.fromkeys(letter for letter in order + SUGGESTED if letter in SUGGESTED))
    return Illegal(f"{fault} {rule}", [corrected])
