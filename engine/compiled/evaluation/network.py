"""A small neural network, which stands in for all terms but material and squares at less cost.

Each side has its own *view* of the board: from its own end, and mirrored so that its King is on the right.
An *input* is a piece on a square, or a right, in that view, and has a row of weights. The rows of a view are
added up, clipped and squared. The score is a weighted sum of the mover's result and the other side's. All is
in integers, so that every machine gets the same score.
"""

import numpy as np

from engine.compiled.board import PAWNS, file_of
from engine.compiled.encoding import NEURONS
from engine.compiled.evaluation.pawns import is_passed
from engine.compiled.evaluation.tally import STAGES, stage_of
from engine.compiled.instructions import sum_rows
from engine.compiled.jit import compiled
from engine.compiled.state import NETWORK_STAGES, FastBoard

FULL_SHIFT = 9
FULL = 1 << FULL_SHIFT
"""Where a neuron is clipped. An output weight is what it then adds, in hundredths of a Pawn."""
BIAS = 0
"""The input that every position has."""


@compiled
def list_inputs(b: FastBoard) -> int:
    """Fill `inputs`, the mover's view first, and return how many each view has."""
    own = 2 * b.side + (2 * file_of(b.kings[b.side]) < b.files)
    other = 2 * (b.side ^ 1) + (2 * file_of(b.kings[b.side ^ 1]) < b.files)
    b.inputs[0, 0] = b.inputs[1, 0] = BIAS
    count, plane = 1, b.files * b.ranks
    for group in range(4):
        for number in range(b.men_count[group]):
            square = b.men[group, number]
            code = b.cells[square]
            shift = plane * is_passed(b, group - PAWNS, square) if group >= PAWNS else 0
            b.inputs[0, count] = b.piece_input[own, code] + b.square_input[own, square] + shift
            b.inputs[1, count] = b.piece_input[other, code] + b.square_input[other, square] + shift
            count += 1
    rights, bit = b.rights, 0
    while rights >> bit:
        b.inputs[0, count], b.inputs[1, count] = b.right_input[b.side, bit], b.right_input[b.side ^ 1, bit]
        count += rights >> bit & 1
        bit += 1
    return count


@compiled
def judge_by_network(b: FastBoard) -> int:
    """What the position is worth to the mover beyond its `glance`."""
    count, stage = list_inputs(b), stage_of(b) * NETWORK_STAGES // STAGES
    total = np.int32(0)
    for view in range(2):
        sum_rows(b.sums, b.input_weights, b.inputs, view, count)
        for neuron in range(NEURONS):
            level = min(max(b.sums[view, neuron], 0), FULL)
            total = np.int32(total + (level * level >> FULL_SHIFT) * b.output_weights[stage, view, neuron])
    return int(total) >> FULL_SHIFT
