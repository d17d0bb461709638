"""The armies. Another one is an entry in `ARMIES`, with letters that no army uses yet."""

import re
from typing import NamedTuple

from rules.board.movers import PieceSpec
from rules.errors import Unreadable, excerpt
from rules.games.chess import BISHOP, KNIGHT, QUEEN, ROOK
from rules.text import MAX_NAME, look_up, tidy
from rules.values import Color, PieceKind
from rules.variant import Variant

DEFAULT_PAIR = ("fide", "clobberers")
MIDDLE_RANKS = "pppppppp/8/8/8/8/PPPPPPPP"
_SEPARATOR = re.compile(r"[:,/]| vs?\.? | against ", re.IGNORECASE)


class Army(NamedTuple):
    id: str
    name: str
    character: str
    piece_specs: tuple[PieceSpec, ...]
    """From the corner inward; the last stands beside the King."""
    castling_files: tuple[str, str] = Variant.castling_files

    @property
    def letters(self) -> str:
        return "".join(spec.kind.letter for spec in self.piece_specs)

    @property
    def first_rank(self) -> str:
        return f"{self.letters}K{self.letters[-2::-1]}"


def army_piece(letter: str, names: str, value: float, betza: str, movement: str, art: str = "") -> PieceSpec:
    name, *aliases = names.split(", ")
    kind = PieceKind(letter, name, art or name.lower().replace(" ", "-"), value, aliases=tuple(aliases))
    return PieceSpec(kind, betza, movement)


# fmt: off
ARMIES = (
    Army("fide", "Fabulous FIDEs", "The orthodox pieces", (ROOK, KNIGHT, BISHOP, QUEEN)),
    Army("clobberers", "Colorbound Clobberers", "Strong on the diagonals and quick to develop", (
        army_piece("D", "Bede, BD", 5, "BD", "moves as a Bishop, or leaps two squares straight"),
        army_piece("W", "Waffle", 3, "WA", "moves one square straight, or leaps two diagonally"),
        army_piece("A", "FAD", 4, "FAD", "moves one square diagonally, or leaps two straight or diagonally"),
        army_piece("C", "Cardinal", 7.5, "BN", "moves as a Bishop or a Knight", art="bishop-knight"),
    ), castling_files=("hgf", "abc")),
    Army("nutty", "Nutty Knights", "Fierce going forward and slow to come back", (
        army_piece("G", "Charging Rook, Furlrurlbakking", 5, "fsRbK",
                   "moves as a Rook forward and sideways, and as a King backward"),
        army_piece("I", "Fibnif", 3, "FvN", "moves one square diagonally, or leaps two ranks and one file"),
        army_piece("H", "Charging Knight, Forfnibakking", 3.5, "fNsbK",
                   "leaps as a Knight forward, and moves as a King sideways and backward"),
        army_piece("O", "Colonel, Forfnifurlrurking", 9, "fsRfNFbW",
                   "moves as a King, as a Knight forward, or as a Rook forward and sideways"),
    )),
    Army("rookies", "Remarkable Rookies", "Strong along ranks and files", (
        army_piece("S", "Short Rook", 4, "R4", "moves as a Rook, at most four squares"),
        army_piece("M", "Woody Rook", 3, "WD", "moves one square straight, or leaps two"),
        army_piece("F", "Half-Duck", 4.5, "FDH",
                   "moves one square diagonally, or leaps two or three straight"),
        army_piece("E", "Chancellor", 8.5, "RN", "moves as a Rook or a Knight", art="rook-knight"),
    )),
)
# fmt: on


class Roster(dict[str, Army]):
    """The armies of a game, by id."""

    def start_fen(self, white: str, black: str) -> str:
        ranks = f"{self[black].first_rank.lower()}/{MIDDLE_RANKS}/{self[white].first_rank}"
        return f"{ranks} w KQkq - 0 1 {white}:{black}"

    def find(self, text: str) -> str:
        """The id of the army with that id or name."""
        named = {
            article + name: army.id
            for army in self.values()
            for whole in (army.id, army.name, *army.name.split())
            for name in (whole, whole.removesuffix("s"), whole.replace("Color", "Colour"))
            for article in ("", "the")
        }
        return look_up(text, named, "army", {army: army for army in self})

    def read_pair(self, text: str) -> str:
        """White's and Black's army as a FEN writes them: `fide:rookies`."""
        text = tidy(text, 2 * MAX_NAME, "a pair of armies")
        names = _SEPARATOR.split(text) if _SEPARATOR.search(text) else text.split()
        if len(names) != len(Color):
            raise Unreadable(
                f"Name White's army and then Black's, not “{excerpt(text)}”.", [":".join(DEFAULT_PAIR)]
            )
        return ":".join(map(self.find, names))
