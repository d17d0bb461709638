"""Checks that a stored game agrees with its move log."""

from collections.abc import Sequence

from bot.games.export import replayed
from club.game import Game, Ply, Status
from rules import RulesError


def fault_in(game: Game, log: Sequence[Ply]) -> str | None:
    """What is wrong with a game, if anything."""
    try:
        if not log:
            begun = game.ply or game.status is Status.PLAYING
            setup = game.setup()
            at_setup = game.fen in (setup.diagram.fen, setup.chosen_fen)
            return None if at_setup and not begun else "its move log is missing"
        start, moves = replayed(game, log)
    except RulesError as error:
        return f"its move log does not replay: {error.reason}"
    reached = list(enumerate([start.fen, *(move.after.fen for move in moves)]))
    if reached != [(ply.number, ply.fen) for ply in log] or reached[-1] != (game.ply, game.fen):
        return "its move log does not lead to its position"
    return None
