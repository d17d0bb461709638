"""How a piece's moves are written, read and refused. A game subclasses `PieceNotation` for unusual pieces.

Reasons for refusal are clauses in lower case, so that they can be joined into a sentence.
"""

from collections.abc import Sequence
from typing import NamedTuple

from rules.board.board import Board
from rules.board.encoding import (
    BECOMES_SHIFT,
    BYTE,
    CASTLE,
    KIND_MASK,
    RETREAT,
    SHOT,
    TARGET_SHIFT,
    TOKEN,
    TURN,
    extra_of,
)
from rules.board.movers import Mover, Path
from rules.grid import Grid
from rules.notation.typed_move import TypedMove
from rules.text import listing, with_article
from rules.values import Action, ActionKind, Square

Route = tuple[tuple[str, int], ...]
"""The squares that algebraic notation names, each with the mark before it: `x`, `*`, `-` or nothing."""

_ACTION_KINDS = {
    CASTLE: ActionKind.CASTLE,
    RETREAT: ActionKind.RETREAT,
    TOKEN: ActionKind.TOKEN,
    TURN: ActionKind.TURN,
}


class BoardPly(NamedTuple):
    """A move with its fields unpacked. `board` is as it stands before the move, and is never changed."""

    board: Board
    move: int
    kind: int
    origin: int
    target: int
    mover: Mover
    becomes: Mover
    """The piece after the move, which differs from `mover` if it promotes or turns."""
    victims: tuple[int, ...]

    def name(self, square: int) -> str:
        return self.mover.grid.names[square]


def unpack(board: Board, move: int) -> BoardPly:
    origin, target = move & BYTE, move >> TARGET_SHIFT & BYTE
    code = board.cells[origin]
    mover, becomes = board.movers[code], board.movers[move >> BECOMES_SHIFT & BYTE or code]
    return BoardPly(board, move, move & KIND_MASK, origin, target, mover, becomes, board.victims(move))


def piece_on(board: Board, square: int) -> str:
    """Such as "Archer on e6"."""
    return f"{board.movers[board.cells[square]].kind.name} on {board.rulebook.grid.names[square]}"


def whose_piece_on(board: Board, square: int) -> str:
    """Such as "your Pawn on e2" or "the Pawn on e7", to the player whose move it is."""
    return f"{'your' if board.cells[square] & board.turn else 'the'} {piece_on(board, square)}"


def corners(grid: Grid, origin: int, path: Path, target: int) -> tuple[Square, ...]:
    """The squares at which a path bends."""
    points = [grid.squares[square] for square in (origin, *path, target)]
    return tuple(
        at
        for before, at, after in zip(points, points[1:], points[2:], strict=False)
        if (at.file - before.file, at.rank - before.rank) != (after.file - at.file, after.rank - at.rank)
    )


class PieceNotation:
    """The notation of a piece that goes from one square to another."""

    shoots = False
    long_routes = False
    """Whether one of its moves may name several squares besides the origin."""
    defers_choice = False
    """Whether a record may leave open which of its moves to a square was made, for later moves to decide."""

    # Writing

    def route(self, ply: BoardPly) -> Route:
        return (("x" if ply.victims else "", ply.target),)

    def tail(self, ply: BoardPly) -> str:
        """What follows the squares in algebraic."""
        return ""

    def coordinate_tail(self, ply: BoardPly) -> str:
        return ""

    def coordinates(self, ply: BoardPly) -> str:
        return ply.name(ply.origin) + ply.name(ply.target) + self.coordinate_tail(ply)

    def detail(self, ply: BoardPly) -> str:
        return f"shoots {ply.name(ply.victims[0])}" if ply.kind == SHOT else ""

    def words(self, ply: BoardPly) -> str:
        if ply.kind == CASTLE:
            castle = ply.board.rulebook.castles[extra_of(ply.move)]
            partner = ply.board.movers[ply.board.cells[castle.corner]].kind.name
            way = f"{ply.name(castle.corner)}–{ply.name(castle.corner_to)}"
            return f"{self.from_to(ply)} castles with {partner} {way}"
        if not ply.victims:
            return self.from_to(ply)
        victim = ply.board.movers[ply.board.cells[ply.victims[0]]].kind.name
        return f"{self.from_to(ply)} takes {with_article(victim)}"

    def from_to(self, ply: BoardPly) -> str:
        return f"{ply.mover.kind.name} {ply.name(ply.origin)}–{ply.name(ply.target)}"

    def actions(self, ply: BoardPly) -> tuple[Action, ...]:
        board, mover, squares = ply.board, ply.mover, ply.mover.grid.squares
        origin, target = squares[ply.origin], squares[ply.target]
        removed = tuple((squares[at], board.movers[board.cells[at]].piece) for at in ply.victims)
        if ply.kind == SHOT:
            shot = Action(ActionKind.SHOT, mover.piece, target, removed[0][0], removed)
            leap = Action(ActionKind.MOVE, mover.piece, origin, target)
            return (shot,) if origin == target else (leap, shot)
        kind = _ACTION_KINDS.get(ply.kind, ActionKind.MOVE)
        action = Action(kind, mover.piece, origin, target, removed, self.via(ply))
        if ply.kind != CASTLE:
            return (action,)
        castle = board.rulebook.castles[extra_of(ply.move)]
        partner = board.movers[board.cells[castle.corner]].piece
        return action, Action(kind, partner, squares[castle.corner], squares[castle.corner_to])

    def via(self, ply: BoardPly) -> tuple[Square, ...]:
        mover = ply.mover
        if ply.target not in mover.lines[ply.origin]:
            return ()
        path = mover.open_path(ply.board.cells, ply.origin, ply.target)
        return corners(mover.grid, ply.origin, path or (), ply.target)

    # Reading

    def accepts(self, ply: BoardPly, tail: str) -> bool:
        """Whether the letters typed after the squares fit this move."""
        return not tail

    def question(self, ply: BoardPly, typed: TypedMove) -> str | None:
        """What to ask a player who may not have meant all that the move does."""
        return None

    def ambiguity(self, plies: Sequence[BoardPly]) -> str:
        """What to tell a player whose text fits several moves of one piece."""
        return f"the {piece_on(plies[0].board, plies[0].origin)} can do that in more than one way"

    # Refusing

    def why_wrong_tail(self, ply: BoardPly, tail: str) -> str:
        """Why `accepts` is false for this tail."""
        piece = piece_on(ply.board, ply.origin)
        return f"the {piece} can go there, but “{tail}” after the square means nothing"

    def obstacle(self, board: Board, origin: int, typed: TypedMove) -> str | None:
        """What stops the piece from making the move. None if it simply does not move that way."""
        target = board.rulebook.grid.number(typed.squares[-1])
        paths = board.movers[board.cells[origin]].lines[origin].get(target)
        if paths is None:
            return None
        blockers = [next((at for at in path if board.cells[at]), None) for path in paths]
        if None in blockers:
            return self.own_piece(board, origin, target)
        return self.blocked(board, origin, [at for at in blockers if at is not None])

    def blocked(self, board: Board, origin: int, blockers: Sequence[int]) -> str:
        names = dict.fromkeys(whose_piece_on(board, square) for square in blockers)
        return f"the {piece_on(board, origin)} is blocked by {listing(names)}"

    def own_piece(self, board: Board, origin: int, target: int) -> str | None:
        if not board.cells[target] & board.turn:
            return None
        return f"the {piece_on(board, origin)} cannot take your own {piece_on(board, target)}"
