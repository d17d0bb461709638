"""How good a position looks without searching it. Nothing here knows which game it is."""

from engine.geometry import FORWARD
from engine.material import Material, weigh
from engine.mop_up import judge_cornering, judge_mop_up
from engine.pieces import MOBILITY_UNIT, pieces_of
from engine.scores import DRAW, INFINITE
from engine.structure import Structure, judge_structure
from rules.board import BLACK, BOTH, WHITE, Board
from rules.board.encoding import CODES, FIRST_TOKEN, ROYAL, SIDES
from rules.lazy import LazyTable
from rules.one_move.position import BoardPosition

TEMPO = 10
TOKEN = 25
"""For each conker in hand."""
AIM_SHARE = 20
"""A piece with a facing earns one part in this many of the value at which it aims."""
MOST_AIM = 900
KING_DANGER = 0.6
"""Multiplies the square of the total menace to a King, since attackers are worth more together."""
MOST_KING_DANGER = 250
MOST_ACTIVITY = 150
"""Mobility, aim and menace seldom add more than this, so they are skipped this far outside the window."""
STALE_PLIES = 250
"""An advantage fades with each ply without a capture or Pawn move, as if it would be gone after this many."""
FEW_MEN = 4
MOST_STRUCTURES = 50_000


class Evaluator:
    """Judges one board as it changes."""

    def __init__(self, position: BoardPosition, board: Board) -> None:
        self.board = board
        self.pieces = pieces = pieces_of(board.rulebook.pieces)
        self._materials = LazyTable[bytes, Material](lambda codes: weigh(pieces, codes))
        self._structures: dict[bytes, dict[int, Structure]] = {}
        self._pawns_and_kings = bytes(c if c in pieces.pawns or c & ROYAL else 0 for c in range(CODES))
        self._tokens = {WHITE: 0, BLACK: 0}
        for number, token in enumerate(position.diagram.tokens):
            self._tokens[SIDES[token.color]] |= FIRST_TOKEN << number

    def has_officer(self, side: int) -> bool:
        """Whether a side has a piece besides King and Pawns."""
        cells, mobility = self.board.cells, self.pieces.mobility
        for square in self.board.men[side]:  # noqa: SIM110 (a generator is too slow here)
            if mobility[cells[square]]:
                return True
        return False

    def has_only_to_mate(self) -> bool:
        """Whether the mover is far ahead of an enemy with nothing but King and Pawns."""
        side, material = self.board.turn, self._material(bytes(self.board.cells))
        return material.strong_side == side and not self.has_officer(side ^ BOTH)

    def score(self, alpha: int = -INFINITE, beta: int = INFINITE) -> int:
        """The score for the side to move. Far outside the alpha-beta window it is only approximate."""
        board = self.board
        side, enemy, cells = board.turn, board.turn ^ BOTH, bytes(board.cells)
        if len(board.men[side]) + len(board.men[enemy]) <= FEW_MEN and board.is_dead():
            return DRAW
        lead, might, hope, strong_side, needs_corner = self._material(cells)
        if needs_corner:
            chase = judge_cornering(board, self.pieces, strong_side)
            return round(lead * FORWARD[side] + (chase if strong_side == side else -chase))
        structures = self._structure(cells)
        score = TEMPO + lead * FORWARD[side]
        score += self._standing(side, structures[side], might[enemy], strong_side)
        score -= self._standing(enemy, structures[enemy], might[side], strong_side)
        faith = hope[side if score > 0 else enemy] * (1 - board.clock / STALE_PLIES)
        if strong_side:
            chase = judge_mop_up(board, self.pieces, strong_side) * hope[strong_side]
            return round(score * faith + (chase if strong_side == side else -chase))
        if alpha - MOST_ACTIVITY < score * faith < beta + MOST_ACTIVITY:
            score += self._activity(side, might[side]) - self._activity(enemy, might[enemy])
        return round(score * faith)

    def _standing(self, side: int, structure: Structure, enemy_might: float, strong_side: int) -> float:
        """A side's score for piece placement, Pawn structure and tokens."""
        board, placement, cells = self.board, self.pieces.placement, self.board.cells
        score = TOKEN * (board.rights & self._tokens[side]).bit_count()
        for square in board.men[side]:
            score += placement[cells[square]][square]
        if strong_side == side:
            return score + structure.pawns
        return score + structure.middle * enemy_might + structure.ending * (1 - enemy_might)

    def _activity(self, side: int, might: float) -> float:
        """What a side's pieces can reach, and how they bear on the enemy King."""
        board, pieces = self.board, self.pieces
        cells, mobility, king = board.cells, pieces.mobility, board.kings[side ^ BOTH]
        score = freedom = menace = 0
        for square in board.men[side]:
            code = cells[square]
            if not mobility[code]:
                continue
            menace += pieces.menace[code, square, king]
            if code in pieces.facing:
                score += min(pieces.aim(cells, code, square), MOST_AIM) // AIM_SHARE
            free = 0
            for slide in board.movers[code].routes[square].slides:
                for target, _ in slide:
                    if cells[target]:
                        break
                    free += 1
            freedom += free * mobility[code]
        return score + freedom / MOBILITY_UNIT + might * min(KING_DANGER * menace * menace, MOST_KING_DANGER)

    def _material(self, cells: bytes) -> Material:
        return self._materials[bytes(sorted(cells.replace(b"\0", b"")))]

    def _structure(self, cells: bytes) -> dict[int, Structure]:
        key = cells.translate(self._pawns_and_kings)
        if key not in self._structures:
            if len(self._structures) >= MOST_STRUCTURES:
                self._structures.clear()
            board, codes = self.board, self.pieces.pawns
            pawns = {
                side: sorted([at for at in men if cells[at] in codes]) for side, men in board.men.items()
            }
            self._structures[key] = judge_structure(self.pieces.geometry, pawns, board.kings)
        return self._structures[key]
