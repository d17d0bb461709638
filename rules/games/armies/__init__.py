"""Chess with Different Armies: each side brings its own seven pieces."""

from collections import Counter
from collections.abc import Mapping

from rules.diagram import Diagram
from rules.errors import Ambiguous, Illegal
from rules.games.armies.draft import OPTION, ArmyDraft, read_pair
from rules.games.armies.roster import ARMIES, DEFAULT_PAIR, Army, start_fen
from rules.games.chess import KING, PAWN
from rules.one_move.variant import BoardVariant
from rules.text import listing
from rules.values import Castling, Color, Piece, Square
from rules.variant import VariantOption

UNDECIDED = ""
"""The seventh field of a diagram whose pieces do not settle the armies. It can be drawn, but not played."""

_ARMY_OF = {letter: army.id for army in ARMIES.values() for letter in army.letters}


def _likeliest(pieces: Mapping[Square, Piece], color: Color) -> list[str]:
    """The armies to which most of that side's pieces belong."""
    counts = Counter(_ARMY_OF[p.letter] for p in pieces.values() if p.color is color and p.letter in _ARMY_OF)
    most = max(counts.values(), default=0)
    return [army for army in ARMIES if counts[army] == most] if counts else ["fide"]


def _armies(extra: str) -> list[Army]:
    return [ARMIES[army] for army in (extra.split(":") if extra else DEFAULT_PAIR)]


class DifferentArmies(BoardVariant):
    id = "armies"
    name = "Chess with Different Armies"
    aliases = ("cwda", "different armies")
    author = "Ralph Betza"
    summary = "8×8, and each side picks one of four armies that move differently but are equally strong."
    how_to_move = "Write moves as in chess, with a piece's letter or name: e4, Nf3, Wd6, waffle d6, O-O."
    start_fen = start_fen(*DEFAULT_PAIR)
    designs = (KING, PAWN, *(design for army in ARMIES.values() for design in army.designs))
    options = (VariantOption(OPTION, "Different Armies: White's and Black's, such as fide:rookies"),)
    dialogue = ArmyDraft()
    chooses_setup = True

    def read_options(self, options: Mapping[str, str], strict: bool) -> Mapping[str, str]:
        if OPTION not in options:
            return {}
        pair = read_pair(options[OPTION])
        white, black = _armies(pair)
        if strict and white is black:
            raise Illegal("In a tournament the two armies must differ.", [":".join(DEFAULT_PAIR)])
        return {OPTION: pair}

    def option_words(self, name: str, value: str) -> str:
        white, black = _armies(value)
        return f"White has the {white.name}, Black the {black.name}"

    def read_extra(self, field: str | None, pieces: Mapping[Square, Piece]) -> str:
        if field is not None:
            return read_pair(field)
        white, black = (_likeliest(pieces, color) for color in Color)
        return f"{white[0]}:{black[0]}" if len(white) == len(black) == 1 else UNDECIDED

    def terms(self, extra: str) -> str:
        return extra

    def promotion_letters(self, terms: str) -> str:
        designs = {design for army in _armies(terms) for design in army.designs}
        kinds = sorted((design.kind for design in designs), key=lambda kind: (-kind.value, kind.letter))
        return "".join(kind.letter for kind in kinds)

    def castling(self, right: str, extra: str) -> Castling:
        army = _armies(extra)[right.islower()]
        return self._castling(right, army.castling_files[right in "Qq"], army.letters[0])

    def check_coherent(self, diagram: Diagram) -> None:
        if diagram.extra == UNDECIDED:
            white, black = (_likeliest(diagram.pieces, color) for color in Color)
            color, tied = (Color.WHITE, white) if len(white) > 1 else (Color.BLACK, black)
            raise Ambiguous(
                f"{color.label}'s army could be {listing(tied, 'or')}. End the FEN with the armies field: "
                f"White's and Black's, such as {white[0]}:{black[0]}, after the move number."
            )
        super().check_coherent(diagram)

    def check_forces(self, diagram: Diagram) -> None:
        super().check_forces(diagram)
        armies = dict.fromkeys(diagram.extra.split(":"))
        for square, piece in diagram.pieces.items():
            if piece.letter in _ARMY_OF and _ARMY_OF[piece.letter] not in armies:
                raise Illegal(
                    f"The {diagram.name_on(square)} belongs to the {ARMIES[_ARMY_OF[piece.letter]].name}, "
                    f"and this game has only the {listing(ARMIES[army].name for army in armies)}."
                )
