"""After a restore, players still have threads and boards of games that the backup does not hold."""

from bot.dispatch import Context
from club.durations import DAY

WARY_DAYS = 30
WHY_ASKED = (
    "I was put back from a backup, and do not know which game this thread or message is about. "
    "If it began after the backup, I no longer have it."
)


async def may_mean_a_lost_game(ctx: Context) -> bool:
    """Whether a request from an unknown thread, or in reply to an unknown message, may be for such a game.

    The bot then asks which game is meant, even if the sender has only one.
    """
    thread = ctx.request.place.thread
    restored = (thread or ctx.request.reply_to) and await ctx.read.notes.restored()
    if not restored or ctx.now() > restored + WARY_DAYS * DAY:
        return False
    going = await ctx.read.games.going(ctx.person.id)
    homes = [(await ctx.read.communities.address(seat.place)).thread for game in going for seat in game.seats]
    return thread is None or thread not in homes
