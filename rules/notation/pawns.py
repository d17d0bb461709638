"""The notation of a Pawn, or of a piece like one."""

from collections.abc import Sequence

from rules.board.board import Board
from rules.board.encoding import EN_PASSANT
from rules.board.movers import Pawn
from rules.notation.piece_notation import BoardPly, PieceNotation, piece_on
from rules.notation.typed_move import TypedMove
from rules.text import counted, listing
from rules.values import FACINGS


class PawnNotation(PieceNotation):
    def tail(self, ply: BoardPly) -> str:
        letter, _, facing = ply.becomes.piece
        if ply.becomes is ply.mover:
            return ""
        return f"={letter}({facing})" if facing else f"={letter}"

    def coordinate_tail(self, ply: BoardPly) -> str:
        tail = self.tail(ply)
        return tail[1:2].lower() + tail[2:]

    def detail(self, ply: BoardPly) -> str:
        if ply.becomes is ply.mover:
            return ""
        facing = ply.becomes.piece.facing
        return f"promotes to {ply.becomes.kind.name}" + (f" facing {facing}" if facing else "")

    def words(self, ply: BoardPly) -> str:
        words = super().words(ply)
        if ply.kind == EN_PASSANT:
            return f"{words} en passant"
        return f"{words}{' and' if ply.victims else ''} {self.detail(ply)}" if self.detail(ply) else words

    def accepts(self, ply: BoardPly, tail: str) -> bool:
        letter, _, facing = ply.becomes.piece
        promotes = ply.becomes is not ply.mover
        return not tail or (promotes and tail.upper() in (letter, f"{letter}{facing or ''}"))

    def question(self, ply: BoardPly, typed: TypedMove) -> str | None:
        if ply.victims and typed.file is None and not typed.marks[-1] and not typed.lettered:
            victim = piece_on(ply.board, ply.victims[0])
            return f"That is a capture. Take the {victim} with your {piece_on(ply.board, ply.origin)}?"
        return None

    def ambiguity(self, plies: Sequence[BoardPly]) -> str:
        kinds = {ply.becomes.kind.name for ply in plies}
        if len(kinds) == 1:
            return f"say which way the new {kinds.pop()} faces"
        return f"say what the {plies[0].mover.kind.name} becomes"

    def why_wrong_tail(self, ply: BoardPly, tail: str) -> str:
        board, name = ply.board, ply.mover.kind.name
        if ply.becomes is ply.mover:
            letter, facing = tail[0].upper(), tail[1:].upper()
            if letter in board.rulebook.pieces.letters and facing in ("", *FACINGS):
                return f"a {name} promotes only on the last rank"
            return super().why_wrong_tail(ply, tail)
        kinds = dict.fromkeys(board.movers[code].kind for code in board.rulebook.promotions[board.turn])
        return f"a {name} promotes to {listing((f'{kind.name} ({kind.letter})' for kind in kinds), 'or')}"

    def obstacle(self, board: Board, origin: int, typed: TypedMove) -> str | None:
        pawn = board.movers[board.cells[origin]]
        assert isinstance(pawn, Pawn)
        start, end = pawn.grid.squares[origin], typed.squares[-1]
        target, distance = pawn.grid.number(end), (end.rank - start.rank) * pawn.forward
        subject = f"the {piece_on(board, origin)}"
        if target in pawn.lines[origin]:
            nothing = f"{subject} goes diagonally only to capture, and there is nothing to take on {end.name}"
            return self.own_piece(board, origin, target) or nothing
        if end.file != start.file or distance <= 0:
            return None
        ahead = [square for square, _ in pawn.pawn_routes[origin].pushes]
        if target in ahead:
            blockers = [at for at in self.way(ahead[: ahead.index(target) + 1]) if board.cells[at]]
            return self.blocked(board, origin, blockers[:1]) if blockers else None
        if start.rank == pawn.home_rank:
            return f"{subject} can advance at most {counted(pawn.longest_step, 'square')}"
        return f"{subject} has left its starting rank, so it advances one square at a time"

    def way(self, squares: Sequence[int]) -> Sequence[int]:
        """Which of the squares of an advance must be empty."""
        return squares
