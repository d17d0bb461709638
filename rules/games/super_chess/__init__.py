"""Super Chess: the Cyclops, the Archer and the Deacon, on ten files and ranks."""

from dataclasses import replace
from types import MappingProxyType

from rules.games.chess import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK
from rules.games.super_chess.archer import ARCHER, ArcherScribe
from rules.games.super_chess.cyclops import CYCLOPS, CyclopsScribe, respell_facings
from rules.games.super_chess.deacon import DEACON, DeaconScribe
from rules.games.super_chess.setup import DEFAULT_ANSWERS, SuperDialogue, arrange
from rules.one_move.variant import BoardVariant

LONG_BISHOP = replace(BISHOP, kind=replace(BISHOP.kind, value=3.5))


class SuperChess(BoardVariant):
    id = "super"
    name = "Super Chess"
    author = "Ed Ginsberg, 1976"
    summary = "10×10, with a Cyclops that tramples, an Archer that shoots and two leaping Deacons."
    how_to_move = (
        "Write moves as e4, Nc3 or Df4. The Archer shoots with Axf7. A Cyclops move ends with its new "
        "facing, Cg4(N), and C(N) turns it on the spot."
    )
    start_fen = arrange(DEFAULT_ANSWERS)
    files = ranks = 10
    designs = (KING, QUEEN, ROOK, LONG_BISHOP, KNIGHT, PAWN, CYCLOPS, ARCHER, DEACON)
    special_scribes = MappingProxyType({"C": CyclopsScribe(), "A": ArcherScribe(), "D": DeaconScribe()})
    facing_letters = "C"
    promotions = "QRBNAC"
    minors = "BNA"
    castling_files = ("acd", "jhg")
    dialogue = SuperDialogue()

    def respell(self, text: str) -> str:
        return respell_facings(text)
