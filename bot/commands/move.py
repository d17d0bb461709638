"""`setup`, `move` and `step`: taking a turn."""

from __future__ import annotations

from collections.abc import Sequence

from bot.chat.command_spec import Call
from bot.chat.completions import described
from bot.chat.interfaces import Suggestion
from bot.chat.limits import COMPUTER_MOVES, PICTURES
from bot.chat.messages import Code, Privacy, Typed, lines
from bot.chat.parser import COMMAND_MARKS
from bot.commands.common import current_game, move_text, turn_draft
from bot.commands.common.options import GAME, GameArgs
from bot.commands.common.select_game import MOVING, SETTING_UP, select_game
from bot.commands.common.show_board import after_line, draft_of, next_steps
from bot.delivery.pictures import numbered
from bot.dispatch import Arguments, Context, Registry, Replies, TextOption, required
from bot.games import fair_play, holidays, text as game_text, turns
from bot.games.game_with_players import GameWithPlayers
from bot.tasks import off_loop
from club.game import Game
from rules import Move, Position, Refusal, Step

registry = Registry("Playing")


async def _complete_choice(ctx: Context, args: SetupArgs, typed: str) -> Sequence[Suggestion]:
    question = (await select_game(ctx, args.game, SETTING_UP)).game.setup().question
    offered = [described(each.answer, each.label) for each in question.choices] if question else []
    return [each for each in offered if typed.lower() in each.label.lower()]


class SetupArgs(Arguments):
    choice = required(
        TextOption(
            "A facing, files, an arrangement, me or them, an army, or default",
            positional=True,
            spaces=True,
            complete=_complete_choice,
        )
    )
    game = GAME


@registry.command("setup", "Make the next set-up choice", example="setup default", topic="Starting")
async def setup(ctx: Context, args: SetupArgs, reply: Replies) -> None:
    seated = reply.about(await select_game(ctx, args.game, SETTING_UP))
    chosen = await off_loop(lambda: seated.game.setup().answer(args.choice))
    if ctx.must_ask and (warning := await _holiday_warning(ctx, seated.game)):
        question = game_text.heading_for(seated, ctx.person.id), f" · {warning} Make your choice now?"
        return reply.say(question, choices=await reply.ask(f"choose {args.choice}"))
    saved = await turns.choose(ctx.store, ctx.clocks, seated, chosen, ctx.request.sent_at)
    await reply.acknowledge("Your choice is made.", saved)


async def _complete_move(ctx: Context, args: MoveArgs | StepArgs, typed: str) -> Sequence[Suggestion]:
    game = (await select_game(ctx, args.game, MOVING)).game
    if not game.variant.stepped:
        return await off_loop(lambda: _fitting(game.position().legal_moves(), typed, ""))
    draft, (earlier, _, last) = await draft_of(ctx, game), typed.rpartition(",")
    prefix = f"{earlier}," if earlier.strip() else ""
    draft = await off_loop(draft.add, earlier) if prefix else draft
    offered, begun = [], last.strip().lower()
    if draft.coordinates and draft.problem is None and "done".startswith(begun):
        offered.append(described(f"{prefix}done", "End the turn"))
    if draft.coordinates and not prefix and "undo".startswith(begun):
        offered.append(described("undo", "Undo the last step"))
    return offered + await off_loop(_fitting, await next_steps(ctx, game, draft), last, prefix)


class MoveArgs(Arguments):
    move = required(
        TextOption(
            "Such as e4, Nf3, e2e4 or archer e4", positional=True, spaces=True, complete=_complete_move
        )
    )
    game = GAME


@registry.command(
    "move",
    "Play a move",
    example="move e4",
    more="In Combination Chess join the steps with commas. A turn with halves left over waits as a draft, "
    "unless you finish it with “done”: move e4, done. To offer a draw with a move: move e5, draw.",
)
async def move(ctx: Context, args: MoveArgs, reply: Replies) -> None:
    seated = reply.about(await select_game(ctx, args.game, MOVING))
    game, (text, with_draw) = seated.game, move_text.split_draw(args.move)
    addressed = not (ctx.request.bare or ctx.request.overheard)
    if game.variant.stepped and not ctx.confirmed:
        text = move_text.without_remark(text) if addressed and _is_explicit(ctx) else text
        text += ", done" * (with_draw and not turn_draft.ENDS_TURN.search(text))
        if turn := await turn_draft.build(ctx, reply, seated, text, may_end=True):
            await _preview_or_play(ctx, reply, seated, game.position(), turn, None, with_draw=with_draw)
        return
    position, chosen, question = await off_loop(
        _read, game, text, ctx.confirmed, addressed, _is_explicit(ctx)
    )
    if ctx.request.pressed and any(piece.color is game.turn for piece in chosen.removed):
        question = question or "That removes pieces of your own. Do you mean it?"
    await _preview_or_play(ctx, reply, seated, position, chosen, question, with_draw=with_draw)


class StepArgs(Arguments):
    step = TextOption(
        "A step such as e3, or undo, or done; leave it out to see your draft",
        positional=True,
        spaces=True,
        complete=_complete_move,
    )
    game = GAME
    draft = TextOption("The draft that a button belongs to", hidden=True)


@registry.command(
    "step",
    "Build a Combination Chess turn piece by piece, in private",
    privacy=Privacy.SECRET,
    example="step e3",
    more="Nothing is played until “step done”. “step undo” takes back the last step.",
)
async def step(ctx: Context, args: StepArgs, reply: Replies) -> None:
    seated = reply.about(await select_game(ctx, args.game, MOVING))
    if not seated.game.variant.stepped:
        raise Refusal(f"A turn of {seated.game.variant.name} is one move, not steps.", "move MOVE")
    if turn := await turn_draft.build(ctx, reply, seated, args.step or "", may_end=False, mark=args.draft):
        await _preview_or_play(ctx, reply, seated, seated.game.position(), turn, None)


@registry.command(
    "done", "End a Combination Chess turn with the steps that you have given", privacy=Privacy.SECRET
)
async def done(ctx: Context, args: GameArgs, reply: Replies) -> None:
    await step(ctx, StepArgs({**ctx.call.values, "step": "done"}), reply)


def _fitting(moves: Sequence[Move | Step], typed: str, prefix: str) -> list[Suggestion]:
    """Completions: first the moves that begin as typed, then those described by the typed words."""
    typed, lower = typed.strip(), typed.strip().lower()

    def fits(move: Move | Step) -> tuple[bool, ...]:
        return (
            move.san.startswith(typed),
            move.san.lower().startswith(lower),
            move.coordinates.lower().startswith(lower),
            all(word in move.words.lower() for word in lower.split()),
        )

    ranks = {described(prefix + m.san, m.words): ways.index(True) for m in moves if any(ways := fits(m))}
    return sorted(ranks, key=ranks.__getitem__)


def _is_explicit(ctx: Context) -> bool:
    """Whether the sender wrote the word `move`, and did not just address the bot with a square."""
    line = ctx.request.call
    return not isinstance(line, str) or line.lstrip(f"{COMMAND_MARKS} ").lower().startswith(("move", "m "))


def _read(
    game: Game, text: str, exact: bool, addressed: bool, explicit: bool
) -> tuple[Position, Move, str | None]:
    position = game.position()
    if exact:
        return position, position.move(text), None
    meant = move_text.read_leniently(position, text, explicit=explicit) if addressed else position.read(text)
    return position, meant.move, meant.question


async def _holiday_warning(ctx: Context, game: Game) -> str | None:
    ended = await holidays.ended_by_moving(ctx.read, game, ctx.now())
    return "This ends your holiday, in all your games." if ended else None


async def _preview_or_play(
    ctx: Context,
    reply: Replies,
    seated: GameWithPlayers,
    position: Position,
    chosen: Move,
    question: str | None,
    *,
    with_draw: bool = False,
) -> None:
    """Play a move, unless there is a `question` about it or the sender wants previews."""
    game, picture = seated.game, None
    if ctx.must_ask and (warning := await _holiday_warning(ctx, game)):
        question = f"{question or ''} {warning}".strip()
    if ctx.confirmed or not (question or ctx.person.preferences.preview):
        if game.against_computer:
            # The move may be a copy of a live opponent's, to which the computer would show an answer.
            if game.terms.fen or game.ply >= fair_play.SHARED_PLIES:
                await fair_play.require_no_live_game(ctx.read, ctx.person.id, ctx.community.id, chosen.after)
            ctx.spend(COMPUTER_MOVES)
        has_more = await ctx.read.games.another_waits(ctx.person.id, game.id)
        saved = await turns.play(
            ctx.store,
            ctx.clocks,
            seated,
            position,
            chosen,
            ctx.request.sent_at,
            paired=not ctx.app.mode.scripted,
            with_draw=with_draw and game.between_people,
            has_more=has_more,
        )
        await reply.acknowledge(f"You played {chosen.san}.", saved, choices=(game_text.NEXT_GAME,) * has_more)
        if with_draw and not (game.between_people or saved.game.outcome):
            reply.say(
                "In this game a draw is not offered with a move. Ask for it on your turn: ", Typed("draw")
            )
        return
    written = await off_loop(numbered, position, chosen)
    choices = await reply.ask(
        f"play {written}", Call("move", {"move": chosen.coordinates + ", draw" * with_draw})
    )
    asked = lines(
        question,
        (
            "Play ",
            Code(written),
            f" ({chosen.words}){' and offer a draw' * with_draw}? It is not played until you confirm.",
        ),
    )
    if ctx.person.preferences.preview:
        ctx.spend(PICTURES)
        await current_game.note_board(ctx, game)
        picture = await off_loop(after_line, game_text.board_picture(seated, ctx.person), [chosen], "Preview")
    text = game_text.heading_for(seated, ctx.person.id), " · ", asked
    reply.say(
        text, picture=picture, privacy=Privacy.SECRET if picture else None, choices=choices, replaces=True
    )
