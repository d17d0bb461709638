"""Europan Chess: bent sliders, long leapers and an Archer that moves and then shoots, on 14×14."""

from collections.abc import Sequence
from dataclasses import replace
from types import MappingProxyType

from rules.board.board import Board
from rules.board.encoding import EXTRA_SHIFT, SHOT
from rules.board.movers import Lines, Mover, Pawn, PieceSpec
from rules.board.pattern import Pattern
from rules.games.chess import BISHOP, KING, PAWN, QUEEN, ROOK
from rules.notation.piece_notation import BoardPly, PieceNotation, Route, piece_on, whose_piece_on
from rules.notation.typed_move import TypedMove
from rules.one_move.variant import BoardVariant
from rules.values import PieceKind, Square


class FastPawn(Pawn):
    longest_step = 5


class EuropanArcher(Mover):
    """Leaps to an empty square, and from there may shoot a further leap away."""

    tricky = True

    def pattern(self) -> Pattern:
        return super().pattern()._replace(shoots_after_leap=True)

    def moves(self, board: Board, origin: int) -> list[int]:
        cells, enemy = board.cells, self.enemy
        moves = []
        for landing, move in self.routes[origin].leaps:
            if not cells[landing]:
                moves.append(move)
                for victim, _ in self.routes[landing].leaps:
                    if cells[victim] & enemy:
                        moves.append(move | SHOT | victim << EXTRA_SHIFT)
        return moves

    def find_lines(self, origin: int) -> Lines:
        lines: Lines = {}
        for landing in self.leaps(origin):
            path = (landing,)
            for victim in self.leaps(landing):
                if victim != origin:
                    lines[victim] = (*lines.get(victim, ()), path)
        return lines

    def leaps(self, origin: int) -> list[int]:
        return [target for target, _ in self.routes[origin].leaps]


class EuropanArcherNotation(PieceNotation):
    shoots = long_routes = True

    def route(self, ply: BoardPly) -> Route:
        return (("", ply.target), *(("*", victim) for victim in ply.victims))

    def coordinate_tail(self, ply: BoardPly) -> str:
        return f"*{ply.name(ply.victims[0])}" if ply.victims else ""

    def words(self, ply: BoardPly) -> str:
        return f"{self.from_to(ply)} {self.detail(ply)}".rstrip()

    def via(self, ply: BoardPly) -> tuple[Square, ...]:
        return ()

    def question(self, ply: BoardPly, typed: TypedMove) -> str | None:
        if ply.victims and typed.marks == ("",):
            return (
                f"An Archer never captures by landing. Leap to {ply.name(ply.target)} and shoot from there?"
            )
        return None

    def ambiguity(self, plies: Sequence[BoardPly]) -> str:
        ply = plies[0]
        archer, victim = piece_on(ply.board, ply.origin), ply.name(ply.victims[0])
        return f"the {archer} can shoot {victim} from more than one square: say where it lands"

    def obstacle(self, board: Board, origin: int, typed: TypedMove) -> str | None:
        archer = board.movers[board.cells[origin]]
        assert isinstance(archer, EuropanArcher)
        subject, names = f"the {piece_on(board, origin)}", archer.grid.names
        first, last = archer.grid.number(typed.squares[0]), archer.grid.number(typed.squares[-1])
        if first in archer.leaps(origin) and board.cells[first]:
            return f"{subject} leaps only to an empty square, and {whose_piece_on(board, first)} is there"
        if first != last:
            if first not in archer.leaps(origin):
                fellows = [at for at in archer.leaps(first) if board.cells[at] == archer.code]
                return None if fellows else f"{subject} cannot leap to {names[first]}"
            if last not in archer.leaps(first):
                return (
                    f"from {names[first]} the Archer cannot shoot {names[last]}: a shot is one more leap away"
                )
        elif not typed.marks[-1] or last not in archer.lines[origin]:
            return None
        if not board.cells[last] & archer.enemy:
            return f"there is no enemy piece on {names[last]} to shoot"
        return f"{subject} has no empty square to leap to from which it could shoot {names[last]}"


GRIFFIN = PieceSpec(
    PieceKind("G", "Griffin", "griffin", 7, aliases=("Gryphon", "Griffon")),
    "t[FR]",
    "steps one square diagonally and may go on outward as a Rook",
)
SUPERCOMPUTER = PieceSpec(
    PieceKind("J", "Supercomputer", "supercomputer", 4.75, aliases=("Computer",)),
    "HAL",
    "leaps three squares straight, two diagonally, or three one way and one to the side",
)
ARCHER = PieceSpec(
    PieceKind("C", "Archer", "archer", 3.25),
    "NL",
    "leaps two or three squares one way and one to the side, and may then shoot as far again",
    EuropanArcher,
)
CROOKED_BISHOP = PieceSpec(
    PieceKind("Z", "Crooked Bishop", "crooked-bishop", 4.75, aliases=("Crooked",)),
    "zB",
    "zigzags diagonally, turning left and right by turns",
)
HIPPOGRIFF = PieceSpec(
    PieceKind("H", "Hippogriff", "hippogriff", 12.5), "Rt[FR]", "moves as a Rook or a Griffin"
)


class EuropanChess(BoardVariant):
    id = "europan"
    name = "Europan Chess"
    author = "Mark Hedden, 1999"
    summary = "14×14, with Griffins, Supercomputers, Crooked Bishops and Archers that leap and shoot."
    how_to_move = (
        "Write moves as e7, Jd4 or Gc5; a Pawn's first move may go five squares. "
        "The Archer leaps with Ce4, or leaps and shoots with Ce4*f7."
    )
    guide_module = "rules.games.europan.guide"
    start_fen = (
        "rgjczbqkbzcjgr/pppppppppppppp/14/14/14/14/14/14/14/14/14/14/"
        "PPPPPPPPPPPPPP/RGJCZBQKBZCJGR w KQkq - 0 1"
    )
    files = ranks = 14
    piece_specs = (
        *(KING, QUEEN, ROOK, BISHOP, replace(PAWN, mover=FastPawn)),
        *(GRIFFIN, SUPERCOMPUTER, ARCHER, CROOKED_BISHOP, HIPPOGRIFF),
    )
    special_notations = MappingProxyType({"C": EuropanArcherNotation()})
    promotions = "HQRBGJCZ"
    minors = "B"
    king_file = "h"
    castling_files = ("nml", "abc")
