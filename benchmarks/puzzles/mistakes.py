"""The moves in quick games of self-play that may have thrown away a game that was not yet lost."""

from collections.abc import Iterator, Sequence
from functools import partial

from benchmarks.matches.games import opening
from benchmarks.puzzles.solving import MINING, RECHECK
from benchmarks.tuning.self_play import QuickPlayer, QuickPly, quick_game
from engine.boards import GameBoard
from engine.levels import best_play
from engine.player import open_tree, think
from engine.tree import Choice
from rules import Move, Position, Result, Variant

PLAYERS = (60, 200, 700)
"""Their nodes. Weak players leave easy puzzles, and the others harder ones."""
STILL_ALIVE = -150
"""Before the mistake, its maker stood no worse than this."""
FAR_AHEAD = 1_200
LONG_PLIES = 60
GLANCE = best_play(1_000)._replace(foresight=0)


def mistakes(variant: Variant, seeds: range) -> Iterator[tuple[int, Position, Move]]:
    """Each with its game's seed and the position before it."""
    players = [[QuickPlayer(partial(GameBoard, variant), nodes) for _ in range(2)] for nodes in PLAYERS]
    found_in = _careless_turns if variant.stepped else _losing_moves
    for seed in seeds:
        position, moves = opening(variant, seed)
        for move in moves:
            position = position.move(move).after
        for before, mistake in found_in(position, players[seed % len(players)]):
            yield seed, before, mistake


def _losing_moves(start: Position, players: Sequence[QuickPlayer]) -> Iterator[tuple[Position, Move]]:
    """The side that errs at a ply may be found out only three plies later."""
    plies = quick_game(start, players)[1]
    likely = [
        number
        for number, ply in enumerate(plies)
        if _own_score(ply) > STILL_ALIVE
        and any(_own_score(each) >= MINING.wins for each in plies[number + 1 : number + 4 : 2])
    ]
    for number, played in enumerate(replayed(start, plies[: max(likely, default=-1) + 1])):
        if number in likely:
            yield played


def _careless_turns(start: Position, players: Sequence[QuickPlayer]) -> Iterator[tuple[Position, Move]]:
    """The turn that a player who overlooks threats would make, at each point of a long game.

    The quick players themselves seldom leave a position that only one whole turn wins.
    """
    plies = quick_game(start, players, lambda scores, _: Result.DRAW if len(scores) > LONG_PLIES else None)[1]
    for ply, (position, _) in zip(plies, replayed(start, plies[:-1]), strict=False):
        if _own_score(ply) <= STILL_ALIVE:
            continue
        move = _move(position, open_tree(position).choices(PLAYERS[-1], careless=True)[0])
        if open_tree(move.after).mate_within(1) or (_own_score(ply) < FAR_AHEAD and _has_one_win(move.after)):
            yield position, move


def _has_one_win(position: Position) -> bool:
    scores = [line.score for line in think(position, GLANCE, lines=2).lines] if position.can_move() else []
    return len(scores) > 1 and scores[0] >= RECHECK.wins and scores[1] <= RECHECK.fails


def replayed(position: Position, plies: Sequence[QuickPly]) -> Iterator[tuple[Position, Move]]:
    for ply in plies:
        yield position, (move := _move(position, ply.choice))
        position = move.after


def _move(position: Position, choice: Choice) -> Move:
    return position.move(open_tree(position).spell(choice, ())[0])


def _own_score(ply: QuickPly) -> int:
    return -ply.score if ply.side else ply.score
