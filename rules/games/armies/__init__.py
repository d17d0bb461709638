"""Chess with Different Armies: each side brings its own seven pieces."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from rules.diagram import Diagram
from rules.errors import Ambiguous, Illegal
from rules.games.armies.draft import OPTION, ArmyDraft
from rules.games.armies.roster import ARMIES, DEFAULT_PAIR, Army, Roster
from rules.games.chess import KING, PAWN
from rules.one_move.variant import BoardVariant
from rules.position import Position
from rules.text import listing
from rules.values import Castling, Color, Piece, Square
from rules.variant import VariantOption, make_castling

UNDECIDED = ""
"""The seventh field of a diagram whose pieces do not settle the armies. It can be drawn, but not played."""

_PAIRING_TAG = re.compile(r"cwda-([a-z]+)(?:-([a-z]+))?")


class DifferentArmies(BoardVariant):
    id = "armies"
    name = "Chess with Different Armies"
    aliases = ("cwda", "different armies")
    author = "Ralph Betza"
    summary = "8×8, and each side picks one of four armies that move differently but are equally strong."
    how_to_move = "Write moves as in chess, with a piece's letter or name: e4, Nf3, Wd6, waffle d6, O-O."
    guide_module = "rules.games.armies.guide"
    options = (VariantOption(OPTION, "Different Armies: White's and Black's, such as fide:rookies"),)
    chooses_setup = True

    def __init__(self, armies: Iterable[Army] = ARMIES) -> None:
        roster = self._roster = Roster({army.id: army for army in armies})
        self._army_of = {letter: army.id for army in roster.values() for letter in army.letters}
        self.start_fen = roster.start_fen(*DEFAULT_PAIR)
        self.piece_specs = (KING, PAWN, *(spec for army in roster.values() for spec in army.piece_specs))
        self.piece_groups = {army.name: army.letters for army in roster.values()}
        self.dialogue = ArmyDraft(roster)
        super().__init__()

    def read_options(self, options: Mapping[str, str], strict: bool) -> Mapping[str, str]:
        if OPTION not in options:
            return {}
        pair = self._roster.read_pair(options[OPTION])
        white, black = self._armies(pair)
        if strict and white is black:
            raise Illegal("In a tournament the two armies must differ.", [":".join(DEFAULT_PAIR)])
        return {OPTION: pair}

    def option_words(self, name: str, value: str) -> str:
        white, black = self._armies(value)
        return f"White has the {white.name}, Black the {black.name}"

    def options_in_tag(self, tag: str) -> Mapping[str, str] | None:
        """Fairy-Stockfish names the pairings of pychess.org like `cwda-clobberers-knights`."""
        named = _PAIRING_TAG.fullmatch(tag)
        return {OPTION: f"{named[1]}:{named[2] or named[1]}".replace("knights", "nutty")} if named else None

    def start_from_choices(self, white: str, black: str) -> Position | None:
        return self.setup({OPTION: f"{white}:{black}"}).position

    def read_extra(self, field: str | None, pieces: Mapping[Square, Piece]) -> str:
        if field is not None:
            return self._roster.read_pair(field)
        white, black = (self._likeliest(pieces, color) for color in Color)
        return f"{white[0]}:{black[0]}" if len(white) == len(black) == 1 else UNDECIDED

    def terms(self, extra: str) -> str:
        return extra

    def promotion_letters(self, terms: str) -> str:
        piece_specs = {spec for army in self._armies(terms) for spec in army.piece_specs}
        kinds = sorted((spec.kind for spec in piece_specs), key=lambda kind: (-kind.value, kind.letter))
        return "".join(kind.letter for kind in kinds)

    def castling(self, right: str, extra: str) -> Castling:
        army = self._armies(extra)[right.islower()]
        return make_castling(self, right, army.castling_files[right in "Qq"], army.letters[0])

    def validate(self, diagram: Diagram) -> None:
        if diagram.extra == UNDECIDED:
            white, black = (self._likeliest(diagram.pieces, color) for color in Color)
            color, tied = (Color.WHITE, white) if len(white) > 1 else (Color.BLACK, black)
            raise Ambiguous(
                f"{color.label}'s army could be {listing(tied, 'or')}. End the FEN with the armies field: "
                f"White's and Black's, such as {white[0]}:{black[0]}, after the move number."
            )
        super().validate(diagram)
        armies = dict.fromkeys(diagram.extra.split(":"))
        for square, piece in diagram.pieces.items():
            if (owner := self._army_of.get(piece.letter)) and owner not in armies:
                raise Illegal(
                    f"The {diagram.name_on(square)} belongs to the {self._roster[owner].name}, "
                    f"and this game has only the {listing(self._roster[army].name for army in armies)}."
                )

    def _armies(self, extra: str) -> list[Army]:
        return [self._roster[army] for army in (extra.split(":") if extra else DEFAULT_PAIR)]

    def _likeliest(self, pieces: Mapping[Square, Piece], color: Color) -> list[str]:
        """The armies to which most of that side's pieces belong."""
        counts = Counter(self._army_of.get(piece.letter) for piece in pieces.values() if piece.color is color)
        most = max(counts[army] for army in self._roster)
        return [army for army in self._roster if counts[army] == most] if most else ["fide"]
