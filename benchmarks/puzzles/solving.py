"""Whether a position is a puzzle: at each of the solver's moves, one move wins and no other does."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from club.training.deeds import is_mate
from club.training.puzzles import Goal, Puzzle
from club.training.reasons import winnings
from engine.compiled.one_move.mates import prove
from engine.levels import best_play
from engine.player import open_tree, think
from engine.scores import MATE, MATING, Variation, moves_to_mate
from rules import FACINGS, Move, Position

MINING_NODES = 8_000
RECHECK_NODES = 10 * MINING_NODES
MOST_DOUBTS = 50
"""A puzzle is dropped if more turns than this seem to win at first sight."""
MOST_MOVES = 3
"""Of the solver's."""
LEAST_WINNINGS = 1.5
"""In Pawns."""


class Standard(NamedTuple):
    nodes: int
    wins: int
    """The least score, in hundredths of a Pawn, of the move that wins."""
    fails: int
    """The most of any other."""


MINING = Standard(MINING_NODES, wins=300, fails=80)
RECHECK = Standard(RECHECK_NODES, wins=220, fails=140)
DEFENCE_SLACK = 0.3
"""By this share of its score, the defence may be worse than what a deeper search prefers."""


class Solution(NamedTuple):
    moves: tuple[Move, ...]
    goal: Goal
    any_facing: bool = False


def best_of(position: Position, nodes: int, allowed: Callable[[str], bool] | None = None) -> Variation:
    """With no move allowed, a line that is lost."""
    strength = best_play(nodes)._replace(
        foresight=1 if allowed is None or not position.variant.stepped else 0
    )
    return next(iter(think(position, strength, allowed=allowed).lines), Variation((), -MATE))


def solve(start: Position, worth_a_look: Callable[[Sequence[Move]], bool]) -> Solution | None:
    """The puzzle in a position, if there is one. `worth_a_look` sees the best line before it is tested."""
    best = best_of(start, MINING.nodes)
    line = _played(start, best.moves)
    if best.score < MINING.wins or not worth_a_look(line):
        return None
    if (mate := moves_to_mate(best.score)) is not None:
        return _mate(start, mate) if mate <= (1 if start.variant.stepped else MOST_MOVES) else None
    if winnings(start, line[:8], start.turn).net < LEAST_WINNINGS:
        return None
    if start.variant.stepped:
        spare = start.draft(line[0].coordinates).halves_left
        return Solution((line[0],), Goal.WIN) if not spare and is_only_win(start, line[0], MINING) else None
    moves: list[Move] = []
    position = start
    while len(moves) < 2 * MOST_MOVES and MINING.wins <= best.score < MATING:
        move = position.move(best.moves[0])
        if moves and not move.removed and winnings(start, moves, start.turn).net >= LEAST_WINNINGS:
            break
        if not is_only_win(position, move, MINING):
            if is_only_win(position, move, MINING, any_facing=True):
                return Solution((*moves, move), Goal.WIN, any_facing=True)
            break
        moves += move, move.after.move(best_of(move.after, MINING.nodes).moves[0])
        if not (position := moves[-1].after).can_move():
            return None
        best = best_of(position, MINING.nodes)
    return Solution(tuple(moves[:-1]), Goal.WIN) if moves and best.score < MATING else None


def sequel_of(start: Position, solution: Sequence[Move]) -> tuple[str, ...] | None:
    """The best play after a solution until its material is won. None if that takes too long to show."""
    if start.variant.stepped or is_mate(solution[-1]):
        return ()
    later = _played(solution[-1].after, best_of(solution[-1].after, RECHECK.nodes).moves)
    if winnings(start, [*solution, *later], start.turn).net < LEAST_WINNINGS:
        return None
    return next(
        tuple(move.coordinates for move in later[:length])
        for length in range(len(later) + 1)
        if winnings(start, [*solution, *later[:length]], start.turn).net >= LEAST_WINNINGS
    )


def is_only_win(position: Position, move: Move, standard: Standard, *, any_facing: bool = False) -> bool:
    """Whether no other move wins, except other mates. With `any_facing`, all its facings must win."""
    base, mates = move.coordinates.partition("(")[0], is_mate(move)
    same = {f"{base}({facing})" for facing in FACINGS} if any_facing else {move.coordinates}
    if any_facing and not (
        move.coordinates in same and move.actions[0].piece.facing and move.origin != move.target
    ):
        return False

    def is_other(coordinates: str) -> bool:
        if coordinates in same or not (mates or position.variant.stepped):
            return coordinates not in same
        other = position.move(coordinates)
        return not is_mate(other) if mates else other.after.key != move.after.key

    if best_of(position, standard.nodes, is_other).score > standard.fails:
        return False
    return not any_facing or all(
        _score(position.move(each), standard.nodes // 4) >= standard.wins for each in sorted(same)
    )


def holds_up(puzzle: Puzzle) -> bool:
    """Whether a deeper search agrees: each move wins, no other does, and the defence is the best."""
    position, moves = puzzle.line()
    for number, move in enumerate(moves):
        if number % 2 == 0:
            if not is_only_win(
                position, move, RECHECK, any_facing=puzzle.any_facing and number == len(moves) - 1
            ):
                return False
            if puzzle.goal is Goal.WIN and not _wins_against(move, moves[number + 1 : number + 2]):
                return False
        position = move.after
    if puzzle.goal is Goal.MATE:
        return is_proved_mate(puzzle)
    return not puzzle.variant.stepped or _is_only_winning_turn(puzzle.line()[0], moves[0])


def _is_only_winning_turn(position: Position, move: Move) -> bool:
    """The search leaves out most turns, so this looks at each, and further at any that seems to win."""
    tree, doubts = open_tree(position), []
    for choice in tree.every_turn():
        tree.make(choice)
        if tree.search(1, RECHECK.fails, RECHECK.fails + 1) > RECHECK.fails:
            doubts.append(choice)
        tree.unmake()
    others = [position.move(tree.spell(choice, ())[0]) for choice in doubts[:MOST_DOUBTS]]
    return len(doubts) <= MOST_DOUBTS and all(
        other.after.key == move.after.key or _score(other, MINING.nodes) <= RECHECK.fails for other in others
    )


def is_proved_mate(puzzle: Puzzle) -> bool:
    """By trying every move: only the solver's mate so soon, none sooner, and no defence lasts longer."""
    start, moves = puzzle.line()
    for number in range(0, len(moves) - 1, 2):
        position, left = moves[number - 1].after if number else start, (len(moves) - number + 1) // 2
        mating = [move for move in position.legal_moves() if _forces_mate(move, left)]
        if mating != [moves[number]] or open_tree(position).mate_within(left - 1):
            return False
    return is_mate(moves[-1])


def _forces_mate(move: Move, moves: int) -> bool:
    """Whether the side that made it mates within that many moves, itself included."""
    tree = open_tree(move.after)
    return not prove(tree.s, tree.b, 2 * moves - 2)


def _wins_against(move: Move, defence: Sequence[Move]) -> bool:
    if not move.after.can_move():
        return False
    best = best_of(move.after, RECHECK.nodes)
    if -best.score < RECHECK.wins or not defence or best.moves[0] == defence[0].coordinates:
        return -best.score >= RECHECK.wins
    return _score(defence[0], RECHECK.nodes) >= best.score * (1 + DEFENCE_SLACK)


def _mate(start: Position, length: int) -> Solution | None:
    moves: list[Move] = []
    for _ in range(length):
        position = moves[-1].after if moves else start
        move = position.move(best_of(position, MINING.nodes).moves[0])
        if not is_only_win(position, move, MINING):
            return None
        if not move.after.can_move():
            return Solution((*moves, move), Goal.MATE) if is_mate(move) else None
        moves += move, move.after.move(best_of(move.after, MINING.nodes).moves[0])
        if not moves[-1].after.can_move():
            return None
    return None


def _score(move: Move, nodes: int) -> int:
    """For the side that made it."""
    return -best_of(move.after, nodes).score if move.after.can_move() else MATE * move.after.in_check


def _played(position: Position, line: Sequence[str]) -> list[Move]:
    return position.line(line[:8])
