"""Shows a game in a reply: its board, a draft of a turn, or a line that has not been played."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar, TypeVarTuple

from bot.chat.limits import PICTURES
from bot.chat.messages import Choice, Code, Privacy, Text, lines
from bot.commands.common import current_game
from bot.delivery.pictures import BoardPicture, ReplyPicture, numbered, style_in
from bot.dispatch import Context, Replies
from bot.games import text as game_text
from bot.games.game_with_players import GameWithPlayers
from bot.tasks import off_loop
from club.game import Game, lost_pieces
from render import Scene
from rules import Diagram, Draft, Move, Reach, Square, Step, find_variant

T = TypeVar("T")
Inputs = TypeVarTuple("Inputs")


async def draft_of(ctx: Context, game: Game) -> Draft:
    """The turn that the sender is building. It is empty if it is not their turn."""
    steps = await ctx.read.drafts.get(game.id, game.stage) if game.waiting_for == ctx.person.id else ""
    return await off_loop(lambda: game.position().draft(steps))


async def next_steps(ctx: Context, game: Game, draft: Draft) -> Sequence[Step]:
    return await _search(ctx, draft.diagram, _steps, game.terms.variant_id, game.fen, draft.coordinates)


async def reach_of(ctx: Context, diagram: Diagram, square: Square) -> tuple[Reach, ...]:
    return await _search(ctx, diagram, _reach, diagram.variant.id, diagram.fen, square)


async def _search(ctx: Context, diagram: Diagram, work: Callable[[*Inputs], T], *arguments: *Inputs) -> T:
    """Run a search for legal steps.

    In a stepped game under check it can take a second, so it then goes to a worker process.
    """
    if not (diagram.variant.stepped and diagram.checks):
        return await off_loop(work, *arguments)
    async with ctx.costly() as costly:
        return await costly.run(work, *arguments)


def _steps(variant: str, fen: str, drafted: str) -> Sequence[Step]:
    return find_variant(variant).position(fen).draft(drafted).steps()


def _reach(variant: str, fen: str, square: Square) -> tuple[Reach, ...]:
    return find_variant(variant).diagram(fen).reach(square)


async def draw(ctx: Context, scene: Scene, name: str, alt: str) -> ReplyPicture:
    """Draw a picture for a reply. It counts against the sender's limit, and they get one at a time."""
    ctx.spend(PICTURES)
    async with ctx.app.picture_locks.of(ctx.person.id):
        return await off_loop(ReplyPicture.of, scene, name, alt)


async def draw_game(
    ctx: Context,
    seated: GameWithPlayers,
    mark: Callable[[Scene], Scene],
    *,
    alt: str | None = None,
    last_move: str = "",
) -> ReplyPicture:
    """Draw a game in the sender's style, changed by `mark`. It becomes their current game."""
    await current_game.note_board(ctx, seated.game)
    picture = game_text.board_picture(seated, ctx.person, last_move)
    return await draw(ctx, await off_loop(lambda: mark(picture.scene())), picture.name, alt or picture.alt)


async def show_board(
    ctx: Context,
    reply: Replies,
    seated: GameWithPlayers,
    *,
    flip: bool | None = None,
    in_words: bool = False,
    public: bool = False,
    footer: Text = None,
    choices: tuple[Choice, ...] = (),
) -> None:
    game = seated.game
    written, words = await off_loop(_last_move, game)
    style = style_in(game, ctx.person, flip)
    note = await ctx.read.notebook.note(game.id, ctx.person) if ctx.request.place.direct else ""
    text = lines(
        (game_text.heading_with_players(seated), "."),
        written and ("Last move: ", Code(written), f": {words}."),
        game_text.state(seated, ctx.now(), await ctx.clocks.pauses(game)),
        await _why_waiting(ctx, seated),
        footer,
        f"Your note: {note}" if note else None,
    )
    last_move = written and f"{written}, {words}"
    picture = await draw_game(ctx, seated, lambda scene: replace(scene, style=style), last_move=last_move)
    choices, privacy = (
        (*game_text.board_buttons(game, style.flip), *choices),
        Privacy.PUBLIC if public else Privacy.QUIET,
    )
    reply.say(text, picture=picture, in_words=in_words, choices=choices, privacy=privacy, replaces=True)


async def _why_waiting(ctx: Context, seated: GameWithPlayers) -> Text:
    game = seated.game
    if game.waiting_for in (None, ctx.person.id) or not game.awaits_board(ctx.now()):
        return None
    unreached = await ctx.read.unreached.get(game.id)
    return unreached and game_text.unreached(seated, unreached.reason)


def _last_move(game: Game) -> tuple[str, str]:
    if game.last is None:
        return "", ""
    before, move = game.last.replay(game.variant)
    return numbered(before, move), move.words


def after_line(picture: BoardPicture, moves: Sequence[Move], title: str) -> ReplyPicture:
    """A game's board after moves that have not been played. Slow."""
    last = moves[-1]
    lost = (*lost_pieces(picture.lost or ""), *(piece for move in moves for piece in move.removed))
    scene = replace(picture.scene(), diagram=last.after.diagram, actions=last.actions, lost=lost, title=title)
    alt = f"{title}, not played. Last move: {last.words}. {last.after.turn.label} to move."
    return ReplyPicture.of(scene, picture.name, alt)
