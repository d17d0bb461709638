"""Putting a position of the rules on a compiled board, and reading that board's moves back."""

from collections.abc import Iterable, Sequence

import numpy as np
from cachetools import LRUCache

from engine.compiled import encoding as enc
from engine.compiled.attacks import attacking_pawn
from engine.compiled.board import (
    PASSED_ROW,
    becomes_of,
    extra_of,
    file_of,
    key_of,
    kind_of,
    origin_of,
    rank_of,
    rewind,
    set_cell,
    target_of,
)
from engine.compiled.encoding import CELLS, square_at
from engine.compiled.state import MOST_EARLIER, FastBoard
from engine.export import export
from engine.network import number_inputs, set_network
from engine.weights import Evaluation, set_weights, tuned_evaluation
from rules import Color, Position, Variant
from rules.board import encoding as packed
from rules.board.encoding import FIRST_TOKEN
from rules.position import AUTOMATIC_HALFMOVES, CLAIMED_HALFMOVES

_KINDS = {
    enc.STEP: packed.STEP,
    enc.LONG_STEP: packed.LONG_STEP,
    enc.TOKEN: packed.TOKEN,
    enc.CASTLE: packed.CASTLE,
    enc.EN_PASSANT: packed.EN_PASSANT,
    enc.SHOT: packed.SHOT,
    enc.ADVANCE: packed.ADVANCE,
    enc.RETREAT: packed.RETREAT,
}


class GameBoard:
    """The compiled board of one game, as it is played on some terms, such as a pair of armies."""

    def __init__(self, variant: Variant, terms: str, evaluation: Evaluation | None = None) -> None:
        self.game = game = variant.patterns(terms)
        self.board: FastBoard = export(game)
        weights, network = evaluation or tuned_evaluation(variant, game)
        set_weights(self.board, variant, game, weights)
        number_inputs(self.board, game)
        if network:
            set_network(self.board, game, network)
        self.squares = np.array([square_at(*square) for square in game.grid.squares])
        self._codes = {pattern.piece: code for code, pattern in game.patterns.items()}
        self._keys: LRUCache[str, int] = LRUCache(2 * MOST_EARLIER)
        """By FEN."""

    def load(self, position: Position, seen: Sequence[Position] = ()) -> FastBoard:
        """Set up a position. `seen` holds the game's earlier ones since the last capture or Pawn move."""
        b = self.board
        earlier = seen[-min(position.halfmove_clock, MOST_EARLIER - 1) :] if position.halfmove_clock else ()
        for place, each in enumerate(earlier):
            b.keys[place] = self._keys.get(each.fen) or self._set_up(each)
        b.keys[len(earlier)] = self._set_up(position)
        b.earlier_count = len(earlier)
        b.drawn_clock = CLAIMED_HALFMOVES if b.clock < CLAIMED_HALFMOVES else AUTOMATIC_HALFMOVES
        return b

    def play_on(self) -> None:
        """Make the position after the one turn that has been made the loaded one."""
        b, keys = self.board, np.asarray(self.board.keys)
        now, earlier = b.earlier_count + 1, min(b.earlier_count + 1, b.clock)
        keys[: earlier + 1] = keys[now - earlier : now + 1]
        np.asarray(b.marks)[:] -= CELLS
        b.earlier_count = earlier
        b.height = b.ply = b.edit_count = b.floor = b.top = 0

    def number(self, square: int) -> int:
        """The rules' number of one of the board's squares."""
        return rank_of(square) * self.game.grid.files + file_of(square)

    def packed_move(self, move: int) -> int:
        """A move of a one-move game, as the rules' own board has it."""
        origin, target, kind, extra = origin_of(move), target_of(move), kind_of(move), extra_of(move)
        if kind in (enc.EN_PASSANT, enc.SHOT):
            extra = self.number(extra)
        elif kind in (enc.ADVANCE, enc.RETREAT):
            extra = int(self.board.distance[enc.NO_OFFSET + target - origin])
        elif kind == enc.CASTLE:
            extra = 1 << extra
        own_kind = packed.TURN if kind == enc.STEP and origin == target else _KINDS[kind]
        return (
            packed.pack(self.number(origin), self.number(target), own_kind, extra)
            | becomes_of(move) << packed.BECOMES_SHIFT
        )

    def spell_steps(self, steps: Iterable[int]) -> str:
        """The coordinates of a Combination turn."""
        return ",".join(map(self._spell_step, steps))

    def _spell_step(self, step: int) -> str:
        names, becomes = self.game.grid.names, self.game.patterns.get(becomes_of(step))
        promotion = becomes.piece.letter.lower() if becomes else ""
        return names[self.number(origin_of(step))] + names[self.number(target_of(step))] + promotion

    def _set_up(self, position: Position) -> int:
        """Return its key. The pieces go on in one order, since the order of moves follows from it."""
        b, diagram = self.board, position.diagram
        rewind(b, 0)
        for square in self.squares[np.asarray(b.cells)[self.squares] > 0].tolist():
            set_cell(b, square, enc.EMPTY)
        for at, piece in sorted(diagram.pieces.items()):
            set_cell(b, square_at(*at), self._codes[piece])
        castling = (1 << n for n, each in enumerate(self.game.castlings) if each.right in diagram.castling)
        tokens = (FIRST_TOKEN << n for n, token in enumerate(diagram.tokens) if token.held)
        b.side = side = int(position.turn is Color.BLACK)
        b.rights, b.clock = sum(castling) + sum(tokens), min(position.halfmove_clock, AUTOMATIC_HALFMOVES)
        b.halves, b.marks[:], key = b.turn_halves, 0, 0
        for passed in diagram.en_passant:
            pawn = position.variant.passing_pawn(diagram, passed)
            if pawn and (b.turn_halves or attacking_pawn(b, square_at(*passed), side)):
                b.marks[(side ^ 1) * CELLS + square_at(*passed)] = square_at(*pawn) - CELLS
                key ^= b.piece_keys[PASSED_ROW, square_at(*passed)]
        b.passed_key = key
        key = self._keys[position.fen] = key_of(b)
        return key
