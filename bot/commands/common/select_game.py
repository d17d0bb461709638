"""Finds the game that a request means. If that is not certain it lists the choices, and never guesses."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from bot.chat.command_spec import Call
from bot.chat.messages import Choice, Code, Text, Typed, lines
from bot.chat.parser import written
from bot.chat.refusals import FormattedRefusal, type_next
from bot.commands.common import after_restore, current_game
from bot.dispatch import Context
from bot.dispatch.bare_text import replied_game
from bot.games import attendance
from bot.games.game_with_players import GameWithPlayers, all_with_players, with_players
from bot.games.text import heading_for, heading_with_players, pairing, result_words
from club.game import Game, Status
from club.people import COMPUTER
from rules import Color, Refusal, RulesError, Variant, excerpt, find_variant

MAX_LISTED = 20


@dataclass(frozen=True, slots=True)
class Need:
    """What kind of game a command can act on."""

    statuses: tuple[Status, ...] = (Status.SETUP, Status.PLAYING)
    watching: bool = False
    """Anyone in its community may ask, not only its players."""
    current_board: bool = False
    """Refuse a reply to an outdated board."""
    own_turn: bool = False
    """The game must be waiting for the sender."""


GOING = Need()
SETTING_UP = Need((Status.SETUP,), current_board=True, own_turn=True)
MOVING = Need((Status.PLAYING,), current_board=True, own_turn=True)
ANY_TO_WATCH = Need(tuple(Status), watching=True)
GOING_TO_WATCH = Need(watching=True)
FINISHED = Need((Status.OVER,))


async def select_game(ctx: Context, word: str | None, need: Need) -> GameWithPlayers:
    """The game that a request means, or a refusal if it is not what the command needs.

    `word` is the value of `game=`. In a tournament, this also counts as the sender having shown up.
    """
    game = await pointed_at(ctx, word, need) or await _among_own(ctx, need)
    if game.tournament is not None and await note_presence(ctx, game.tournament):
        game = await ctx.clocks.load(game.id) or game
    seated = await with_players(ctx.read, game)
    if objection := await _objection(ctx, seated, need):
        text = heading_for(seated, ctx.person.id), " · ", objection
        raise FormattedRefusal(text, secret=ctx.must_hide(game), game=seated.brief)
    return seated


async def _objection(ctx: Context, seated: GameWithPlayers, need: Need) -> Text:
    """Why the sender cannot use the command on this game, if there is a reason."""
    game = seated.game
    if not need.watching and game.color_of(ctx.person.id) is None:
        advice = "To start your own: ", Typed("play")
        return "That game is ", pairing(seated), ", so only they can do that. ", advice
    if game.status not in need.statuses:
        unfinished = "That game is not over yet.", type_next(f"board game={game.id}")
        return unfinished if need.statuses == FINISHED.statuses else _wrong_status(game, ctx.person.id)
    seen = ctx.stage
    if need.current_board and not ctx.confirmed:
        replied = await replied_game(ctx.read, ctx.app.receipts, ctx.request)
        seen = replied[1] if replied and replied[0] == game.id else seen
    if seen is not None and seen != game.stage:
        return "The game has moved on since that board, so I did nothing.", type_next(f"board game={game.id}")
    if need.own_turn and game.waiting_for != ctx.person.id:
        return "It is not your turn: the game waits for ", seated.name(game.turn), f" ({game.turn.label})."
    return None


def _wrong_status(game: Game, asker: int) -> Text:
    if game.outcome:
        instead = [f"rematch game={game.id}", "play"] if game.tournament is None else ["games"]
        return f"That game is over: {result_words(game.outcome)}.", type_next(*instead)
    if question := game.status is Status.SETUP and game.setup().question:
        waits = f"That game is still being set up: {question.color.label} must choose first."
        if game.waiting_for != asker:
            return f"{waits} Wait for that."
        return f"{waits} {question.prompt}", type_next(f"setup {question.example}")
    return "That game is in play, with its set-up done.", type_next(f"board game={game.id}")


async def note_presence(ctx: Context, tournament: int) -> bool:
    """Note that the sender has shown up in a tournament. Returns whether that won them a point."""
    return not ctx.completing and await attendance.note(ctx.app.store, ctx.clocks, ctx.person.id, tournament)


def side_of(ctx: Context, game: Game) -> Color:
    """The sender's colour in a game that `select_game` has found to be theirs."""
    color = game.color_of(ctx.person.id)
    assert color
    return color


async def pointed_at(ctx: Context, word: str | None, need: Need) -> Game | None:
    """The game that `word` names; else the game of the board replied to, or of the request's thread."""
    if word:
        return await _named(ctx, word, need)
    if replied := await replied_game(ctx.read, ctx.app.receipts, ctx.request):
        if game := await _visible(ctx, replied[0]):
            return game
        if await ctx.read.games.get(replied[0]):
            raise Refusal("That board is of a game that you no longer watch, so I did nothing.", "games")
        return None
    thread = ctx.request.place.thread
    game = await ctx.read.games.in_thread(ctx.community.id, thread) if thread else None
    return game and await ctx.clocks.load(game.id)


def code_in(word: str) -> str:
    return word.strip("#`.,").lower()


async def _visible(ctx: Context, game_id: str) -> Game | None:
    """The game with this id, if it may be shown here or the sender plays, watches or manages it."""
    game = await ctx.clocks.load(game_id)
    if game is None or ctx.can_see(game) or game.color_of(ctx.person.id):
        return game
    if ctx.request.admin and (game.community == ctx.community.id or game.is_played_in(ctx.community.id)):
        return game
    return game if game.id in await ctx.read.watchers.games(ctx.person.id) else None


async def _named(ctx: Context, word: str, need: Need) -> Game:
    if not ctx.user_named(word) and (game := await _visible(ctx, code_in(word))):
        return game
    me, other = ctx.person.id, await _opponent_named(ctx, word)
    if other is None and (variant := _variant_named(word)):
        return await _own_game_of(ctx, variant, need)
    if other is None:
        raise Refusal(
            f"I know no game “{excerpt(word)}” here. Give a game's id, or @ your opponent.", "games"
        )
    going = await ctx.clocks.going(other if other != COMPUTER else me)
    games = [game for game in going if {game.white, game.black} == {me, other}]
    if need.watching and not games:
        games = [game for game in going if ctx.can_see(game) and game.color_of(other)]
    if need is FINISHED or not games:
        games = await ctx.read.games.finished(me, None, 1, against=other) or games
    if not games:
        raise Refusal(f"You have no game with {excerpt(word)}.", "games")
    return await _only(ctx, _narrowed(ctx, games, need))


def _variant_named(word: str) -> Variant | None:
    with suppress(RulesError):
        return find_variant(word)
    return None


async def _own_game_of(ctx: Context, variant: Variant, need: Need) -> Game:
    going = [] if need is FINISHED else await ctx.clocks.going(ctx.person.id)
    if games := [game for game in going if game.variant is variant]:
        return await _only(ctx, _narrowed(ctx, games, need))
    for game in await ctx.read.games.finished(ctx.person.id, None, MAX_LISTED):
        if game.variant is variant:
            return game
    raise Refusal(f"You have no game of {variant.name}.", "games", f"play {variant.id}")


async def _opponent_named(ctx: Context, word: str) -> int | None:
    if ctx.user_named(word):
        return (await ctx.person_named(word)).id
    going = await all_with_players(ctx.read, await ctx.read.games.going(ctx.person.id))
    players = (player for each in going for player in (each.white, each.black))
    named = {person.id for person in players if person.name.casefold() == word.casefold()}
    return {"computer": COMPUTER, "solo": ctx.person.id}.get(
        word.lower(), named.pop() if len(named) == 1 else None
    )


async def _among_own(ctx: Context, need: Need) -> Game:
    """With nothing pointing at a game: the sender's current game, their only one, or their last."""
    going = [] if need is FINISHED else await ctx.clocks.going(ctx.person.id)
    if going and not need.watching and await after_restore.may_mean_a_lost_game(ctx):
        raise await _which(ctx, going, after_restore.WHY_ASKED)
    if (game := current_game.among(ctx, going)) and (need is not SETTING_UP or _awaits_choice(ctx, game)):
        return game
    if going:
        return await _only(ctx, _narrowed(ctx, going, need))
    communities = None if ctx.request.place.direct else ctx.community.fellows
    if last := await ctx.read.games.finished(ctx.person.id, communities, 1):
        return last[0]
    if need.watching and (others := await ctx.games_in_view(MAX_LISTED + 1)):
        return await _only(ctx, others)
    kind = "finished game" if need is FINISHED else "game"
    raise Refusal(f"You have no {kind} here. Start one, or see what there is.", "play", "games")


def _awaits_choice(ctx: Context, game: Game) -> bool:
    return game.status is Status.SETUP and game.waiting_for == ctx.person.id


def _narrowed(ctx: Context, games: Sequence[Game], need: Need) -> Sequence[Game]:
    """Drop the games that the command is unlikely to mean, unless that would drop them all."""
    if need is SETTING_UP:
        games = [game for game in games if _awaits_choice(ctx, game)] or games
    games = [
        game for game in games if game.is_played_in(ctx.community.id) and not ctx.request.place.direct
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
    seated_games = await all_with_players(ctx.read, ranked[:MAX_LISTED])
    others = " or another of these:" if len(games) > 1 else " for this one:"
    return FormattedRefusal(
        lines(
            why,
            ("Which game? Add ", Code(f"game={ranked[0].id}"), others),
            *((heading_with_players(each), _standing(ctx, each.game)) for each in seated_games),
            (len(games) > MAX_LISTED and ("…and more: ", Typed("games"))) or None,
        ),
        choices=[_again_for(ctx.call, each) for each in seated_games],
        secret=not all(ctx.can_see(game) for game in games),
    )


def _standing(ctx: Context, game: Game) -> str:
    """A game's move number and turn, by which two games against one opponent can be told apart."""
    stage = "set-up" if game.status is Status.SETUP else f"move {game.diagram().move_number}"
    return f" · {stage}" + ", your turn" * (game.waiting_for == ctx.person.id)


def _again_for(call: Call, seated: GameWithPlayers) -> Choice:
    """A button that sends the same command again, for this game."""
    line = written(Call(call.name, {**call.values, "game": seated.game.id}))
    return Choice(seated.title, line, seated.game.stage, "")
