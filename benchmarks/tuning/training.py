"""Training a network on the positions of self-play, and on others near them.

The games alone are too few to teach it all that the terms know. So from each position it also walks a few
random moves. A position on the way gets the first one's target, moved by the change in the sum of the terms.
"""

import mmap
from math import exp

import numpy as np

from benchmarks.tuning.fit import Targets
from benchmarks.tuning.jit import helper
from benchmarks.tuning.replay import Array, is_ordinary, restore
from benchmarks.tuning.samples import Samples
from engine.boards import GameBoard
from engine.compiled.board import rewind, unmake
from engine.compiled.encoding import NEURONS
from engine.compiled.evaluation.network import BIAS, FULL, list_inputs
from engine.compiled.evaluation.tally import STAGES, stage_of
from engine.compiled.evaluation.total import glance, sum_terms
from engine.compiled.instructions import sum_rows
from engine.compiled.one_move.exchanges import wins_at_least
from engine.compiled.one_move.make import in_check, make_if_legal
from engine.compiled.one_move.moves import ALL_FACINGS, list_moves
from engine.compiled.state import FastBoard
from engine.network import OUTPUTS, NetworkTable, input_rows, input_sizes

BATCH = 1024
"""Positions of the games, for each step of the optimiser."""
TRIES = 4
"""For a move of the walk that is legal and loses no material."""
NEIGHBOURS = 2
STRIDE = 4
"""The plies from one neighbour to the next. Every second walk begins with one fewer, so both sides move."""
RATE = 2e-3
WARM_UP = 50
DECAY, QUICK, SLOW = np.float32(0.05), np.float32(0.1), np.float32(0.01)
"""Of AdamW: how fast weights shrink, and how fast the means of a slope and of its square follow it."""
TINY = np.float32(1e-20)
"""It keeps the means of an unused weight from becoming subnormal numbers, which are slow."""
SURE = 0.002
"""No target is nearer than this to a certain result."""
OUTPUT_ROWS = 4
SCARCE = 250
"""With this many positions for each input, targets lie halfway between the games' and the sum of the terms.
Otherwise a network would learn the luck of a few games by heart."""


@helper
def _learn(b: FastBoard, target: float, scale: float, weights: Array, slopes: Array, sums: Array) -> None:
    """Add to `slopes` those of the error in this position. The last rows of both are for the outputs."""
    count, outputs = list_inputs(b), len(weights) - OUTPUT_ROWS
    middle = np.float32(stage_of(b) / STAGES)
    ending, score = np.float32(1) - middle, np.float32(glance(b) / scale)
    for view in range(2):
        sum_rows(sums, weights, b.inputs, view, count)
        for neuron in range(NEURONS):
            level = sums[view, neuron] = min(max(sums[view, neuron], np.float32(0)), np.float32(1))
            output = middle * weights[outputs + view, neuron] + ending * weights[outputs + 2 + view, neuron]
            score += level * level * output
    expected = 1 / (1 + exp(-score))
    # Mostly the slope of the squared error, which cares little by how much a won game is won.
    error = np.float32((expected - 1 / (1 + exp(-target))) * (0.25 + 3 * expected * (1 - expected)))
    for view in range(2):
        for neuron in range(NEURONS):
            level = sums[view, neuron]
            output = middle * weights[outputs + view, neuron] + ending * weights[outputs + 2 + view, neuron]
            slopes[outputs + view, neuron] += error * level * level * middle
            slopes[outputs + 2 + view, neuron] += error * level * level * ending
            sums[view, neuron] = error * (level + level) * output * np.float32(level < 1)
        for number in range(count):
            row = np.uint64(b.inputs[view, number])
            for neuron in range(NEURONS):
                slopes[row, neuron] += sums[view, neuron]


@helper
def _wander(b: FastBoard, chance: int) -> int:
    """Make a random sound move without check, if one is soon found. `chance` is used up and returned."""
    list_moves(b, True, ALL_FACINGS)
    for _ in range(TRIES if b.top > b.floor else 0):
        chance = chance * 6364136223846793005 + 1442695040888963407
        move = b.moves[b.floor + (chance >> 33 & 0xFFFFFF) % (b.top - b.floor)]
        if wins_at_least(b, move, 0) and make_if_legal(b, move):
            if not in_check(b):
                break
            unmake(b)
    return chance


@helper
def _study(
    b: FastBoard,
    squares: Array,
    batch: tuple[Array, ...],
    scale: float,
    trust: float,
    work: tuple[Array, ...],
) -> None:
    cells, sides, rights, targets, chances = batch
    weights, slopes, sums = work
    for row in range(len(cells)):
        restore(b, squares, cells[row], sides[row], rights[row])
        surprise, chance = 0.0, chances[row]
        for neighbour in range(1 + NEIGHBOURS):
            for _ in range(STRIDE - (neighbour == 1 and row % 2) if neighbour else 0):
                chance = _wander(b, chance)
            score, sign = sum_terms(b), 1 - 2 * b.side
            if not is_ordinary(b, score):
                break
            if not neighbour:
                surprise = trust * (targets[row] - sign * score / scale)
            _learn(b, score / scale + sign * surprise, scale, weights, slopes, sums)
        rewind(b, 0)


@helper
def _descend(weights: Array, slopes: Array, moments: Array, rate: np.float32) -> None:
    """One step of AdamW, on flat arrays."""
    for place in range(len(weights)):
        slope, slopes[place] = slopes[place], 0
        mean = moments[0, place] = moments[0, place] + QUICK * (slope - moments[0, place]) + TINY
        square = moments[1, place] = moments[1, place] + SLOW * (slope * slope - moments[1, place]) + TINY
        weights[place] -= rate * (mean / (np.sqrt(square) + SLOW) + DECAY * weights[place])


def train(
    board: GameBoard, samples: Samples, targets: Targets, start: NetworkTable | None, positions: int
) -> NetworkTable:
    """A network to go with the board's weights. It begins as `start`, or at random, and sees that many
    `positions` of the games, each with its neighbours.
    """
    rng, sizes, scale = np.random.default_rng(len(samples.scores)), input_sizes(board.game), targets.scale
    weights = _aligned(sum(sizes.values()) + OUTPUT_ROWS)
    inputs, outputs = weights[:-OUTPUT_ROWS], weights[-OUTPUT_ROWS:]
    if start:
        inputs[:], outputs[:] = (
            input_rows(board.game, start) / FULL,
            start[OUTPUTS].reshape(outputs.shape) / scale,
        )
    else:
        inputs[:], inputs[BIAS] = rng.normal(0, 0.03, inputs.shape), 0.2
        outputs[:] = np.outer([1, -1, 1, -1], rng.normal(0, 0.1, NEURONS))
    slopes, moments = _aligned(len(weights)), np.zeros((2, weights.size), np.float32)
    sure = np.clip(targets.chances, SURE, 1 - SURE)
    columns = samples.cells, samples.sides, samples.rights, np.log(sure / (1 - sure))
    steps, quiet, work = -(-positions // BATCH), np.flatnonzero(samples.quiet), (weights, slopes, _aligned(2))
    trust = len(quiet) / (len(quiet) + SCARCE * len(inputs))
    for step, plies in enumerate(np.resize(rng.permutation(quiet), (steps, BATCH))):
        batch = *(column[plies] for column in columns), rng.integers(1 << 62, size=BATCH)
        _study(board.board, board.squares, batch, scale, trust, work)
        rate = RATE * min((step + 1) / WARM_UP, 1) * (1 - step / steps)
        _descend(weights.ravel(), slopes.ravel(), moments, np.float32(rate))
    rows = np.split(np.rint(inputs * FULL).astype(np.int16), np.cumsum(list(sizes.values()))[:-1])
    return dict(zip(sizes, rows, strict=True)) | {
        OUTPUTS: np.rint(outputs * scale).astype(np.int16).reshape(2, 2, -1)
    }


def _aligned(rows: int) -> Array:
    """Zeros that begin a page of memory. Rows that straddle lines of the cache take twice as long."""
    return np.frombuffer(mmap.mmap(-1, 4 * rows * NEURONS), np.float32).reshape(rows, NEURONS)
