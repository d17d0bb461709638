"""The one move that pychess.org plays differently.

Its engine has one long-castling file for both sides. So against the Clobberers every army castles as they
do, with the King on the b-file. A record from there is followed as it was played.
"""

from collections.abc import Mapping
from dataclasses import replace

from rules import ActionKind, Move, Square

_C_FILE = 2


def is_from_pychess(tags: Mapping[str, str]) -> bool:
    return "pychess" in f"{tags.get('Site', '')} {tags.get('Event', '')}".lower()


def as_played_there(move: Move) -> Move:
    castles_to_c = move.actions[0].kind is ActionKind.CASTLE and move.target.file == _C_FILE
    return _FarCastling(move) if castles_to_c and "clobberers" in move.after.diagram.extra else move


class _FarCastling(Move):
    """An orthodox O-O-O, with both pieces one square nearer the corner."""

    def __init__(self, orthodox: Move) -> None:
        moved = {a.target: Square(a.target.file - 1, a.target.rank) for a in orthodox.actions}
        diagram = orthodox.after.diagram
        pieces = {moved.get(square, square): piece for square, piece in diagram.pieces.items()}
        self.after = diagram.variant.position(replace(diagram, pieces=pieces).fen)
        self.actions = tuple(replace(action, target=moved[action.target]) for action in orthodox.actions)
        self.origin, self.target = orthodox.origin, moved[orthodox.target]
        self.coordinates = self.origin.name + self.target.name
        self.san = "O-O-O" + self.after.check_sign()
        self.words = f"King castles to {self.target.name}"
        self.detail = ""
