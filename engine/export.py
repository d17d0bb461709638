"""Filling a board's tables from the rules' patterns. A new piece in Betza's notation needs no code."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

import numpy as np

from engine.compiled import encoding as enc
from engine.compiled.encoding import NO_OFFSET, ROW, square_at
from engine.compiled.state import PADDED, FastBoard
from rules import Color
from rules.betza import Path
from rules.board.encoding import BLACK, BOTH, ROYAL
from rules.board.pattern import GamePatterns, Pattern

KEY_SEED = 1976
LIGHT, MIDDLE = 3.9, 6.5
"""In Pawns: the most that a piece of these grades is worth."""

Offsets = tuple[int, ...]


def export(game: GamePatterns) -> FastBoard:
    """An empty board of that game, without weights."""
    b = FastBoard()
    b.files, b.ranks, b.turn_halves = game.grid.files, game.grid.ranks, game.halves
    _export_squares(b, game)
    lists = _Lists(b)
    for code, pattern in game.patterns.items():
        _export_piece(b, code, pattern, game)
        lists.add_piece(code, pattern)
        _export_sight(b, code, pattern)
    for side, color in enumerate(Color):
        own = {code: pattern for code, pattern in game.patterns.items() if pattern.piece.color is color}
        promotions = [min(c for c in own if own[c].piece.letter == letter) for letter in game.promotions]
        b.promotions[side, : len(promotions)], b.promotion_count = promotions, len(promotions)
        pawns = [(_flat(p)[0], code) for code in own if own[code].longest_step for p in own[code].paths]
        b.pawn_attacks[side, : len(pawns)], b.pawn_attack_count[side] = pawns, len(pawns)
        prices = {move.price for pattern in own.values() for move in pattern.token_moves}
        tokens = int(np.bitwise_or.reduce([0, *prices]))
        b.token_bits[side], b.tokens = tokens & -tokens, tokens.bit_count()
    rows = max(game.patterns) + 1
    b.piece_keys[:rows] = np.random.default_rng(KEY_SEED).integers(-(2**63), 2**63, (rows, PADDED))
    return b


def _export_squares(b: FastBoard, game: GamePatterns) -> None:
    b.cells[:] = enc.WALL
    for file, rank in game.grid.squares:
        b.cells[square_at(file, rank)] = enc.EMPTY
        b.ranks_out[:, square_at(file, rank)] = rank, b.ranks - 1 - rank
    b.distance[:] = ROW
    for east, north in product(range(-15, 16), repeat=2):
        b.distance[NO_OFFSET + north * ROW + east] = max(abs(east), abs(north))
        b.aligned[NO_OFFSET + north * ROW + east] = not east * north or abs(east) == abs(north)
    for number, castling in enumerate(game.castlings):
        squares = [
            square_at(*at) for at in (castling.king, castling.king_to, castling.corner, castling.corner_to)
        ]
        b.castles[number] = squares
        for square in squares[::2]:
            b.rights_lost[square] |= 1 << number


def _export_piece(b: FastBoard, code: int, pattern: Pattern, game: GamePatterns) -> None:
    letter = pattern.piece.letter
    b.longest_step[code], b.leaps_ahead[code] = pattern.longest_step, pattern.leaps_ahead
    b.steps_twice[code], b.hops[code], b.unique[code] = pattern.steps_twice, pattern.hops, pattern.unique
    b.minor[code] = letter in game.minors
    b.blocks[code, 1:] = True
    if pattern.longest_step:
        b.style[code], b.ahead[code] = enc.PAWN_STYLE, -ROW if code & BLACK else ROW
    elif pattern.sweep:
        b.style[code], b.ahead[code], b.sweep_range[code] = (
            enc.SWEEPER,
            _flat(pattern.sweep)[0],
            len(pattern.sweep),
        )
        fellows = (c for c, other in game.patterns.items() if other.piece[:2] == pattern.piece[:2])
        b.first_facing[code] = min(fellows)
        b.blocks[code] = [cell & (BOTH | ROYAL) == code & BOTH | ROYAL for cell in range(enc.CODES)]
    elif pattern.shoots_after_leap:
        b.style[code] = enc.LEAPING_SHOOTER
    elif pattern.steps_twice:
        b.blocks[code] = [
            cell == enc.WALL or (not pattern.hops and bool(cell & code & BOTH)) for cell in range(enc.CODES)
        ]
    else:
        b.shade_bound[code] = all((east + north) % 2 == 0 for path in pattern.paths for east, north in path)


def _export_sight(b: FastBoard, code: int, pattern: Pattern) -> None:
    side, enterable = int(code >= BLACK), enc.SEES_FREE | enc.SEES_ZONE | enc.SEES_CHECK
    b.sighting[side, code] = enc.SEES_ZONE
    b.sighting[side ^ 1, code], b.sighting[:, enc.EMPTY] = enterable | enc.SEES_ENEMY, enterable
    in_zone = np.asarray(b.distance) <= (2 if b.turn_halves else 1)
    checks = (np.asarray(b.line_first)[code] != 0) & (not (code & ROYAL or pattern.shoots_after_leap))
    b.bearing[code] = enc.SEES_FREE | enc.SEES_ENEMY | enc.SEES_ZONE * in_zone | enc.SEES_CHECK * checks


class _Lists:
    """Appends each piece's entries to the lists that all pieces share. Too many raise `IndexError`."""

    def __init__(self, b: FastBoard) -> None:
        self._b = b
        self._steps = 0
        self._lines = 1

    def add_piece(self, code: int, pattern: Pattern) -> None:
        b, paths = self._b, [_flat(path) for path in pattern.paths]
        ways = defaultdict(list)
        for target, gates in _ways(pattern):
            ways[target].append(gates)
        shots = {*ways} if pattern.shoots_after_leap else {*_flat(pattern.shots)}
        # A Knight that captures with its first step gets away with its second.
        riskless = shots | ({path[0] for path in paths} if pattern.hops else set())
        slides = [path for path in paths if len(path) > 1]
        passed = {offset for path in slides for offset in path}
        leaps = [(target,) for target in ways if target not in passed]
        b.path_first[code], b.path_end[code] = self._add_paths(paths)
        b.shot_first[code], b.shot_end[code] = self._add_paths([(shot,) for shot in _flat(pattern.shots)])
        b.sight_first[code], _ = self._add_paths(slides)
        b.leap_first[code], b.sight_end[code] = self._add_paths(leaps)
        for step in range(b.sight_first[code], b.sight_end[code]):
            b.step_grade[step] = enc.BY_SHOT if b.step_offset[step] in riskless else _grade(code, pattern)
        b.token_first[code] = self._steps
        for path, price in pattern.token_moves:
            gate, target = _flat(path)[0], _flat(path)[-1]
            b.step_offset[self._steps], b.step_gate[self._steps], b.step_price[self._steps] = (
                target,
                gate,
                price,
            )
            self._steps += 1
        b.token_end[code] = self._steps
        for target, alternatives in ways.items():
            b.shoots[code, NO_OFFSET + target] = target in shots
            b.line_first[code, NO_OFFSET + target] = self._add_line(alternatives)

    def _add_paths(self, paths: Sequence[Offsets]) -> tuple[int, int]:
        """Paths that begin alike share those entries, so the entries form a tree, in depth-first order."""
        first = self._steps
        self._add_branches(paths, set())
        return first, self._steps

    def _add_branches(self, paths: Sequence[Offsets], reached: set[int]) -> None:
        b = self._b
        for offset in dict.fromkeys(path[0] for path in paths if path):
            step = self._steps
            self._steps += 1
            b.step_offset[step], b.step_twin[step] = offset, offset in reached
            reached.add(offset)
            self._add_branches([path[1:] for path in paths if path[:1] == (offset,)], reached)
            b.step_skip[step] = self._steps

    def _add_line(self, ways: Iterable[Offsets]) -> int:
        first = self._lines
        entries = [*(entry for way in sorted(set(ways), key=len) for entry in (len(way), *way)), -1]
        self._lines += len(entries)
        self._b.lines[np.arange(first, self._lines)] = entries
        return first


def _flat(path: Path) -> Offsets:
    return tuple(north * ROW + east for east, north in path)


def _ways(pattern: Pattern) -> Iterator[tuple[int, Offsets]]:
    """Each offset that a piece attacks, with the offsets of the squares that can block one way there."""
    paths = [_flat(path) for path in pattern.paths]
    if not pattern.shoots_after_leap:
        yield from ((target, path[:distance]) for path in paths for distance, target in enumerate(path))
    if pattern.shoots_after_leap or (pattern.steps_twice and not pattern.longest_step):
        yield from ((one + other, (one,)) for (one,), (other,) in product(paths, repeat=2) if one + other)
    yield from ((shot, ()) for shot in _flat(pattern.shots))
    behind = tuple(-offset for offset in _flat(pattern.sweep))
    for distance, target in enumerate(behind):
        yield from ((-target, ()), (target, behind[:distance]))


def _grade(code: int, pattern: Pattern) -> int:
    if code & ROYAL:
        return enc.BY_KING
    return (
        enc.BY_LIGHT if pattern.value <= LIGHT else enc.BY_MIDDLE if pattern.value <= MIDDLE else enc.BY_HEAVY
    )
