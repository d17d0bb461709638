"""`games` and `next`."""

from dataclasses import replace

from bot.chat.messages import Bold, Choice, Code, Text, Typed, joined, lines
from bot.commands.common.select_game import GOING, select_game
from bot.commands.common.show_board import show_board
from bot.dispatch import Arguments, Context, FlagOption, NumberOption, PersonOption, Registry, Replies
from bot.games import open_challenges, text as game_text
from bot.games.game_with_players import GameWithPlayers, all_with_players, name_of
from club.game import Game
from club.people import Person
from rules import Refusal
from rules.text import counted

registry = Registry("Playing")
PAGE = 15


class GamesArgs(Arguments):
    player = PersonOption("Whose games; leave it out for your own", positional=True)
    finished = FlagOption("List finished games instead")
    all = FlagOption("Everyone's games in this community and its club")
    page = NumberOption("Which part of a long list", bounds=(1, 10_000))


@registry.command("games", "List games and open challenges, those that wait for you first")
async def games(ctx: Context, args: GamesArgs, reply: Replies) -> None:
    word, page = args.player, args.page or 1
    finished = args.finished or (word or "").lower() in ("finished", "past", "over")
    if (args.all and not word) or (word or "").lower() == "all":
        return await _list_all(ctx, reply, page, finished=bool(finished))
    person = await ctx.person_named(word) if word and (ctx.user_named(word) or not finished) else ctx.person
    found, footer = await (_finished if finished else _going)(ctx, person, (page - 1) * PAGE)
    shown, kind = await all_with_players(ctx.read, found[:PAGE]), "finished games" if finished else "games"
    heading = f"’s {kind}:" if shown else (f" has no {kind} here. ", Typed("play"), " starts one.")
    rows = [await _game_line(ctx, each) for each in shown]
    more = ("More: add ", Code(f"page={page + 1}")) if len(found) > PAGE else None
    choices = tuple(Choice(each.title, f"board game={each.game.id}", typed="") for each in shown)
    reply.say(lines((name_of(person), heading), *rows, more, footer), choices=choices)


async def _list_all(ctx: Context, reply: Replies, page: int, *, finished: bool) -> None:
    if ctx.request.place.direct:
        raise Refusal("Ask for everyone's games in a server or a room.", "games")
    listing = ctx.read.games.finished_in if finished else ctx.read.games.going_in
    found = await listing(ctx.community.fellows, PAGE + 1, (page - 1) * PAGE)
    shown = await all_with_players(ctx.read, list(filter(ctx.can_see, found[:PAGE])))
    where = "in this club" if len(ctx.community.fellows) > 1 else "here"
    heading = f"{'Finished games' if finished else 'Games in play'} {where}:{'' if shown else ' none.'}"
    more = ("More: add ", Code(f"page={page + 1}")) if len(found) > PAGE else None
    follow = (Typed(f"watch game={shown[0].game.id}"), " follows one.") if shown and not finished else None
    reply.say(
        lines(heading, *[await _game_line(ctx, each) for each in shown], more, follow),
        choices=tuple(Choice(each.title, f"board game={each.game.id}", typed="") for each in shown),
        extra={"games": [each.brief.public for each in shown]},
    )


async def _finished(ctx: Context, person: Person, skip: int) -> tuple[list[Game], Text]:
    """The games to list, and the lines that go under them."""
    own = person.id == ctx.person.id
    communities = None if own and ctx.request.place.direct else ctx.community.fellows
    found = await ctx.read.games.finished(person.id, communities, PAGE + 1, skip)
    found = [game for game in found if own or ctx.can_see(game)]
    exports = " exports one, and so does ", Typed("gif"), "."
    return found, (Typed(f"pgn game={found[0].id}"), exports) if found else None


async def _going(ctx: Context, person: Person, skip: int) -> tuple[list[Game], Text]:
    own, going = person.id == ctx.person.id, await ctx.clocks.by_urgency(person.id)
    everywhere = own and ctx.request.place.direct
    here = [game for game in going if everywhere or ctx.can_see(game)]
    elsewhere = len(going) - len(here) if own else 0
    others = f"And {counted(elsewhere, 'game')} elsewhere, which I list by direct message." * bool(elsewhere)
    advice = Typed("next"), " shows the most urgent; ", Typed("games finished=yes"), " lists past ones."
    found = here[skip:]
    return found, lines(others, await _challenges(ctx, person, everywhere), advice if found else None)


@registry.command(
    "next",
    "Show your most urgent board, and make it your current game",
    more="Sent again, it goes on to the next one.",
)
async def next_game(ctx: Context, args: Arguments, reply: Replies) -> None:
    me = ctx.person.id
    waiting = [game for game in await ctx.clocks.by_urgency(me) if game.waiting_for == me]
    if not waiting:
        return reply.say(
            "No game is waiting for you. ", Typed("games"), " lists them, and ", Typed("play"), " starts one."
        )
    focus = ctx.person.focus
    shown = (
        place
        for place, game in enumerate(waiting, 1)
        if focus and focus.by_next and (game.id, game.stage) == (focus.game, focus.stage)
    )
    place = next(shown, 0) % len(waiting)
    seated = reply.about(await select_game(ctx, waiting[place].id, GOING))
    more = f" It is {place + 1} of {len(waiting)} that wait for you." if waiting[1:] else ""
    onward = (game_text.NEXT_GAME,) if waiting[1:] else ()
    await show_board(ctx, reply, seated, footer=f"This is now your current game.{more}", choices=onward)
    if focus := ctx.person.focus:
        async with ctx.transaction() as tx:
            await tx.tables.people.set_focus(me, replace(focus, by_next=True))


async def _game_line(ctx: Context, seated: GameWithPlayers) -> Text:
    game = seated.game
    if game.outcome:
        state: Text = game_text.result_words(game.outcome)
    else:
        turn: Text = (
            Bold("your turn") if game.waiting_for == ctx.person.id else (seated.name(game.turn), "’s turn")
        )
        state = joined(", ", [turn, game_text.time_left(game, ctx.now(), await ctx.clocks.pauses(game))])
    return game_text.heading(game), f": {seated.white.name} – {seated.black.name} · ", state


async def _challenges(ctx: Context, person: Person, everywhere: bool) -> Text:
    found = await ctx.read.challenges.of(person.id)
    if person.id == ctx.person.id:
        anyones = await ctx.read.challenges.open_in(ctx.community.fellows)
        found += [each for each in anyones if await open_challenges.is_offered(ctx.read, each, ctx.viewpoint)]
    visible = {each.code: each for each in found if everywhere or ctx.can_see(each)}
    shown = list(visible.values())[:PAGE]
    people = await ctx.read.people.many(
        (who for each in shown for who in (each.challenger, each.opponent) if who), ctx.community.id
    )
    rows = (
        (
            (game_text.challenge_title(each), ": ", name_of(people[each.challenger]), " challenges "),
            name_of(people[each.opponent]) if each.opponent else "anyone",
            f" ({game_text.terms_words(each.terms)})",
        )
        for each in shown
    )
    return lines(("Challenges (", Typed("accept CODE"), "):"), *rows) if shown else None
