"""Super Chess: the Cyclops, the Archer and the Deacon, on ten files and ranks."""

import re
from dataclasses import replace
from types import MappingProxyType

from rules.errors import Unreadable, excerpt
from rules.games.chess import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK
from rules.games.super_chess.archer import ARCHER, ArcherNotation
from rules.games.super_chess.cyclops import CYCLOPS, CyclopsNotation, abbreviate_compass
from rules.games.super_chess.deacon import DEACON, DeaconNotation
from rules.games.super_chess.setup import DEACON_RANKS, DEFAULT_ANSWERS, SuperDialogue, arrange
from rules.one_move.variant import BoardVariant
from rules.setup import DEFAULT
from rules.text import plain
from rules.values import Color

LONG_BISHOP = replace(BISHOP, kind=replace(BISHOP.kind, value=3.5))
_TURN_IN_WORDS = re.compile(
    r"(?:cyclops-?|(?:c|cyclops)?(?:(?:turns?|faces?)(?:cyclops)?-?){1,2})([nesw]{1,2})", re.IGNORECASE
)
_PRINTED_CYCLOPS = re.compile(r"(?i)\bC(?:d\d+)? ?\( ?([NSEW]{1,2}) ?\)")
_PRINTED_DEACON = re.compile(r"(?i)\bD([a-j])(\d+)\b")


class SuperChess(BoardVariant):
    id = "super"
    name = "Super Chess"
    author = "Ed Ginsberg, 1976"
    summary = "10×10, with a Cyclops that tramples, an Archer that shoots and two leaping Deacons."
    how_to_move = (
        "Write moves as e4, Nc3 or Df4. The Archer shoots with Axf7. A Cyclops move ends with its new "
        "facing, Cg4(N), and C(N) turns it on the spot."
    )
    guide_module = "rules.games.super_chess.guide"
    start_fen = arrange(DEFAULT_ANSWERS)
    files = ranks = 10
    piece_specs = (KING, QUEEN, ROOK, LONG_BISHOP, KNIGHT, PAWN, CYCLOPS, ARCHER, DEACON)
    special_notations = MappingProxyType(
        {"C": CyclopsNotation(), "A": ArcherNotation(), "D": DeaconNotation()}
    )
    facing_letters = "C"
    promotions = "QRBNAC"
    minors = "BNA"
    castling_files = ("acd", "jhg")
    dialogue = SuperDialogue()

    def respell(self, text: str) -> str:
        """The move with its facing as letters, and "turn north" as `C(N)`."""
        text = abbreviate_compass(text)
        turn = _TURN_IN_WORDS.fullmatch(text)
        return f"C({turn[1]})" if turn else text

    def is_printed_setup(self, text: str) -> bool:
        rest = _PRINTED_DEACON.sub("", _PRINTED_CYCLOPS.sub("", plain(text)))
        return rest != text and not rest.replace("and", "").strip(" ,;.&")

    def printed_answers(self, white: str, black: str) -> list[str]:
        facings, files = [], []
        for color, text in zip(Color, map(plain, (white, black)), strict=True):
            deacons, home = _PRINTED_DEACON.findall(text), DEACON_RANKS[color]
            if any(rank != home for _, rank in deacons):
                raise Unreadable(f"{color.label}'s Deacons start on rank {home}, unlike “{excerpt(text)}”.")
            facings.append(" ".join(_PRINTED_CYCLOPS.findall(text)) or DEFAULT)
            files.append(" ".join(file for file, _ in deacons) or DEFAULT)
        return facings + files
