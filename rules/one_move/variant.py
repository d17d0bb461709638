"""A game whose turn is one move, declared as a list of pieces."""

from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType

from rules.board.board import Board
from rules.board.encoding import ADVANCE, BOTH, RETREAT, ROYAL, SHOT, SIDES, TOKEN, TURN
from rules.board.movers import Pawn, PieceSpec
from rules.board.pattern import GamePatterns
from rules.board.rulebook import PieceSet, Rulebook
from rules.diagram import Diagram
from rules.lazy import LazyTable, lazy
from rules.notation.pawns import PawnNotation
from rules.notation.piece_notation import BoardPly, PieceNotation, corners, unpack
from rules.one_move.position import BoardPosition
from rules.position import Position
from rules.validation import missing_castling_piece
from rules.values import Check, Color, Reach, ReachKind, Square
from rules.variant import Variant

_REACH_KINDS = {RETREAT: ReachKind.RETREAT, TOKEN: ReachKind.TOKEN}


class BoardVariant(Variant):
    piece_specs: tuple[PieceSpec, ...]
    special_notations: Mapping[str, PieceNotation] = MappingProxyType({})
    """By letter, for the pieces that have notation of their own."""
    promotions = "QRBN"
    minors = "BN"
    """The letters of the pieces that cannot mate alone."""

    def __init__(self) -> None:
        self.kinds = MappingProxyType({spec.kind.letter: spec.kind for spec in self.piece_specs})
        self.pawn_letters = "".join(spec.kind.letter for spec in self.piece_specs if spec.mover.pawn)
        usual = {s.kind.letter: PawnNotation() if s.mover.pawn else PieceNotation() for s in self.piece_specs}
        self.notations: Mapping[str, PieceNotation] = {**usual, **self.special_notations}
        self._rulebooks = LazyTable(self._compile)

    # What a game may change

    def respell(self, text: str) -> str:
        """A typed move, without spaces, with the game's own other spellings made standard."""
        return text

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
        legal_only = len(diagram.kings(color)) == 1
        board = self._load(diagram if legal_only else replace(diagram, castling=""))
        reached = []
        for move in board.moves_from(self.grid.number(square)):
            takes_king = any(board.cells[victim] & ROYAL for victim in board.victims(move))
            if not takes_king and (not legal_only or board.is_safe(move)):
                reached += self._reached(unpack(board, move))
        return tuple(dict.fromkeys(reached))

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

    def patterns(self, terms: str) -> GamePatterns:
        patterns = {code: self._pieces.movers[code].pattern() for code in self._pieces.codes.values()}
        castlings = tuple(self.castling(right, terms) for right in self.castling_rights)
        return GamePatterns(self.grid, patterns, self.promotion_letters(terms), self.minors, castlings)

    @lazy
    def _pieces(self) -> PieceSet:
        return PieceSet(self.grid, self.piece_specs, self.facing_letters)

    def _compile(self, terms: str) -> Rulebook:
        castlings = [self.castling(right, terms) for right in self.castling_rights]
        return Rulebook(self._pieces, castlings, self.promotion_letters(terms), self.minors)

    def _load(self, diagram: Diagram) -> Board:
        """Any diagram as a board, without castling rights and en passant squares that lack their pieces."""
        rulebook, number = self._rulebooks[self.terms(diagram.extra)], self.grid.number
        rights = self.token_rights(diagram.extra)
        for bit, castle in rulebook.castles.items():
            if castle.right in diagram.castling and not missing_castling_piece(diagram, castle.right):
                rights |= bit
        pawns = {square: self.passing_pawn(diagram, square) for square in diagram.en_passant}
        passed = {number(square): number(pawn) for square, pawn in pawns.items() if pawn}
        board = Board(rulebook, SIDES[diagram.turn], rights, passed, diagram.halfmove_clock)
        for square, piece in diagram.pieces.items():
            board.put(number(square), self._pieces.codes[piece])
        return board

    def _reached(self, ply: BoardPly) -> list[Reach]:
        squares = self.grid.squares
        if ply.kind == TURN:
            return []
        if ply.kind == SHOT:
            landing = [] if ply.origin == ply.target else [Reach(squares[ply.target], ReachKind.MOVE)]
            return [*landing, Reach(squares[ply.victims[0]], ReachKind.SHOT)]
        if ply.kind == ADVANCE:
            landing = [] if ply.target in ply.victims else [Reach(squares[ply.target], ReachKind.MOVE)]
            return [*(Reach(squares[victim], ReachKind.CAPTURE) for victim in ply.victims), *landing]
        plain = ReachKind.CAPTURE if ply.victims else ReachKind.MOVE
        return [Reach(squares[ply.target], _REACH_KINDS.get(ply.kind, plain))]
