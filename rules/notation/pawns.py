"""How the moves of a Pawn, or of a piece like one, are spelled, told and refused."""

from collections.abc import Sequence

from rules.board.board import Board
from rules.board.encoding import EN_PASSANT
from rules.board.movers import Pawn
from rules.notation.piece_notation import Ply, Scribe, piece_on
from rules.notation.typed import Typed
from rules.text import counted, listing
from rules.values import FACINGS


class PawnScribe(Scribe):
    def tail(self, ply: Ply) -> str:
        letter, _, facing = ply.becomes.piece
        if ply.becomes is ply.mover:
            return ""
        return f"={letter}({facing})" if facing else f"={letter}"

    def coordinate_tail(self, ply: Ply) -> str:
        tail = self.tail(ply)
        return tail[1:2].lower() + tail[2:]

    def detail(self, ply: Ply) -> str:
        if ply.becomes is ply.mover:
            return ""
        facing = ply.becomes.piece.facing
        return f"promotes to {ply.becomes.kind.name}" + (f" facing {facing}" if facing else "")

    def words(self, ply: Ply) -> str:
        words = super().words(ply)
        if ply.kind == EN_PASSANT:
            return f"{words} en passant"
        return f"{words}{' and' if ply.victims else ''} {self.detail(ply)}" if self.detail(ply) else words

    def accepts(self, ply: Ply, tail: str) -> bool:
        letter, _, facing = ply.becomes.piece
        return not tail or (
            ply.becomes is not ply.mover and tail.upper() in (letter, f"{letter}{facing or ''}")
        )

    def question(self, ply: Ply, typed: Typed) -> str | None:
        if ply.victims and typed.file is None and not typed.marks[-1] and not typed.lettered:
            victim = piece_on(ply.board, ply.victims[0])
            return f"That is a capture. Take the {victim} with your {piece_on(ply.board, ply.origin)}?"
        return None

    def doubt(self, plies: Sequence[Ply]) -> str:
        kinds = {ply.becomes.kind.name for ply in plies}
        if len(kinds) == 1:
            return f"say which way the new {kinds.pop()} faces"
        return f"say what the {plies[0].mover.kind.name} becomes"

    def misfit(self, ply: Ply, tail: str) -> str:
        board, name = ply.board, ply.mover.kind.name
        if ply.becomes is ply.mover:
            letter, facing = tail[0].upper(), tail[1:].upper()
            names_a_piece = letter in board.rulebook.pieces.letters and facing in ("", *FACINGS)
            return f"a {name} promotes only on the last rank" if names_a_piece else super().misfit(ply, tail)
        kinds = dict.fromkeys(board.movers[code].kind for code in board.rulebook.promotions[board.turn])
        return f"a {name} promotes to {listing((f'{kind.name} ({kind.letter})' for kind in kinds), 'or')}"

    def obstacle(self, board: Board, origin: int, typed: Typed) -> str | None:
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
        """Those of the squares of an advance that must be empty."""
        return squares
