"""Choosing a move at a level, or searching with any limits. One thread of a process may think at a time."""

import random
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import lru_cache

from engine.boards import GameBoard
from engine.levels import MOST_SECONDS, Strength, finishing, require_time, strength_of
from engine.move_tree import MoveTree
from engine.root import MOST_EFFORT, Report, Root
from engine.scores import Thought
from engine.tree import Tree, search_state
from engine.turn_tree import TurnTree
from engine.two_pieces import perfect_move
from engine.weights import Evaluation, first_guess
from rules import Illegal, Position, Variant

OPENING_MOVES = 6
OPENING_ERROR = 6
"""Even the best level errs this much in its first moves, so that games vary."""

PERFECT_LEVEL = 5
STRETCHED_LEVEL = 8
USUAL_MEN = 32
CROWDING = 1.3
"""Among more men a node costs more, by this power of their number, so there are fewer nodes."""
USUAL_SPEED = 330_000
"""Nodes a second, roughly. A search that is limited by time plans for that many."""
MOST_PLANNED = 10_000_000


def choose(
    position: Position,
    level: int,
    seed: int,
    seen: Sequence[Position] = (),
    seconds: float | None = None,
    *,
    hurried: bool = True,
) -> Thought:
    """The computer's move. The same arguments give the same move, unless time runs out before the nodes do.

    `seen` holds the game's earlier positions since the last capture or Pawn move. `seconds` replaces the
    usual limit; given more than usual, the top three levels also search more nodes. Unless `hurried`, there
    is no limit on time.
    """
    strength = strength_of(level, position.variant)
    seconds = MOST_SECONDS if seconds is None else require_time(seconds)
    if level >= PERFECT_LEVEL and (perfect := perfect_move(position)):
        return perfect
    nodes = strength.nodes
    if level >= STRETCHED_LEVEL:
        nodes = round(nodes * max(seconds / MOST_SECONDS, 1))
    crowd = max(len(position.diagram.pieces) / USUAL_MEN, 1)
    strength = strength._replace(nodes=round(nodes / crowd**CROWDING))
    if open_tree(position, board=_board_for(position, strength.tuned)).has_only_to_mate():
        strength = finishing(strength)
    if position.move_number <= OPENING_MOVES:
        strength = strength._replace(error=max(strength.error, OPENING_ERROR))
    return think(position, strength, seed, seen, seconds=seconds if hurried else None)


def think(
    position: Position,
    strength: Strength,
    seed: int = 0,
    seen: Sequence[Position] = (),
    *,
    lines: int = 1,
    depth: int = MOST_EFFORT,
    seconds: float | None = None,
    report: Report | None = None,
    board: GameBoard | None = None,
    continuing: bool = False,
    allowed: Callable[[str], bool] | None = None,
) -> Thought:
    """The best `lines`, searched until the nodes or `seconds` are spent, or `depth` is reached.

    Unless time or `halt` ends it, the same arguments give the same result. `board` may have other weights.
    If it is `continuing` the game of this process's last search, it uses what that found. It is then
    stronger, but does not repeat.
    With `allowed`, only moves whose coordinates it accepts are searched, and so there may be no line.
    """
    if not position.can_move():
        ending = "checkmate" if position.in_check else "stalemate"
        raise Illegal(f"{position.turn.label} has no move: the position is {ending}.")
    in_time = MOST_PLANNED if seconds is None else round(seconds * USUAL_SPEED)
    with nullcontext() if seconds is None else _halting_after(seconds):
        tree = open_tree(position, seen, board or _board_for(position, strength.tuned))
        planned = min(strength.nodes, in_time, MOST_PLANNED)
        if continuing:
            tree.widen_tables()
        else:
            tree.forget(planned)
        root = Root(tree, strength, random.Random(f"{seed} {position.fen}"), lines, allowed)
        return root.think(planned, depth, report)


def open_tree(position: Position, seen: Sequence[Position] = (), board: GameBoard | None = None) -> Tree:
    kind = TurnTree if position.variant.stepped else MoveTree
    return kind(board or _board_for(position, tuned=True), position, seen)


def _board_for(position: Position, tuned: bool) -> GameBoard:
    return _board_of(position.variant, position.variant.terms(position.diagram.extra), tuned)


@lru_cache(maxsize=6)
def _board_of(variant: Variant, terms: str, tuned: bool) -> GameBoard:
    return GameBoard(variant, terms, None if tuned else Evaluation(first_guess(variant.patterns(terms))))


def halt() -> None:
    """From any thread: make the search return its best move so far, and later ones too until `resume`."""
    search_state().halted = True


def resume() -> None:
    search_state().halted = False


@contextmanager
def _halting_after(seconds: float) -> Iterator[None]:
    timer = threading.Timer(seconds, halt)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        resume()
