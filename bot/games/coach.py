"""What the computer says, at its lowest levels, when its opponent's move loses material or allows mate."""

from bot.chat.messages import Bold, Code, Text
from bot.games.game_with_players import GameWithPlayers
from bot.games.opinions import Care, opinion
from bot.tasks import off_loop
from club.training.reasons import Reason, refutation
from engine.pool import Pool, Priority

HIGHEST_LEVEL = 3
LEAST_DROP = 90
"""In hundredths of a Pawn. Material that is given for less loss than this was a sound sacrifice."""


def reason_text(reason: Reason) -> Text:
    return reason.lead, Code(reason.san) if reason.san else None, reason.rest


async def warning(engine: Pool, seated: GameWithPlayers) -> Text:
    """One line about the move that the computer is about to answer, or None."""
    game = seated.game
    wanted = seated.person(game.turn.other).preferences.coach and (game.terms.level or 0) <= HIGHEST_LEVEL
    if not (wanted and game.last):
        return None
    before, move = await off_loop(game.last.replay, game.variant)
    best, reply = [await opinion(engine, each, Care.GLANCE, Priority.MOVE) for each in (before, move.after)]
    if best.score + reply.score < LEAST_DROP:
        return None
    reason = await off_loop(refutation, before, move, best, reply)
    if reason is None:
        return None
    return Bold("Coach:"), " ", Code(move.san), " ", reason_text(reason), "."
