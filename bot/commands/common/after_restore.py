"""After a restore, players still have the threads and boards of games that began after the backup."""

from bot.dispatch.context import Context
from club.durations import DAY

WARY_DAYS = 30
WHY_ASKED = (
    "I was put back from a backup, and do not know which game this thread or message is about. "
    "If it began after the backup, I no longer have it."
)


async def may_mean_a_lost_game(ctx: Context) -> bool:
    """For a request that points at no known game: whether to ask rather than take the sender's only one."""
    thread = ctx.request.place.thread
    restored = (thread or ctx.request.reply_to) and await ctx.read.notes.restored()
    if not restored or ctx.app.now() > restored + WARY_DAYS * DAY:
        return False
    going = await ctx.read.games.going(ctx.person.id)
    homes = [(await ctx.read.communities.address(game.place)).thread for game in going]
    return thread is None or thread not in homes
