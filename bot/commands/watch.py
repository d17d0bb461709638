"""`watch`: following other people's game by direct message."""

from bot.chat.limits import MAX_WATCHED, MAX_WATCHERS
from bot.chat.messages import Choice, Typed
from bot.commands.common.options import GAME
from bot.commands.common.select_game import GOING_TO_WATCH, MAX_LISTED, pointed_at, select_game
from bot.commands.common.show_board import show_board
from bot.dispatch import Arguments, Context, Registry, Replies, TextOption
from bot.games.game_with_players import all_with_players
from rules import Refusal

registry = Registry("Playing")


class WatchArgs(Arguments):
    what = TextOption("A game's id, or off to stop", positional=True, limit=300)
    game = GAME


@registry.command(
    "watch",
    "Get each move of a game by direct message",
    example="watch game=k3f9",
    more="It ends with the game. “watch off” stops all, or with game= one.",
)
async def watch(ctx: Context, args: WatchArgs, reply: Replies) -> None:
    stopping, me = (args.what or "").lower() in ("off", "stop"), ctx.person
    word = args.game or (None if stopping else args.what)
    watched = await ctx.read.watchers.games(me.id)
    if stopping:
        named = await pointed_at(ctx, word, GOING_TO_WATCH)
        async with ctx.transaction() as tx:
            await tx.tables.watchers.remove(me.id, [named.id] if named else watched)
        return reply.say(f"You no longer watch {named.id if named else 'any game'}.")
    game_id = await _meant(ctx, word, reply)
    if game_id is None:
        return None
    seated = reply.about(await select_game(ctx, game_id, GOING_TO_WATCH))
    if seated.game.color_of(me.id):
        raise Refusal(
            "That game is your own. To get its boards by direct message, change a setting.",
            "settings notices=direct",
        )
    async with ctx.transaction() as tx:
        if game_id not in watched:
            if len(watched) >= MAX_WATCHED:
                raise Refusal(f"You watch {MAX_WATCHED} games, which is the limit.", "watch off")
            if len(await tx.tables.watchers.of(game_id)) >= MAX_WATCHERS:
                raise Refusal(
                    f"{MAX_WATCHERS} people watch that game, which is the limit.", f"board game={game_id}"
                )
            await tx.tables.watchers.add(game_id, me.account_id, ctx.community.id)
    await show_board(
        ctx, reply, seated, footer=("I will send you each move. ", Typed("watch off"), " stops that.")
    )


async def _meant(ctx: Context, word: str | None, reply: Replies) -> str | None:
    """The game that is pointed at, or the only one of other people. With several, the reply lists them."""
    if game := await pointed_at(ctx, word, GOING_TO_WATCH):
        return game.id
    others = [game for game in await ctx.games_in_view(MAX_LISTED) if not game.color_of(ctx.person.id)]
    if not others:
        raise Refusal("Nobody else is playing here just now.", "games all=yes")
    if len(others) == 1:
        return others[0].id
    seated = await all_with_players(ctx.read, others)
    reply.say(
        "Which game?", choices=tuple(Choice(each.title, f"watch game={each.game.id}") for each in seated)
    )
    return None
