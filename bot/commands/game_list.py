"""A person's games together: `games` and `next`."""

import math
from collections.abc import Sequence

from bot.chat.command_spec import Kind, Option
from bot.chat.completions import described
from bot.chat.interfaces import Suggestion
from bot.chat.messages import Bold, Choice, Code, Text, Typed, joined, lines
from bot.commands import play
from bot.commands.board import show_board
from bot.commands.common import select_game
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.games import clocks
from bot.games import text as game_text
from bot.games.game_with_players import GameWithPlayers, name_of, seat_all
from club.game import Game
from club.people import Person
from rules.text import counted

features = Registry()
PAGE = 15


@features.command(
    "games",
    "List games and open challenges, those that wait for you first",
    Option("player", "Whose games; leave it out for your own", Kind.PERSON, positional=True),
    Option("finished", "List finished games instead", Kind.FLAG),
    Option("page", "Which part of a long list", Kind.NUMBER, bounds=(1, 10_000)),
)
async def games(ctx: Context) -> None:
    word = ctx.values.get("player")
    finished = ctx.flag("finished") or (word or "").lower() in ("finished", "past", "over")
    person = await ctx.person_named(word) if word and (ctx.user_named(word) or not finished) else ctx.person
    own = person.id == ctx.person.id
    everywhere = own and ctx.request.place.direct
    page = ctx.number("page") or 1
    if finished:
        found = await ctx.read.games.finished(
            person.id, None if everywhere else ctx.community.id, PAGE + 1, (page - 1) * PAGE
        )
        found = [game for game in found if own or ctx.sees(game.community, game.place)]
        footer: Text = (
            (Typed(f"pgn game={found[0].id}"), " exports one, and so does ", Typed("gif"), ".")
            if found
            else None
        )
    else:
        going = await _by_urgency(ctx, person)
        here = [game for game in going if everywhere or ctx.sees(game.community, game.place)]
        found = here[(page - 1) * PAGE :]
        elsewhere = len(going) - len(here) if own else 0
        footer = lines(
            f"And {counted(elsewhere, 'game')} elsewhere, which I list by direct message."
            if elsewhere
            else None,
            await _challenges(ctx, person, everywhere),
            (Typed("next"), " shows the most urgent; ", Typed("games finished=yes"), " lists past ones.")
            if found
            else None,
        )
    sittings = await seat_all(ctx.read, found[:PAGE])
    kind = "finished games" if finished else "games"
    ctx.say(
        lines(
            (name_of(person), f"’s {kind}:")
            if sittings
            else (name_of(person), f" has no {kind} here. ", Typed("play"), " starts one."),
            *[await _game_line(ctx, each) for each in sittings],
            ("More: add ", Code(f"page={page + 1}")) if len(found) > PAGE else None,
            footer,
        ),
        choices=tuple(Choice(each.title[:80], f"board game={each.game.id}", typed="") for each in sittings),
    )


@features.command("next", "Show your most urgent board, and make it your current game")
async def next_game(ctx: Context) -> None:
    waiting = [game for game in await _by_urgency(ctx, ctx.person) if game.waiting_for == ctx.person.id]
    if not waiting:
        return ctx.say(
            "No game is waiting for you. ", Typed("games"), " lists them, and ", Typed("play"), " starts one."
        )
    sitting = await select_game.pick_by_id(ctx, waiting[0].id)
    more = f" {len(waiting) - 1} more after it." if len(waiting) > 1 else ""
    await show_board(ctx, sitting, f"This is now your current game.{more}")


@features.completer("game")
async def complete_game(ctx: Context, typed: str) -> Sequence[Suggestion]:
    own = await _by_urgency(ctx, ctx.person)
    past = await ctx.read.games.finished(ctx.person.id, None, 10)
    sittings = await seat_all(ctx.read, past if ctx.call.name == "rematch" else own + past)
    notes = {ctx.person.id: " (your turn)", None: " (over)"}
    fitting = (each for each in sittings if typed.lower().lstrip("@") in each.title.lower())
    return [
        described(
            each.game.id,
            each.title.replace(f" {each.game.id}", "", 1)[:75] + notes.get(each.game.waiting_for, ""),
        )
        for each in fitting
    ]


async def _by_urgency(ctx: Context, person: Person) -> list[Game]:
    """Unfinished games: those that wait for the person first, by deadline, then the longest waiting."""
    going = await clocks.going(ctx.app, person.id)
    deadlines = {game.id: game.deadline(await clocks.pauses(ctx.app, game)) or math.inf for game in going}
    return sorted(
        going, key=lambda game: (game.waiting_for != person.id, deadlines[game.id], game.turn_began)
    )


async def _game_line(ctx: Context, sitting: GameWithPlayers) -> Text:
    game = sitting.game
    if game.outcome:
        state: Text = game_text.result_words(game.outcome)
    else:
        turn: Text = (
            Bold("your turn") if game.waiting_for == ctx.person.id else (sitting.name(game.turn), "’s turn")
        )
        state = joined(
            ", ", [turn, game_text.time_left(game, ctx.app.now(), await clocks.pauses(ctx.app, game))]
        )
    return game_text.heading(game), f": {sitting.white.name} – {sitting.black.name} · ", state


async def _challenges(ctx: Context, person: Person, everywhere: bool) -> Text:
    found = await ctx.read.challenges.of(person.id)
    if person.id == ctx.person.id:
        found += await ctx.read.challenges.open_in(ctx.community.id)
    shown = list(
        {each.code: each for each in found if everywhere or ctx.sees(each.community, each.place)}.values()
    )[:PAGE]
    people = await ctx.read.people.many(
        (who for each in shown for who in (each.challenger, each.opponent) if who), ctx.community.id
    )
    rows = (
        (
            (play.title(each), ": ", name_of(people[each.challenger]), " challenges "),
            name_of(people[each.opponent]) if each.opponent else "anyone",
            f" ({game_text.terms_words(each.terms)})",
        )
        for each in shown
    )
    return lines(("Challenges (", Typed("accept CODE"), "):"), *rows) if shown else None
