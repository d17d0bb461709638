"""Which game a request means. Where that is not certain, the choices are listed: nothing is guessed."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.chat.command_spec import Call, Option
from bot.chat.interfaces import Request
from bot.chat.messages import Choice, Code, Text, Typed, lines
from bot.chat.parser import written
from bot.chat.refusals import FormattedRefusal
from bot.commands.common import after_restore, current_game
from bot.dispatch.context import Context
from bot.games import attendance, clocks
from bot.games.game_with_players import GameWithPlayers, seat, seat_all
from bot.games.text import heading, pairing, result_words
from bot.runtime.app import App
from club.game import Game, Status
from club.people import COMPUTER
from rules import Color, Refusal, excerpt

GAME = Option("game", "Which game: its id, or @ your opponent", suggested=True, limit=300)
MAX_LISTED = 20
MAX_BUTTON_LINE = 85


@dataclass(frozen=True, slots=True)
class Need:
    """What kind of game a command can act on."""

    statuses: tuple[Status, ...] = (Status.SETUP, Status.PLAYING)
    watching: bool = False
    """Anyone in its community may ask, not only its players."""
    current_board: bool = False
    """Refuse a reply to an outdated board."""


GOING = Need()
SETTING_UP = Need((Status.SETUP,), current_board=True)
MOVING = Need((Status.PLAYING,), current_board=True)
ANY_TO_WATCH = Need(tuple(Status), watching=True)
GOING_TO_WATCH = Need(watching=True)
FINISHED = Need((Status.OVER,))


async def replied_game(app: App, request: Request) -> tuple[str, int] | None:
    """The game and the stage shown by the message that this request answers."""
    if request.reply_to is None:
        return None
    if recent := app.receipts.post(request.sender.platform, request.reply_to):
        return recent.id, recent.stage
    return await app.db.read.outbox.post(request.sender.platform, request.reply_to)


async def pick(ctx: Context, need: Need) -> GameWithPlayers:
    """The game that is meant, once it is known that the sender may act on it so."""
    return await _admitted(ctx, await pointed_at(ctx, need) or await _among_own(ctx, need), need)


async def pick_by_id(ctx: Context, game_id: str) -> GameWithPlayers:
    return await _admitted(ctx, await _named(ctx, game_id, GOING), GOING)


async def _admitted(ctx: Context, game: Game, need: Need) -> GameWithPlayers:
    if game.tournament is not None and await note_presence(ctx, game.tournament):
        game = await clocks.load(ctx.app, game.id) or game
    ctx.about = sitting = await seat(ctx.read, game)
    await ctx.act_in(game.community)
    if not need.watching and game.color_of(ctx.person.id) is None:
        raise FormattedRefusal(
            "That game is ",
            pairing(sitting),
            ", so only they can do that. To start your own: ",
            Typed("play"),
        )
    if game.status not in need.statuses:
        raise _wrong_status(sitting.game, ctx.person.id)
    replied = await replied_game(ctx.app, ctx.request) if need.current_board and not ctx.confirmed else None
    seen = replied[1] if replied and replied[0] == game.id else ctx.stage
    if seen is not None and seen != game.stage:
        raise Refusal("The game has moved on since that board, so I did nothing.", f"board game={game.id}")
    return sitting


async def note_presence(ctx: Context, tournament: int) -> bool:
    """See `attendance.note`."""
    return not ctx.completing and await attendance.note(ctx.app, ctx.person.id, tournament)


async def pick_own_turn(ctx: Context, need: Need) -> GameWithPlayers:
    sitting = await pick(ctx, need)
    turn = sitting.game.turn
    if sitting.game.waiting_for != ctx.person.id:
        raise FormattedRefusal(
            "It is not your turn: the game waits for ", sitting.name(turn), f" ({turn.label})."
        )
    return sitting


def side_of(ctx: Context, game: Game) -> Color:
    """The sender's colour in a game that `pick` has found to be theirs."""
    color = game.color_of(ctx.person.id)
    assert color
    return color


async def pointed_at(ctx: Context, need: Need) -> Game | None:
    """The game that the request names, answers, or sits in the thread of."""
    if word := ctx.values.get("game"):
        return await _named(ctx, word, need)
    if replied := await replied_game(ctx.app, ctx.request):
        return await _visible(ctx, replied[0])
    thread = ctx.request.place.thread
    game = await ctx.read.games.in_thread(ctx.community.id, thread) if thread else None
    return game and await clocks.load(ctx.app, game.id)


def code_in(word: str) -> str:
    return word.strip("#`.,").lower()


async def _visible(ctx: Context, game_id: str) -> Game | None:
    """A game that may not be shown here exists only for its players, and for its community's admins."""
    game = await clocks.load(ctx.app, game_id)
    if game is None or ctx.sees(game.community, game.place) or game.color_of(ctx.person.id):
        return game
    return game if ctx.request.admin and game.community == ctx.community.id else None


async def _named(ctx: Context, word: str, need: Need) -> Game:
    if not ctx.user_named(word) and (game := await _visible(ctx, code_in(word))):
        return game
    me, other = ctx.person.id, await _opponent_named(ctx, word)
    if other is None:
        raise Refusal(
            f"I know no game “{excerpt(word)}” here. Give a game's id, or @ your opponent.", "games"
        )
    going = await clocks.going(ctx.app, other if other != COMPUTER else me)
    games = [game for game in going if {game.white, game.black} == {me, other}]
    if need.watching and not games:
        games = [game for game in going if ctx.sees(game.community, game.place) and game.color_of(other)]
    if need is FINISHED or not games:
        games = await ctx.read.games.finished(me, None, 1, against=other) or games
    if not games:
        raise Refusal(f"You have no game with {excerpt(word)}.", "games")
    return await _only(ctx, _narrowed(ctx, games, need))


async def _opponent_named(ctx: Context, word: str) -> int | None:
    if ctx.user_named(word):
        return (await ctx.person_named(word)).id
    going = await seat_all(ctx.read, await ctx.read.games.going(ctx.person.id))
    players = (player for each in going for player in (each.white, each.black))
    named = {person.id for person in players if person.name.casefold() == word.casefold()}
    return {"computer": COMPUTER, "solo": ctx.person.id}.get(
        word.lower(), named.pop() if len(named) == 1 else None
    )


async def _among_own(ctx: Context, need: Need) -> Game:
    going = [] if need is FINISHED else await clocks.going(ctx.app, ctx.person.id)
    if going and not need.watching and await after_restore.may_mean_a_lost_game(ctx):
        raise await _which(ctx, going, after_restore.WHY_ASKED)
    if (game := current_game.among(ctx, going)) and (need is not SETTING_UP or game.status is Status.SETUP):
        return game
    if going:
        return await _only(ctx, _narrowed(ctx, going, need))
    community = None if ctx.request.place.direct else ctx.community.id
    if last := await ctx.read.games.finished(ctx.person.id, community, 1):
        return last[0]
    here = await ctx.read.games.going_in(ctx.community.id, MAX_LISTED + 1) if need.watching else []
    if others := [game for game in here if ctx.sees(game.community, game.place)]:
        return await _only(ctx, others)
    raise Refusal(
        f"You have no {'finished ' * (need is FINISHED)}game here. Start one, or see what there is.",
        "play",
        "games",
    )


def _narrowed(ctx: Context, games: Sequence[Game], need: Need) -> Sequence[Game]:
    """Without the games that the command cannot mean, so long as any is left."""
    games = [
        game for game in games if game.community == ctx.community.id and not ctx.request.place.direct
    ] or games
    # A move may be meant for a game whose set-up its sender has overlooked.
    fitting = [game for game in games if game.status in need.statuses or need is MOVING]
    return fitting or games


async def _only(ctx: Context, games: Sequence[Game]) -> Game:
    if len(games) == 1:
        return games[0]
    raise await _which(ctx, games)


async def _which(ctx: Context, games: Sequence[Game], why: Text = None) -> FormattedRefusal:
    ranked = sorted(games, key=lambda game: game.waiting_for != ctx.person.id)
    sittings = await seat_all(ctx.read, ranked[:MAX_LISTED])
    others = " or another of these:" if len(games) > 1 else " for this one:"
    return FormattedRefusal(
        lines(
            why,
            ("Which game? Add ", Code(f"game={ranked[0].id}"), others),
            *((heading(each.game), ": ", pairing(each), _standing(ctx, each.game)) for each in sittings),
            (len(games) > MAX_LISTED and ("…and more: ", Typed("games"))) or None,
        ),
        choices=[choice for each in sittings if (choice := _again_for(ctx.call, each))],
        secret=not all(ctx.sees(game.community, game.place) for game in games),
    )


def _standing(ctx: Context, game: Game) -> str:
    """Enough to tell two games against one opponent apart."""
    stage = "set-up" if game.status is Status.SETUP else f"move {game.diagram().move_number}"
    return f" · {stage}" + ", your turn" * (game.waiting_for == ctx.person.id)


def _again_for(call: Call, sitting: GameWithPlayers) -> Choice | None:
    line = written(Call(call.name, {**call.values, "game": sitting.game.id}))
    return Choice(sitting.title[:80], line, sitting.game.stage, "") if len(line) <= MAX_BUTTON_LINE else None


def _wrong_status(game: Game, asker: int) -> Refusal:
    if game.outcome:
        return Refusal(f"That game is over: {result_words(game.outcome)}.", f"rematch game={game.id}", "play")
    if question := game.status is Status.SETUP and game.setup().question:
        waits = f"That game is still being set up: {question.color.label} must choose first."
        if game.waiting_for != asker:
            return Refusal(f"{waits} Wait for that.")
        return Refusal(f"{waits} {question.prompt}", f"setup {question.example}")
    return Refusal("That game is in play, with its set-up done.", f"board game={game.id}")
