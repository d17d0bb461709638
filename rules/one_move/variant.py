"""A game whose turn is one move, declared as a list of pieces."""

from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType

from rules.board.board import Board
from rules.board.encoding import ADVANCE, BOTH, RETREAT, ROYAL, SHOT, SIDES, TOKEN, TURN
from rules.board.movers import Design, Pawn
from rules.board.rulebook import PieceSet, Rulebook
from rules.diagram import Diagram
from rules.lazy import LazyTable, lazy
from rules.notation.pawns import PawnScribe
from rules.notation.piece_notation import Ply, Scribe, corners, unpack
from rules.one_move.position import BoardPosition
from rules.position import Position
from rules.validation import absent_castler
from rules.values import Check, Color, Reach, ReachKind, Square
from rules.variant import Variant

_REACH_KINDS = {RETREAT: ReachKind.RETREAT, TOKEN: ReachKind.TOKEN}


class BoardVariant(Variant):
    designs: tuple[Design, ...]
    special_scribes: Mapping[str, Scribe] = MappingProxyType({})
    """By letter, for the pieces that have notation of their own."""
    promotions = "QRBN"
    minors = "BN"
    """The pieces of which one cannot mate."""

    def __init__(self) -> None:
        self.kinds = MappingProxyType({design.kind.letter: design.kind for design in self.designs})
        self.pawn_letters = "".join(design.kind.letter for design in self.designs if design.mover.pawn)
        usual = {letter: PawnScribe() if letter in self.pawn_letters else Scribe() for letter in self.kinds}
        self.scribes: Mapping[str, Scribe] = {**usual, **self.special_scribes}
        self._rulebooks = LazyTable(self._compile)

    # What a game may change

    def respell(self, text: str) -> str:
        """A typed move, without spaces, with the game's own other spellings made standard."""
        return text

    def terms(self, extra: str) -> str:
        """The part of a FEN's seventh field on which castling and promotion depend."""
        return ""

    def promotion_letters(self, terms: str) -> str:
        return self.promotions

    def token_rights(self, extra: str) -> int:
        """The bits of `Board.rights` for the tokens that a FEN's seventh field lists."""
        return 0

    def write_extra(self, board: Board, earlier: str) -> str:
        """A FEN's seventh field, given what it was before the last move."""
        return earlier

    # What every game must give

    def build_position(self, diagram: Diagram) -> BoardPosition:
        position = BoardPosition(self, self._load(diagram), diagram.move_number, diagram.extra)
        position.diagram = diagram
        return position

    def idle_side_in_check(self, position: Position) -> bool:
        assert isinstance(position, BoardPosition)
        return position.board().exposed()

    def checks(self, diagram: Diagram) -> tuple[Check, ...]:
        board, grid = self._load(diagram), self.grid
        kings = [square for square, code in enumerate(board.cells) if code & ROYAL]
        return tuple(
            Check(grid.squares[king], grid.squares[origin], corners(grid, origin, path, king))
            for king in kings
            for origin, path in board.attackers(king, board.cells[king] & BOTH ^ BOTH).items()
        )

    def reach(self, diagram: Diagram, square: Square) -> tuple[Reach, ...]:
        color = diagram.pieces[square].color
        if color is not diagram.turn:
            diagram = replace(diagram, turn=color, en_passant=())
        judged = len(diagram.kings(color)) == 1
        board = self._load(diagram if judged else replace(diagram, castling=""))
        plies = [unpack(board, move) for move in board.moves_from(self.grid.number(square))]
        return tuple(
            dict.fromkeys(
                reach
                for ply in plies
                if not any(board.cells[victim] & ROYAL for victim in ply.victims)
                and (not judged or board.is_safe(ply.move))
                for reach in self._reached(ply)
            )
        )

    def passing_pawn(self, diagram: Diagram, square: Square) -> Square | None:
        color = diagram.turn.other
        forward, home = (1, 1) if color is Color.WHITE else (-1, self.ranks - 2)
        beyond = (Square(square.file, square.rank + forward * step) for step in range(self.ranks))
        stand = next((at for at in beyond if at in diagram.pieces), square)
        if stand == square or (square.rank - home) * forward < 1:
            return None
        pawn = self._pieces.movers[self._pieces.codes[diagram.pieces[stand]]]
        passed = isinstance(pawn, Pawn) and (stand.rank - home) * forward <= pawn.longest_step
        return stand if passed and pawn.piece.color is color else None

    @lazy
    def _pieces(self) -> PieceSet:
        return PieceSet(self.grid, self.designs, self.facing_letters)

    def _compile(self, terms: str) -> Rulebook:
        castlings = [self.castling(right, terms) for right in self.castling_rights]
        return Rulebook(self._pieces, castlings, self.promotion_letters(terms), self.minors)

    def _load(self, diagram: Diagram) -> Board:
        """Any diagram as a board, less the castling rights and en passant squares that lack pieces."""
        rulebook, number = self._rulebooks[self.terms(diagram.extra)], self.grid.number
        rights = self.token_rights(diagram.extra)
        for bit, castle in rulebook.castles.items():
            if castle.right in diagram.castling and not absent_castler(diagram, castle.right):
                rights |= bit
        pawns = {square: self.passing_pawn(diagram, square) for square in diagram.en_passant}
        passed = {number(square): number(pawn) for square, pawn in pawns.items() if pawn}
        board = Board(rulebook, SIDES[diagram.turn], rights, passed, diagram.halfmove_clock)
        for square, piece in diagram.pieces.items():
            board.put(number(square), self._pieces.codes[piece])
        return board

    def _reached(self, ply: Ply) -> list[Reach]:
        squares = self.grid.squares
        if ply.kind == TURN:
            return []
        if ply.kind == SHOT:
            landing = [] if ply.origin == ply.target else [Reach(squares[ply.target], ReachKind.MOVE)]
            return [*landing, Reach(squares[ply.victims[0]], ReachKind.SHOT)]
        if ply.kind == ADVANCE:
            swept = [Reach(squares[victim], ReachKind.CAPTURE) for victim in ply.victims]
            return (
                swept if ply.target in ply.victims else [*swept, Reach(squares[ply.target], ReachKind.MOVE)]
            )
        plain = ReachKind.CAPTURE if ply.victims else ReachKind.MOVE
        return [Reach(squares[ply.target], _REACH_KINDS.get(ply.kind, plain))]
