"""A turn in progress: the mutable board on which steps are generated, made and unmade."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from rules.games.combination.tables import (
    CASTLES,
    EMPTY,
    LEAPS,
    MOVE_COST,
    NAMES,
    PROMOTIONS,
    RAYS,
    RIGHTS_LOST,
    STEP_COST,
    STEPPERS,
    CombinationCastle,
    Line,
    SideTables,
)
from rules.games.combination.threats import attacked

Leg = tuple[int, int, str]
"""One step or move: origin, target, and the capital letter of a promotion or ""."""
Legs = tuple[Leg, ...]


class Used(Enum):
    """What a piece has done in this turn, which settles what it may still do."""

    STEPPED = auto()
    """It has made one step, and may make any second step."""
    ADVANCED = auto()
    """A Pawn has stepped forward from the far half, and may make any second step."""
    ADVANCED_AT_HOME = auto()
    """A Pawn has stepped forward from its own half, and may only step forward again."""
    DONE = auto()


STEPPED, ADVANCED, ADVANCED_AT_HOME, DONE = Used

_Snapshot = tuple[list[str], dict[int, Used], int, str, Line, int | None, int]


def cost(cell: str) -> int:
    """The halves that one step or move of this piece spends, castling aside."""
    return STEP_COST if cell in STEPPERS else MOVE_COST


def spell(legs: Iterable[Leg]) -> str:
    """Steps in coordinates."""
    return ",".join(NAMES[origin] + NAMES[target] + promotion.lower() for origin, target, promotion in legs)


@dataclass(slots=True, eq=False, repr=False)
class Turn:
    """The board while `side` plays.

    `make` replaces `cells` and `used` and never alters them, so a caller may keep or share either.
    """

    cells: list[str]
    side: SideTables
    castling: str
    en_passant: Line
    """The squares that the opponent's Pawns passed."""
    halves: int
    passed: Line = ()
    """The squares that the mover's Pawns have passed."""
    used: dict[int, Used] = field(default_factory=dict)
    """The pieces that have moved, by the square where they now stand."""
    hop: int | None = None
    """The friend's square on which a Knight has landed. That Knight is not in `cells`."""
    played: list[Leg] = field(default_factory=list)
    total: int = field(init=False)
    king: int = field(init=False)
    _history: list[_Snapshot] = field(init=False, default_factory=list)
    _origins: list[int] = field(init=False)

    def __post_init__(self) -> None:
        self.total = self.halves
        self.king = self.cells.index(self.side.king) if self.side.king in self.cells else -1
        self._origins = self.own_squares()

    def reply(self) -> Turn:
        """The opponent's turn, if this one ended now."""
        return Turn(self.cells, self.side.other, self.castling, self.passed, self.total)

    def in_check(self) -> bool:
        return self.king >= 0 and attacked(self.cells, self.king, self.side.other, self.passed)

    def may_end(self) -> bool:
        return self.halves < self.total and self.hop is None and not self.in_check()

    def result(self) -> str:
        """A key for the position that ending now would give. Comparable only among turns from one start."""
        return f"{''.join(self.cells)}{self.castling}{self.passed or ''}"

    def mover(self, origin: int) -> str:
        """The piece that a step from this square would move."""
        return self.side.knight if origin == self.hop else self.cells[origin]

    def own_squares(self) -> list[int]:
        own = self.side.pieces
        return [square for square, cell in enumerate(self.cells) if cell in own]

    def movers(self) -> list[int]:
        """The squares of the pieces that may still move, if they have somewhere to go."""
        if self.hop is not None:
            return [self.hop]
        if not self.halves:
            return []
        cells, used = self.cells, self.used
        able = self.side.pieces if self.halves >= MOVE_COST else STEPPERS
        fresh = [square for square in self._origins if cells[square] in able and square not in used]
        return [square for square, use in used.items() if use is not DONE] + fresh

    def may_move(self, square: int) -> bool:
        """Whether the square is one of `movers`."""
        if self.hop is not None:
            return square == self.hop
        cell = self.cells[square]
        return cell in self.side.pieces and self.used.get(square) is not DONE and cost(cell) <= self.halves

    def legs(self) -> list[Leg]:
        """Every possible next step. Check is ignored, as it counts only when the turn ends."""
        return [leg for origin in self.movers() for leg in self.legs_from(origin)]

    def legs_from(self, origin: int) -> list[Leg]:
        """The next steps of the piece on `origin`, which is one of `movers`."""
        cells, side = self.cells, self.side
        piece = self.mover(origin)
        if piece == side.pawn:
            return self._pawn_legs(origin)
        prey = side.prey
        may_hop = piece == side.knight and self.halves > STEP_COST and origin not in self.used
        friends = side.pieces if may_hop and self.hop is None else ()
        legs = [
            (origin, target, "")
            for target in LEAPS[piece][origin]
            if (cell := cells[target]) == EMPTY or cell in prey or cell in friends
        ]
        for ray in RAYS[piece][origin]:
            for target in ray:
                if cells[target] != EMPTY:
                    if cells[target] in prey:
                        legs.append((origin, target, ""))
                    break
                legs.append((origin, target, ""))
        if piece == side.king:
            legs += [(origin, castle.king_target, "") for castle in side.castles if self._may_castle(castle)]
        return legs

    def _may_castle(self, castle: CombinationCastle) -> bool:
        return (
            castle.right in self.castling
            and self.halves >= MOVE_COST
            and all(self.cells[square] == EMPTY for square in castle.between)
            and not self.in_check()
        )

    def _pawn_legs(self, origin: int) -> list[Leg]:
        cells, side = self.cells, self.side
        if origin in side.last_rank:
            return []
        ahead = origin + side.forward
        targets = [ahead] if cells[ahead] == EMPTY else []
        if self.used.get(origin) is not ADVANCED_AT_HOME:
            for target in side.pawn_captures[origin]:
                if cells[target] in side.prey or (cells[target] == EMPTY and self.is_en_passant(target)):
                    targets.append(target)
        if ahead in side.last_rank:
            letters = PROMOTIONS.replace("C", "") if side.cell["C"] in cells else PROMOTIONS
            return [(origin, target, letter) for target in targets for letter in letters]
        return [(origin, target, "") for target in targets]

    def is_en_passant(self, square: int) -> bool:
        """Whether an enemy Pawn passed this square in the last turn and still stands just beyond it."""
        return square in self.en_passant and self.cells[square - self.side.forward] == self.side.other.pawn

    def victim(self, leg: Leg) -> int | None:
        """The square of the piece that this step would capture."""
        origin, target, _ = leg
        if self.cells[target] in self.side.prey:
            return target
        if self.mover(origin) == self.side.pawn and target != origin + self.side.forward:
            return target - self.side.forward
        return None

    def castle(self, leg: Leg) -> CombinationCastle | None:
        return CASTLES.get(leg[:2]) if self.mover(leg[0]) == self.side.king else None

    def make(self, leg: Leg) -> None:
        """Play one of the steps that `legs()` gives."""
        origin, target, _ = leg
        side = self.side
        piece = self.mover(origin)
        self._history.append(
            (self.cells, self.used, self.halves, self.castling, self.passed, self.hop, self.king)
        )
        self.played.append(leg)
        cells = self.cells = self.cells.copy()
        used = self.used = self.used.copy()
        self.halves -= cost(piece)
        before: Used | None
        if self.hop is None:
            cells[origin] = EMPTY
            before = used.pop(origin, None)
            if origin in RIGHTS_LOST:
                self._lose_rights(origin)
        else:
            before, self.hop = STEPPED, None
        if cells[target] in side.pieces:
            self.hop = target
            return
        if target in RIGHTS_LOST:
            self._lose_rights(target)
        if piece == side.pawn:
            self._land_pawn(leg, before)
            return
        cells[target] = piece
        used[target] = STEPPED if before is None and piece in STEPPERS else DONE
        if piece == side.king:
            self.king = target
            if castle := CASTLES.get((origin, target)):
                self._bring_corner(castle)

    def play(self, legs: Iterable[Leg]) -> None:
        for leg in legs:
            self.make(leg)

    def unmake(self) -> None:
        self.played.pop()
        self.cells, self.used, self.halves, self.castling, self.passed, self.hop, self.king = (
            self._history.pop()
        )

    def rewind(self, length: int) -> None:
        """Unmake steps until `length` remain."""
        while len(self.played) > length:
            self.unmake()

    def _land_pawn(self, leg: Leg, before: Used | None) -> None:
        origin, target, promotion = leg
        side = self.side
        forward = target == origin + side.forward
        if not forward and self.cells[target] == EMPTY:
            self.cells[target - side.forward] = EMPTY
        self.cells[target] = side.cell[promotion] if promotion else side.pawn
        if promotion or before is not None:
            self.used[target] = DONE
            if forward and not promotion and before is not STEPPED:
                self.passed = tuple(sorted((*self.passed, origin)))
        elif origin in side.far_half:
            self.used[target] = ADVANCED if forward else STEPPED
        else:
            self.used[target] = ADVANCED_AT_HOME if forward else DONE

    def _bring_corner(self, castle: CombinationCastle) -> None:
        self.cells[castle.corner_target], self.cells[castle.corner] = self.cells[castle.corner], EMPTY
        self.used[castle.corner_target] = self.used[castle.king_target] = DONE
        self.halves -= MOVE_COST - STEP_COST

    def _lose_rights(self, square: int) -> None:
        for right in RIGHTS_LOST[square]:
            self.castling = self.castling.replace(right, "")
