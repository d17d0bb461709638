"""Scacchocast: orthodox chess with three conkers a side, which buy moves that never capture."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

from rules.betza import compile_betza
from rules.board.board import Board
from rules.board.encoding import FIRST_TOKEN, TOKEN, WHITE, extra_of, pack
from rules.board.movers import Mover, Path, PieceSpec
from rules.board.pattern import Pattern, TokenMove
from rules.diagram import Diagram
from rules.errors import Unreadable, excerpt
from rules.games.chess import ORTHODOX, ORTHODOX_START
from rules.grid import Grid
from rules.lazy import LazyTable
from rules.notation.pawns import PawnNotation
from rules.notation.piece_notation import BoardPly, PieceNotation, piece_on, whose_piece_on
from rules.notation.typed_move import TypedMove
from rules.one_move.variant import BoardVariant
from rules.text import counted, listing
from rules.values import Color, Piece, Square, Token

MARK = "ø"
ALL_CONKERS = "RNBrnb"
BITS = {conker: FIRST_TOKEN << number for number, conker in enumerate(ALL_CONKERS)}
HOMES = dict(zip(ALL_CONKERS, ("h1", "g1", "f1", "a8", "b8", "c8"), strict=True))
NAMES = {"R": "Rook's", "N": "Knight's", "B": "Bishop's"}

_MARKS = re.compile(r"(?<=[1-8])[(]?[oø∅0](?:[a-h]?[oø∅0])*", re.IGNORECASE)
_MARK = re.compile("[o∅0]")


class ConkerMove(NamedTuple):
    """The move that conkers buy for one kind of piece."""

    betza: str
    length: int
    """The exact number of squares that the move goes along a ray; 1 for a leap."""
    prices: tuple[str, ...]
    """The sets of conkers that can pay for it. The first is assumed if a record does not say."""
    movement: str


CONKER_MOVES = {
    "N": ConkerMove("DA", 1, ("N",), "for its conker leaps to the second square in any direction"),
    "B": ConkerMove("R2", 2, ("B",), "for its conker slides exactly two squares along a rank or file"),
    "R": ConkerMove("B2", 2, ("R",), "for its conker slides exactly two squares diagonally"),
    "K": ConkerMove("N", 1, ("RB", "NB", "RN"), "for two conkers leaps as a Knight"),
    "Q": ConkerMove(
        "L", 1, ("RNB",), "for all three conkers leaps three squares one way and one to the side"
    ),
}


def _conkers(rights: int, side: int) -> str:
    """The conkers that `side` has in `rights`, as FEN letters."""
    return "".join(
        [conker for conker, bit in BITS.items() if rights & bit and conker.isupper() == (side == WHITE)]
    )


def _name(conkers: str) -> str:
    if len(conkers) == len(NAMES):
        return "all three conkers"
    names = listing(NAMES[conker] for conker in conkers.upper())
    return f"the {names} conker{'s' if len(conkers) > 1 else ''}"


class ConkerPiece(Mover):
    """An orthodox piece that also has a conker move."""

    def __init__(self, spec: PieceSpec, piece: Piece, code: int, grid: Grid) -> None:
        super().__init__(spec, piece, code, grid)
        self.conker_move = CONKER_MOVES[piece.letter]
        own = [price if self.side == WHITE else price.lower() for price in self.conker_move.prices]
        self.prices = [sum(BITS[conker] for conker in price) for price in own]
        self.conker_rays = LazyTable(self._find_conker_rays)

    def pattern(self) -> Pattern:
        paths = compile_betza(self.conker_move.betza, self.forward)
        bought = tuple(TokenMove(path, price) for price in self.prices for path in paths)
        return super().pattern()._replace(token_moves=bought)

    def moves(self, board: Board, origin: int) -> list[int]:
        moves, cells = super().moves(board, origin), board.cells
        for price in self.prices:
            if board.rights & price == price:
                for target, ray in self.conker_rays[origin].items():
                    if not cells[target] and not cells[ray[0]]:
                        moves.append(pack(origin, target, TOKEN, price))
        return moves

    def _find_conker_rays(self, origin: int) -> dict[int, Path]:
        rays = self.rays(self.conker_move.betza, origin)
        return {ray[-1]: ray for ray in rays if len(ray) == self.conker_move.length}


class ConkerNotation(PieceNotation):
    defers_choice = True

    def tail(self, ply: BoardPly) -> str:
        if ply.kind != TOKEN:
            return ""
        kept = self._kept(ply)
        return f" {MARK}{HOMES[kept][0]}{MARK}" if kept else f" {MARK * len(self._spent(ply))}"

    def coordinate_tail(self, ply: BoardPly) -> str:
        kept = self._kept(ply)
        return f"({kept.upper()})" if kept else ""

    def detail(self, ply: BoardPly) -> str:
        if ply.kind != TOKEN:
            return ""
        kept = self._kept(ply)
        return f"keeps {_name(kept)}" if kept else f"spends {_name(self._spent(ply))}"

    def words(self, ply: BoardPly) -> str:
        if ply.kind != TOKEN:
            return super().words(ply)
        return f"{self.from_to(ply)} spends {_name(self._spent(ply))}"

    def accepts(self, ply: BoardPly, tail: str) -> bool:
        if not tail or ply.kind != TOKEN:
            return not tail
        marks, kept = MARK * len(self._spent(ply)), self._kept(ply).lower()
        spellings = (marks, self.tail(ply).strip(), "conker", "conkers")
        names_kept = kept and re.fullmatch(f"(?:{marks})?(?:keep(?:s|ing)?)?{kept}", tail)
        return tail in spellings or bool(names_kept)

    def question(self, ply: BoardPly, typed: TypedMove) -> str | None:
        if ply.kind != TOKEN or typed.tail:
            return None
        return f"That is a conker move: it spends {_name(self._spent(ply))}. Play it?"

    def ambiguity(self, plies: Sequence[BoardPly]) -> str:
        choices = [f"{self.tail(ply).strip()} keeps the {NAMES[self._kept(ply).upper()]}" for ply in plies]
        return f"the King's leap spends two conkers, so say which you keep: {listing(choices)}"

    def why_wrong_tail(self, ply: BoardPly, tail: str) -> str:
        if MARK not in tail and not self._kept(ply):
            return super().why_wrong_tail(ply, tail)
        if ply.kind != TOKEN:
            return (
                f"that is an ordinary move of the {piece_on(ply.board, ply.origin)}, so it spends no conker"
            )
        if self._kept(ply):
            own = _conkers(ply.board.rights, ply.board.turn)
            files = listing((f"{MARK}{HOMES[conker][0]}{MARK}" for conker in own), "or")
            return (
                f"the King's leap spends two conkers, and is marked by the file of the one you keep: {files}"
            )
        spent = self._spent(ply)
        return f"that move spends {_name(spent)}, so it is marked {MARK * len(spent)}"

    def obstacle(self, board: Board, origin: int, typed: TypedMove) -> str | None:
        mover = board.movers[board.cells[origin]]
        assert isinstance(mover, ConkerPiece)
        target = mover.grid.number(typed.squares[-1])
        ray = mover.conker_rays[origin].get(target)
        if ray is None:
            return super().obstacle(board, origin, typed)
        if not any(board.rights & price == price for price in mover.prices):
            return self._cannot_pay(board, origin, mover)
        if board.cells[target]:
            taken = whose_piece_on(board, target)
            return f"a conker move never captures, so it needs an empty square, and {taken} is there"
        return self.blocked(board, origin, ray[:1]) if board.cells[ray[0]] else None

    @staticmethod
    def _cannot_pay(board: Board, origin: int, mover: ConkerPiece) -> str:
        price, held = mover.conker_move.prices[0], _conkers(board.rights, board.turn)
        if len(price) == 1:
            return f"you have spent {_name(price)}, which the {piece_on(board, origin)} needs for that move"
        left = f"only {_name(held)}" if held else "none"
        return f"the {mover.kind.name}'s leap costs {counted(len(price), 'conker')}, and you have {left} left"

    @staticmethod
    def _spent(ply: BoardPly) -> str:
        return _conkers(extra_of(ply.move), ply.board.turn)

    @staticmethod
    def _kept(ply: BoardPly) -> str:
        """The conker that is kept when a King leaps with all three in hand; otherwise ""."""
        if ply.kind != TOKEN or ply.mover.kind.letter != "K":
            return ""
        return _conkers(ply.board.rights & ~extra_of(ply.move), ply.board.turn)


class ConkerlessPawnNotation(PawnNotation):
    def why_wrong_tail(self, ply: BoardPly, tail: str) -> str:
        return "a Pawn has no conker move" if MARK in tail else super().why_wrong_tail(ply, tail)


def _with_conker_move(spec: PieceSpec) -> PieceSpec:
    conker_move = CONKER_MOVES.get(spec.kind.letter)
    if conker_move is None:
        return spec
    return replace(spec, movement=f"{spec.movement}, or {conker_move.movement}", mover=ConkerPiece)


class Scacchocast(BoardVariant):
    id = "scacchocast"
    name = "Scacchocast"
    author = "Simon Edward Jepps"
    summary = "Orthodox chess with three conkers a side, each of which buys one surprising move."
    how_to_move = (
        "Write moves as in chess: e4, Nf3, O-O. Add one ø (or o) for each conker that you spend: "
        "Nb3 ø, Kc4 øø, Qc4 øøø."
    )
    guide_module = "rules.games.scacchocast.guide"
    start_fen = f"{ORTHODOX_START} {ALL_CONKERS}"
    piece_specs = tuple(map(_with_conker_move, ORTHODOX))
    special_notations = MappingProxyType(
        {**dict.fromkeys(CONKER_MOVES, ConkerNotation()), "P": ConkerlessPawnNotation()}
    )
    token_name = "conker"

    def respell(self, text: str) -> str:
        return _MARKS.sub(lambda marks: _MARK.sub(MARK, marks[0].lower()), text)

    def read_extra(self, field: str | None, pieces: Mapping[Square, Piece]) -> str:
        if field is None:
            return ALL_CONKERS
        if field != "-" and field.strip(ALL_CONKERS):
            raise Unreadable(
                f"The conkers in a FEN are letters of {ALL_CONKERS}, or -, not “{excerpt(field)}”."
            )
        return "".join(conker for conker in ALL_CONKERS if conker in field) or "-"

    def write_extra(self, board: Board, earlier: str) -> str:
        return "".join([conker for conker, bit in BITS.items() if board.rights & bit]) or "-"

    def token_rights(self, extra: str) -> int:
        return sum(bit for conker, bit in BITS.items() if conker in extra)

    def tokens(self, diagram: Diagram) -> tuple[Token, ...]:
        tokens = []
        for conker, home in HOMES.items():
            color = Color.WHITE if conker.isupper() else Color.BLACK
            tokens.append(Token(color, self.square(home), NAMES[conker.upper()], conker in diagram.extra))
        return tuple(tokens)
