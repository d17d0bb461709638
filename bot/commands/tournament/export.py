"""`tournament export`: the record of an event, as files."""

from bot.chat.limits import FILES
from bot.chat.messages import Privacy
from bot.commands.tournament import select
from bot.commands.tournament.select import EventArgs
from bot.dispatch import Context, Registry, Replies
from bot.tournaments import text as event_text
from bot.tournaments.event_with_players import EventWithPlayers
from bot.tournaments.export import event_files

registry = Registry(select.TOPIC)


@registry.command(
    "tournament export",
    "Get the games, standings, a web page, the FIDE report and the log as files",
    privacy=Privacy.PUBLIC,
    example="tournament export Cup",
)
async def export(ctx: Context, args: EventArgs, reply: Replies) -> None:
    stored = await select.find(ctx, args.name)
    ctx.spend(FILES)
    async with ctx.costly() as costly:
        roster = await EventWithPlayers.of(ctx.read, await ctx.read.tournaments.get(stored.id))
        games = await ctx.read.tournaments.game_versions(
            each.game for each in roster.event.pairings if each.game
        )
        state = roster.stored.version, games, roster.names
        files = await costly.run(event_files, ctx.app.db.path, stored.id, ctx.request.upload_limit, state)
    text = (
        f" · {event_text.state(roster.event)}. Here is its record, with the log of every move and decision."
    )
    reply.say(roster.title, text, files=files)
