"""Attacks and legal moves. The package's docstring lists the board's interface.

Every attack, however odd the piece, is a set of paths of which one must be empty (`Mover.lines`). So one pass
over the enemy's pieces finds all checks and pins, and only moves of a `TRICKY` kind need to be tried out.
Of the methods here only `perft` changes the board.
"""

from collections.abc import Container

from rules.board.encoding import BLACK, BOTH, BYTE, ROYAL, TARGET_SHIFT, TRICKY, WHITE, target_of
from rules.board.movers import Path
from rules.board.rulebook import Castle
from rules.board.state import BoardState


class Board(BoardState):
    __slots__ = ()

    def is_dead(self) -> bool:
        letters, shades = "", set()
        for side in (WHITE, BLACK):
            for square in self.men[side]:
                letter = self.movers[self.cells[square]].kind.letter
                if letter == "K":
                    continue
                if letter not in self.rulebook.minors:
                    return False
                letters += letter
                shades.add(self.rulebook.grid.squares[square].is_dark)
        return len(letters) <= 1 or (set(letters) == {"B"} and len(shades) == 1)

    # Attacks

    def attacked(self, square: int, side: int) -> bool:
        """Whether `side` could remove a piece from that square."""
        cells, sights, bit = self.cells, self.rulebook.pieces.sights, 1 << square
        for origin in self.men[side]:
            code = cells[origin]
            if sights[code][origin] & bit and self.movers[code].open_path(cells, origin, square) is not None:
                return True
        return False

    def attackers(self, square: int, side: int) -> dict[int, Path]:
        """The squares from which `side` attacks `square`, each with its open path."""
        cells, origins = self.cells, sorted(self._aiming_at(1 << square, side))
        paths = {origin: self.movers[cells[origin]].open_path(cells, origin, square) for origin in origins}
        return {origin: path for origin, path in paths.items() if path is not None}

    def in_check(self) -> bool:
        return self.attacked(self.kings[self.turn], self.turn ^ BOTH)

    def exposed(self) -> bool:
        return self.attacked(self.kings[self.turn ^ BOTH], self.turn)

    def _aiming_at(self, squares: int, side: int) -> list[int]:
        """The squares of `side`'s pieces that, if nothing blocked them, would attack the mask `squares`."""
        cells, sights = self.cells, self.rulebook.pieces.sights
        return [origin for origin in self.men[side] if sights[cells[origin]][origin] & squares]

    def _hit(self, cells: list[int], square: int, origins: list[int]) -> bool:
        """Whether a piece on one of the origins would attack the square, if the board were `cells`."""
        movers = self.movers
        for origin in origins:
            mover = movers[cells[origin]]
            if square in mover.lines[origin] and mover.open_path(cells, origin, square) is not None:
                return True
        return False

    def _checks_and_pins(self, king: int, enemies: list[int]) -> tuple[set[int] | None, dict[int, set[int]]]:
        """The squares that stop every check (None if not in check), and where each pinned piece may go."""
        cells = self.cells
        answers: set[int] | None = None
        pins: dict[int, set[int]] = {}
        for origin in enemies:
            for path in self.movers[cells[origin]].paths(cells, origin, king):
                blockers = [square for square in path if cells[square]]
                if len(blockers) > 1:
                    continue
                line = {origin, *path}
                if blockers:
                    pins[blockers[0]] = pins.get(blockers[0], line) & line
                else:
                    answers = line if answers is None else answers & line
        return answers, pins

    # Generating moves

    def moves(self) -> list[int]:
        cells, generators = self.cells, self.rulebook.pieces.generators
        moves = self._castlings()
        for origin in self.men[self.turn]:
            moves += generators[cells[origin]](self, origin)
        return moves

    def pawns(self) -> list[int]:
        """The squares of the Pawns of the side to move."""
        return [origin for origin in self.men[self.turn] if self.movers[self.cells[origin]].pawn]

    def moves_from(self, origin: int) -> list[int]:
        """The pseudo-legal moves of one piece of the side to move."""
        code = self.cells[origin]
        moves = self.movers[code].moves(self, origin)
        return moves + self._castlings() if code & ROYAL else moves

    def legal_moves(self) -> list[int]:
        cells, king, pieces = self.cells, self.kings[self.turn], self.rulebook.pieces
        generators, sights = pieces.generators, pieces.sights
        steps, castles = generators[cells[king]](self, king), self._clear_castles()
        king_area = 1 << king
        for move in steps:
            king_area |= 1 << (move >> TARGET_SHIFT & BYTE)
        for castle in castles:
            king_area |= castle.walk
        nearby_attackers = self._aiming_at(king_area, self.turn ^ BOTH)
        king_attackers = [origin for origin in nearby_attackers if sights[cells[origin]][origin] >> king & 1]
        legal = self._legal_for_king(steps, castles, nearby_attackers)
        answers, pins = self._checks_and_pins(king, king_attackers)
        suspects = self._suspects(answers, pins) if king_attackers else ()
        for origin in self.men[self.turn]:
            if origin != king:
                moves = generators[cells[origin]](self, origin)
                if origin in suspects:
                    moves = self._legal_among(moves, king_attackers, answers, pins.get(origin))
                legal += moves
        return legal

    def can_move(self) -> bool:
        """Whether there is a legal move. Faster than `legal_moves`, as it stops at the first."""
        cells, generators = self.cells, self.rulebook.pieces.generators
        # Castling is never the only move: the King could stop on the first square that it would cross.
        for origin in self.men[self.turn]:
            for move in generators[cells[origin]](self, origin):
                if self.is_safe(move):
                    return True
        return False

    def is_safe(self, move: int) -> bool:
        """Whether a pseudo-legal move is legal."""
        king = self.kings[self.turn]
        if king == move & BYTE:
            king = target_of(move)
        return self._safe_from(self._aiming_at(1 << king, self.turn ^ BOTH), move, king)

    def _safe_from(self, enemies: list[int], move: int, king: int) -> bool:
        if not enemies:
            return True
        cells, origin, target = self.cells.copy(), move & BYTE, move >> TARGET_SHIFT & BYTE
        edits = self._edits(move) if move & TRICKY else {origin: 0, target: cells[origin]}
        for square, code in edits.items():
            cells[square] = code
        return not self._hit(cells, king, [enemy for enemy in enemies if enemy not in edits])

    def _legal_for_king(self, steps: list[int], castles: list[Castle], enemies: list[int]) -> list[int]:
        if not enemies:
            return steps + [castle.move for castle in castles] if castles else steps
        lifted = self._without_king()
        legal = [move for move in steps if not self._hit(lifted, move >> TARGET_SHIFT & BYTE, enemies)]
        for castle in castles:
            may_cross = self._may_cross(castle, lifted, enemies)
            if may_cross and self._safe_from(enemies, castle.move, castle.king_to):
                legal.append(castle.move)
        return legal

    def _suspects(self, answers: set[int] | None, pins: dict[int, set[int]]) -> Container[int]:
        """The squares of the pieces that may have an illegal move."""
        cells, men, tricky = self.cells, self.men[self.turn], self.rulebook.pieces.tricky
        if answers is not None or self.passed:
            return men
        return {*pins, *[origin for origin in men if cells[origin] in tricky]} if tricky else pins

    def _legal_among(
        self, moves: list[int], king_attackers: list[int], answers: set[int] | None, pin: set[int] | None
    ) -> list[int]:
        """Filter the pseudo-legal moves of one piece, other than the King, down to the legal ones."""
        allowed = answers if pin is None else pin if answers is None else pin & answers
        king = self.kings[self.turn]
        return [
            move
            for move in moves
            if (
                self._safe_from(king_attackers, move, king)
                if move & TRICKY
                else allowed is None or move >> TARGET_SHIFT & BYTE in allowed
            )
        ]

    def _castlings(self) -> list[int]:
        """The castlings that are legal unless they end in check."""
        return [
            castle.move
            for castle in self._clear_castles()
            if self._may_cross(castle, self._without_king(), self._aiming_at(castle.walk, self.turn ^ BOTH))
        ]

    def _clear_castles(self) -> list[Castle]:
        clear = []
        for castle in self.rulebook.castles_of[self.turn]:
            if self.rights & castle.bit:
                for square in castle.between:
                    if self.cells[square]:
                        break
                else:
                    clear.append(castle)
        return clear

    def _may_cross(self, castle: Castle, lifted: list[int], enemies: list[int]) -> bool:
        return not any(self._hit(lifted, square, enemies) for square in (castle.king, *castle.crossed))

    def _without_king(self) -> list[int]:
        cells = self.cells.copy()
        cells[self.kings[self.turn]] = 0
        return cells

    def perft(self, depth: int) -> int:
        """The number of legal move sequences of that length. Moves of the last ply are counted, not made."""
        if depth <= 1:
            return len(self.legal_moves()) if depth == 1 else 1
        leaves = 0
        for move in self.legal_moves():
            self.make(move)
            leaves += self.perft(depth - 1)
            self.unmake()
        return leaves
