"""The two records that hold all state."""

from typing import Annotated

from engine.compiled.encoding import CELLS, CODES, NEURONS, ROW
from engine.compiled.record import NumbaRecord, Numbers
from engine.compiled.terms import TERMS

PADDED = CELLS + 24
"""With rows a power of two long, all pieces would compete for the same few lines of the CPU's cache."""
MOST_MEN = 64
"""Of one side. A board has at most 14 files, and a side starts on a few ranks of them."""
MOST_PLIES = 100
MOST_HEIGHT = 2 * MOST_PLIES + 32
"""Edits in progress. A ply or play is at most two, and the exact tests for mate add a few turns."""
MOST_EDITS = 8 * MOST_HEIGHT
MOST_MOVES = 8192
"""In one position. The most would be 27 Europan Archers, with at most 272 moves each."""
MOST_EARLIER = 152
"""Positions of the game before the search's own. After 150 without a capture or Pawn move it is drawn."""
MOST_STEPS = 16_384
"""Entries in each of the lists from which all of a game's pieces take theirs. `export` checks it."""
MOST_CHECKS = 64
"""Possible checks that the evaluation looks at for one side."""
MOST_TURNS = 1 << 19
"""Of Combination Chess, in one listing. The rest are left out."""
MOST_ENTRIES = 1 << 20
"""Of the transposition table and of the evaluations: together 24 MB."""
HISTORY_SIZE = 1 << 18
VISITED_SIZE = 1 << 18
SAVED = 12
"""How many numbers `begin_edit` may save."""
MOST_INPUTS = 1 << 13
"""Of a game's network."""
NETWORK_STAGES = 32
RIGHTS = 16


class NetworkTables:
    """See `evaluation.network`. These come first in the record, so that each row begins a cache line."""

    input_weights: Annotated[Numbers, "i2", MOST_INPUTS, NEURONS]
    output_weights: Annotated[Numbers, "i2", NETWORK_STAGES + 1, 2, NEURONS]
    """By the stage of the game, from its end."""
    sums: Annotated[Numbers, "i2", 2, NEURONS]
    inputs: Annotated[Numbers, "u2", 2, 2 * MOST_MEN + 2 * RIGHTS]
    piece_input: Annotated[Numbers, "u2", 4, CODES]
    square_input: Annotated[Numbers, "u2", 4, CELLS]
    """By view: White's, White's mirrored, Black's, Black's mirrored. The two add up to an input."""
    right_input: Annotated[Numbers, "u2", 2, RIGHTS]
    """By the viewing side and the number of a bit in `rights`."""
    has_network: int


class RuleTables(NetworkTables):
    """A game's rules, by piece code unless stated. A pair of `_first` and `_end` bounds a piece's entries."""

    files: int
    ranks: int
    turn_halves: int
    """Zero where a turn is one move."""
    style: Annotated[Numbers, "u1", CODES]
    path_first: Annotated[Numbers, "u2", CODES]
    path_end: Annotated[Numbers, "u2", CODES]
    """Its paths, as entries in the `step_` lists."""
    sight_first: Annotated[Numbers, "u2", CODES]
    leap_first: Annotated[Numbers, "u2", CODES]
    sight_end: Annotated[Numbers, "u2", CODES]
    """What it attacks: by slides, and then by leaps. Two leaps count as one, whatever is between."""
    shot_first: Annotated[Numbers, "u2", CODES]
    shot_end: Annotated[Numbers, "u2", CODES]
    token_first: Annotated[Numbers, "u2", CODES]
    token_end: Annotated[Numbers, "u2", CODES]
    step_offset: Annotated[Numbers, "i2", MOST_STEPS]
    step_skip: Annotated[Numbers, "u2", MOST_STEPS]
    """The entry with which to go on if the square is not empty."""
    step_twin: Annotated[Numbers, "u1", MOST_STEPS]
    """Whether an earlier path of the piece leads to the same square."""
    step_grade: Annotated[Numbers, "u1", MOST_STEPS]
    """The bit of `cover` that an attack sets."""
    step_gate: Annotated[Numbers, "i2", MOST_STEPS]
    step_price: Annotated[Numbers, "u2", MOST_STEPS]
    """Of a move for tokens: the offset of a further square that must be empty, and its price."""
    line_first: Annotated[Numbers, "u2", CODES, PADDED]
    """By code and offset: where in `lines` its ways to attack that square begin, or 0."""
    lines: Annotated[Numbers, "i2", 4 * MOST_STEPS]
    """Ways, each a length and that many offsets of squares that must not block. A length of -1 ends them."""
    blocks: Annotated[Numbers, "u1", CODES, CODES]
    """By the attacker's code and a cell: whether that cell blocks its way."""
    shoots: Annotated[Numbers, "u1", CODES, PADDED]
    """By code and offset: whether it captures there without landing."""
    pawn_attack_count: Annotated[Numbers, "u1", 2]
    pawn_attacks: Annotated[Numbers, "i2", 2, MOST_MEN, 2]
    """By side: pairs of an offset and the code of a Pawn that captures there."""
    longest_step: Annotated[Numbers, "u1", CODES]
    leaps_ahead: Annotated[Numbers, "u1", CODES]
    ahead: Annotated[Numbers, "i2", CODES]
    """The offset of one step the way a Pawn or a piece with a facing goes."""
    sweep_range: Annotated[Numbers, "u1", CODES]
    first_facing: Annotated[Numbers, "u1", CODES]
    steps_twice: Annotated[Numbers, "u1", CODES]
    hops: Annotated[Numbers, "u1", CODES]
    unique: Annotated[Numbers, "u1", CODES]
    minor: Annotated[Numbers, "u1", CODES]
    """It cannot mate alone."""
    shade_bound: Annotated[Numbers, "u1", CODES]
    promotion_count: int
    promotions: Annotated[Numbers, "u1", 2, MOST_MEN]
    """By side: codes. Of a piece with facings, only the first."""
    castles: Annotated[Numbers, "i2", 4, 4]
    """By the number of its bit in `rights`: the King's square and target, and the corner's."""
    rights_lost: Annotated[Numbers, "u2", CELLS]
    token_bits: Annotated[Numbers, "u2", 2]
    """By side: the bit of `rights` for its first token, or 0. Those for its others follow."""
    tokens: int
    """How many a side starts with."""
    ranks_out: Annotated[Numbers, "u1", 2, CELLS]
    """By side and square: how far from its first rank."""
    distance: Annotated[Numbers, "u1", PADDED]
    """By offset, in King's steps."""
    sighting: Annotated[Numbers, "i4", 2, CODES]
    """By side and cell: the `SEES_` bits that the cell allows."""
    bearing: Annotated[Numbers, "i4", CODES, PADDED]
    """By code and the offset from a square to the enemy King: the `SEES_` bits that this allows."""
    aligned: Annotated[Numbers, "u1", CELLS]
    """By offset: whether it is along a rank, file or diagonal."""
    piece_keys: Annotated[Numbers, "i8", CODES, PADDED]
    """Random numbers for hashing. The rows below the first piece's code serve for the rest of the state."""


class Weights(RuleTables):
    """What the evaluation knows of a game. A *pair* holds a middlegame and an endgame score (`terms`)."""

    weights: Annotated[Numbers, "i8", TERMS]
    first_term: Annotated[Numbers, "u2", CODES]
    """Where the terms of that kind of piece begin."""
    placement: Annotated[Numbers, "i8", CODES, PADDED]
    """The pair for a piece on a square, its value included, for White."""
    value: Annotated[Numbers, "i4", CODES]
    """One figure, for judging exchanges. Zero for a King."""
    force: Annotated[Numbers, "i4", CODES]
    """The rules' value of a piece that is no Pawn or King. The stage of the game goes by these."""
    full_force: int
    usual_mobility: Annotated[Numbers, "i2", CODES]
    cheapest: Annotated[Numbers, "i4", 128]
    """By `cover`: about what the cheapest attacker is worth."""
    progress: Annotated[Numbers, "u1", ROW]
    """By a Pawn's `ranks_out`: from 0 at home to `ONE` just before it promotes."""


class FastBoard(Weights, NumbaRecord):
    """A position, and how to take back the edits that led to it."""

    cells: Annotated[Numbers, "u1", CELLS]
    men: Annotated[Numbers, "u2", 4, MOST_MEN]
    """Squares, in no order: White's officers and King, Black's, White's Pawns, Black's."""
    men_count: Annotated[Numbers, "i4", 4]
    slot: Annotated[Numbers, "u1", CELLS]
    """By square: its place in `men`."""
    kings: Annotated[Numbers, "i4", 2]
    counts: Annotated[Numbers, "u1", CODES]
    pawn_ranks: Annotated[Numbers, "u2", 2, ROW]
    """By side and file: a bit for each rank that has a Pawn of its."""
    forces: Annotated[Numbers, "i4", 2]
    standing: int
    """The sum of `placement`."""
    men_key: int
    marks: Annotated[Numbers, "i4", 3 * CELLS]
    """What holds of a square for one turn only: see `board.mark`."""

    side: int
    ply: int
    """Turns since the position that was loaded."""
    rights: int
    clock: int
    halves: int
    hop: int
    """The friend's square on which a Knight has landed, or 0. That Knight is not in `cells`."""
    hopper: int
    passed_key: int
    """Of the squares on which the mover may capture en passant."""
    passing_key: int
    """Of those that the mover's Pawns have passed in this turn."""
    used_key: int
    """Of what the mover's pieces have done in this turn."""

    height: int
    saved: Annotated[Numbers, "i8", MOST_HEIGHT, SAVED]
    edit_count: int
    edits: Annotated[Numbers, "i4", MOST_EDITS, 2]
    """A square and its earlier code; or, from `CELLS` up, a place in `marks` and its earlier value."""
    earlier_count: int
    keys: Annotated[Numbers, "i8", MOST_EARLIER + MOST_HEIGHT]
    """Of the game's earlier positions, and then by ply."""
    drawn_clock: int

    cover: Annotated[Numbers, "u1", 2, CELLS]
    """By side and square: what attacks it. It is filled by the evaluation."""
    check_count: Annotated[Numbers, "i4", 2]
    checks: Annotated[Numbers, "i4", 2, MOST_CHECKS]
    """By side: pieces and squares from which they might check."""
    scratch: Annotated[Numbers, "i4", CELLS]
    tracing: int
    trace: Annotated[Numbers, "i4", TERMS]
    """While `tracing`, the evaluation adds up here how often each term applies, for White."""

    floor: int
    top: int
    """This position's moves are `moves[floor:top]`. Generating again replaces them."""
    moves: Annotated[Numbers, "i8", MOST_HEIGHT * MOST_MOVES]
    merits: Annotated[Numbers, "i4", MOST_HEIGHT * MOST_MOVES]


class Search(NumbaRecord):
    """What one search has learnt, and when it must stop. Arrays go by the board's height unless stated."""

    nodes: int
    most_nodes: int
    halted: int
    """Another thread may set it."""
    line_length: Annotated[Numbers, "i4", MOST_HEIGHT]
    line: Annotated[Numbers, "i8", MOST_HEIGHT, MOST_HEIGHT]
    """The best moves from that height on."""
    extras: Annotated[Numbers, "i4", MOST_HEIGHT]
    """By how much the evaluation there was above its `glance`."""
    statics: Annotated[Numbers, "i4", MOST_HEIGHT]
    arrivals: Annotated[Numbers, "i4", MOST_HEIGHT]
    """The piece and target of the move that was made there, or 0."""
    killers: Annotated[Numbers, "i8", MOST_HEIGHT, 2]
    barred: Annotated[Numbers, "i8", MOST_HEIGHT]
    """A move that the search leaves out there, while it tests whether that is the only good one."""
    proofs: Annotated[Numbers, "i8", MOST_HEIGHT]
    """The move that last settled a test for mate there."""
    reductions: Annotated[Numbers, "u1", 64, 64]
    """By depth and by how many moves have been tried."""
    history: Annotated[Numbers, "i2", HISTORY_SIZE]
    """How well quiet moves have done, alone and after other moves, by a hash."""
    entry_mask: int
    entries: Annotated[Numbers, "i8", MOST_ENTRIES, 2]
    evaluations: Annotated[Numbers, "i8", MOST_ENTRIES]
    """By a position's key, like `entries`: that key with the evaluation in its low bits."""
    salt: int
    visited: Annotated[Numbers, "i8", VISITED_SIZE]
    """Keys of unfinished turns. One may be overwritten, which costs only time."""
    steps: Annotated[Numbers, "i8", 4]
    """The turn being walked."""
    turn_count: int
    turns: Annotated[Numbers, "i8", MOST_TURNS, 4]
