"""Why a typed move is not legal, in a player's words."""

from collections.abc import Iterable

from rules.board.board import Board
from rules.board.encoding import BOTH, CASTLE, ROYAL
from rules.board.rulebook import Castle
from rules.grid import Grid
from rules.notation.matching import Fit, Notations, candidates, castle_named, find_fits, off_board
from rules.notation.piece_notation import BoardPly, piece_on, whose_piece_on
from rules.notation.typed_move import TypedMove
from rules.text import listing, with_article
from rules.values import Square

MOST_OBSTACLES = 2


def explain(board: Board, notations: Notations, typed: TypedMove) -> str:
    """The reason, as a clause, for a reading that fits no legal move."""
    grid = board.rulebook.grid
    origin = () if typed.file is None or typed.rank is None else (Square(typed.file, typed.rank),)
    if outside := off_board(grid, typed.squares + origin):
        name = f"{_file_name(outside.file)}{outside.rank + 1}"
        return f"there is no square {name}: the board runs from a1 to {grid.names[-1]}"
    if fits := find_fits(board, notations, typed):
        fit = next(filter(Fit.tail_fits, fits), None)
        return check_after(fit.ply) if fit else fits[0].notation.why_wrong_tail(fits[0].ply, typed.tail)
    if typed.castling and candidates(board, typed):
        return _explain_castling(board, castle_named(board, typed.castling))
    if typed.any_rank:
        return no_capture_by_file(typed)
    if not typed.lettered and (ply := _pawn_like_move(board, notations, typed)):
        letter = ply.mover.kind.letter
        return f"that is a move of your {piece_on(board, ply.origin)}, so it begins with {letter}"
    origins = candidates(board, typed)
    if not origins:
        return _no_such_piece(board, typed)
    if not typed.squares:
        return f"name the square to which the {piece_on(board, origins[0])} should go"
    return _unreachable(board, notations, typed, origins)


def no_capture_by_file(typed: TypedMove) -> str:
    origin, target = _file_name(typed.file or 0), _file_name(typed.squares[-1].file)
    return f"no Pawn of yours on the {origin}-file can capture on the {target}-file"


def no_piece_on_line(grid: Grid, typed: TypedMove, name: str) -> str:
    """The reason when the player has no such piece, and typed at most its file or its rank."""
    if typed.file is None:
        return f"you have no {name}" + ("" if typed.rank is None else f" on rank {typed.rank + 1}")
    if typed.file >= grid.files:
        return f"there is no {_file_name(typed.file)}-file: the board runs from a1 to {grid.names[-1]}"
    return f"you have no {name} on the {_file_name(typed.file)}-file"


def distance(one: Square, other: Square) -> int:
    """The squared Euclidean distance."""
    return (one.file - other.file) ** 2 + (one.rank - other.rank) ** 2


def check_after(ply: BoardPly) -> str:
    """Why a pseudo-legal move is not legal."""
    before, after = ply.board, ply.board.copy()
    after.make(ply.move)
    king = after.kings[before.turn]
    attackers = after.attackers(king, after.turn)
    checkers = _names(after, attackers)
    if ply.kind == CASTLE:
        return f"you cannot castle into check: your King would be attacked on {ply.name(king)} by {checkers}"
    if ply.mover.code & ROYAL:
        return f"your King would be in check on {ply.name(king)} from {checkers}"
    if not before.in_check() and any(ply.origin in path for path in attackers.values()):
        return f"the {piece_on(before, ply.origin)} is pinned: that leaves your King in check from {checkers}"
    return f"that leaves your King in check from {checkers}"


def _pawn_like_move(board: Board, notations: Notations, typed: TypedMove) -> BoardPly | None:
    """A move that fits the text, by a piece that is like a Pawn but has its own letter."""
    fits = find_fits(board, notations, typed._replace(letter=None))
    return next((fit.ply for fit in fits if fit.ply.mover.pawn), None)


def _explain_castling(board: Board, castle: Castle) -> str:
    names, enemy = board.rulebook.grid.names, board.turn ^ BOTH
    if not board.rights & castle.bit:
        return (
            f"you no longer have the right to {castle.san}: it is lost once the King moves, "
            f"or the piece on {names[castle.corner]} moves or is removed"
        )
    between = [whose_piece_on(board, square) for square in castle.between if board.cells[square]]
    if between:
        return f"you cannot castle with {listing(between)} in the way"
    if board.in_check():
        return f"you cannot castle while in check from {_names(board, board.attackers(castle.king, enemy))}"
    board = board.copy()
    board.put(castle.king, 0)
    square = next(square for square in castle.crossed if board.attacked(square, enemy))
    checkers = _names(board, board.attackers(square, enemy))
    return f"you cannot castle through check: your King would cross {names[square]}, attacked by {checkers}"


def _no_such_piece(board: Board, typed: TypedMove) -> str:
    grid, pieces = board.rulebook.grid, board.rulebook.pieces
    name = next((pieces.movers[c].kind.name for p, c in pieces.codes.items() if p.letter == typed.letter), "")
    if typed.file is None or typed.rank is None:
        return no_piece_on_line(grid, typed, name)
    origin = grid.number(Square(typed.file, typed.rank))
    if not board.cells[origin]:
        return f"there is no piece on {grid.names[origin]}"
    mover = board.movers[board.cells[origin]]
    if mover.side != board.turn:
        owner = mover.piece.color
        return f"the {piece_on(board, origin)} is {owner.label}'s, and it is {owner.other.label}'s move"
    return f"the piece on {grid.names[origin]} is {with_article(mover.kind.name)}, not {with_article(name)}"


def _unreachable(board: Board, notations: Notations, typed: TypedMove, origins: list[int]) -> str:
    grid, end = board.rulebook.grid, typed.squares[-1]
    mover = board.movers[board.cells[origins[0]]]
    notation, name = notations[mover.kind.letter], mover.kind.name
    if "*" in typed.marks and not notation.shoots:
        return f"{with_article(name)} does not shoot"
    if len(typed.squares) > 1 and not notation.long_routes:
        return f"a move of {with_article(name)} goes to one square"
    for castle in board.rulebook.castles_of[board.turn]:
        if mover.code & ROYAL and (origins[0], grid.number(end)) == (castle.king, castle.king_to):
            return _explain_castling(board, castle)
    if mover.kind.letter == "P" and typed.file is None and not typed.marks[-1]:
        origins = [origin for origin in origins if grid.squares[origin].file == end.file]
        if not origins:
            return f"you have no Pawn on the {_file_name(end.file)}-file"
    origins.sort(key=lambda origin: distance(grid.squares[origin], end))
    obstacles = dict.fromkeys(filter(None, [notation.obstacle(board, origin, typed) for origin in origins]))
    return "; ".join(list(obstacles)[:MOST_OBSTACLES]) or _cannot_reach(board, typed, origins)


def _cannot_reach(board: Board, typed: TypedMove, origins: list[int]) -> str:
    mover, end = board.movers[board.cells[origins[0]]], typed.squares[-1]
    kind, movement = mover.kind, mover.spec.movement
    if len(typed.squares) > 1:
        squares = listing(square.name for square in typed.squares)
        return f"no move of your {kind.name} involves {squares}: it {movement}"
    if len(origins) > 1:
        return f"none of your {kind.plural} can reach {end.name}: {with_article(kind.name)} {movement}"
    if mover.grid.squares[origins[0]] == end:
        return f"your {kind.name} is already on {end.name}"
    return f"the {piece_on(board, origins[0])} cannot reach {end.name}: it {movement}"


def _names(board: Board, squares: Iterable[int]) -> str:
    return listing(f"the {piece_on(board, square)}" for square in squares)


def _file_name(file: int) -> str:
    """Unlike `Square.name`, this serves for files beyond the largest board."""
    return chr(ord("a") + file)
