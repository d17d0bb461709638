"""Taking a turn: `setup`, `move` and `step`."""

from collections.abc import Sequence

from bot.chat.command_spec import Call, Option
from bot.chat.completions import described
from bot.chat.interfaces import Suggestion
from bot.chat.limits import COMPUTER_MOVES, PICTURES
from bot.chat.messages import Code, Privacy, lines
from bot.commands.common import current_game, select_game, turn_draft
from bot.commands.common.show_board import after_line, draft_of, next_steps
from bot.delivery.pictures import numbered
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.games import fair_play, turns
from bot.games import text as game_text
from bot.games.game_with_players import GameWithPlayers
from club.game import Game
from rules import Draft, Move, Position, Refusal, Step

features = Registry()


@features.command(
    "setup",
    "Make the next set-up choice",
    Option(
        "choice",
        "A facing, files, an arrangement, me or them, an army, or default",
        required=True,
        positional=True,
        spaces=True,
        suggested=True,
    ),
    select_game.GAME,
    example="setup default",
    topic="Starting",
)
async def setup(ctx: Context) -> None:
    sitting = await select_game.pick_own_turn(ctx, select_game.SETTING_UP)
    chosen = await ctx.app.off_loop(lambda: sitting.game.setup().answer(ctx.values["choice"]))
    ctx.about = await turns.choose(ctx.app, ctx.change, sitting, chosen, ctx.request.sent_at)
    await ctx.acknowledge("Your choice is made.")


@features.command(
    "move",
    "Play a move",
    Option(
        "move",
        "Such as e4, Nf3, e2e4 or archer e4",
        required=True,
        positional=True,
        spaces=True,
        suggested=True,
    ),
    select_game.GAME,
    example="move e4",
    more="In Combination Chess join the steps with commas. A turn with halves left over waits as a draft, "
    "unless you finish it with “done”: move e4, done.",
)
async def move(ctx: Context) -> None:
    sitting = await select_game.pick_own_turn(ctx, select_game.MOVING)
    game, text = sitting.game, ctx.values["move"]
    if game.variant.stepped and not ctx.confirmed:
        return await _take_steps(ctx, sitting, text, may_end=True)
    position, chosen, question = await ctx.app.off_loop(_read, game, text, ctx.confirmed)
    if ctx.request.pressed and any(piece.color is game.turn for piece in chosen.removed):
        question = question or "That removes pieces of your own. Do you mean it?"
    await _offer_or_play(ctx, sitting, position, chosen, question)


@features.command(
    "step",
    "Build a Combination Chess turn piece by piece, in private",
    Option(
        "step",
        "A step such as e3, or undo, or done; leave it out to see your draft",
        positional=True,
        spaces=True,
        suggested=True,
    ),
    select_game.GAME,
    Option("draft", "The draft that a button belongs to", hidden=True),
    privacy=Privacy.SECRET,
    example="step e3",
    more="Nothing is played until “step done”. “step undo” takes back the last step.",
)
async def step(ctx: Context) -> None:
    sitting = await select_game.pick_own_turn(ctx, select_game.MOVING)
    if not sitting.game.variant.stepped:
        raise Refusal(f"A turn of {sitting.game.variant.name} is one move, not steps.", "move MOVE")
    await _take_steps(ctx, sitting, ctx.values.get("step", ""), may_end=False)


@features.completer("setup.choice")
async def complete_choice(ctx: Context, typed: str) -> Sequence[Suggestion]:
    question = (await select_game.pick_own_turn(ctx, select_game.SETTING_UP)).game.setup().question
    offered = [described(each.answer, each.label) for each in question.choices] if question else []
    return [each for each in offered if typed.lower() in each.label.lower()]


@features.completer("move.move", "step.step")
async def complete_move(ctx: Context, typed: str) -> Sequence[Suggestion]:
    game = (await select_game.pick_own_turn(ctx, select_game.MOVING)).game
    if not game.variant.stepped:
        return await ctx.app.off_loop(lambda: _fitting(game.position().legal_moves(), typed, ""))
    draft, (earlier, _, last) = await draft_of(ctx, game), typed.rpartition(",")
    prefix = f"{earlier}," if earlier.strip() else ""
    draft = await ctx.app.off_loop(draft.add, earlier) if prefix else draft
    return _turn_words(draft, last, prefix) + _fitting(await next_steps(ctx, game, draft), last, prefix)


def _turn_words(draft: Draft, last: str, prefix: str) -> list[Suggestion]:
    words = [("End the turn", "done")] * (draft.problem is None) + [("Undo the last step", "undo")] * (
        not prefix
    )
    return [
        described(prefix + word, label)
        for label, word in words
        if draft.coordinates and word.startswith(last.strip().lower())
    ]


def _fitting(moves: Sequence[Move | Step], typed: str, prefix: str) -> list[Suggestion]:
    """The moves that begin as typed, exact case first, then those whose words hold it."""
    typed = typed.strip()
    lower = typed.lower()

    def rank(move: Move | Step) -> int:
        fits = (
            move.san.startswith(typed),
            move.san.lower().startswith(lower),
            move.coordinates.lower().startswith(lower),
        )
        return next(
            (index for index, fit in enumerate(fits) if fit),
            3 if all(word in move.words.lower() for word in lower.split()) else 4,
        )

    ranked = sorted((each for each in moves if rank(each) < 4), key=rank)
    return [described(prefix + each.san, each.words) for each in ranked[:25]]


def _read(game: Game, text: str, exact: bool) -> tuple[Position, Move, str | None]:
    position = game.position()
    chosen, question = (position.move(text), None) if exact else position.read(text)
    return position, chosen, question


async def _take_steps(ctx: Context, sitting: GameWithPlayers, text: str, *, may_end: bool) -> None:
    if turn := await turn_draft.build(ctx, sitting, text, may_end=may_end):
        await _offer_or_play(ctx, sitting, sitting.game.position(), turn, None)


async def _offer_or_play(
    ctx: Context, sitting: GameWithPlayers, position: Position, chosen: Move, question: str | None
) -> None:
    game = sitting.game
    if ctx.confirmed or not (question or ctx.person.preferences.preview):
        if game.against_computer:
            await fair_play.require_fair_move(ctx, game, chosen.after)
            ctx.spend(COMPUTER_MOVES)
        ctx.about = await turns.play(ctx.app, ctx.change, sitting, position, chosen, ctx.request.sent_at)
        return await ctx.acknowledge(f"You played {chosen.san}.")
    written = await ctx.app.off_loop(numbered, position, chosen)
    choices = await ctx.ask(f"play {written}", Call("move", {"move": chosen.coordinates}))
    asked = lines(
        question, ("Play ", Code(written), f" ({chosen.words})? It is not played until you confirm.")
    )
    text = game_text.heading_for(sitting, ctx.person.id), " · ", asked
    if ctx.person.preferences.preview:
        ctx.spend(PICTURES)
        await current_game.note_board(ctx, game)
        shown = await ctx.app.off_loop(
            after_line, game_text.board_picture(sitting, ctx.person), [chosen], "Preview"
        )
        ctx.present(shown, text, privacy=Privacy.SECRET, choices=choices, replaces=True)
    else:
        ctx.say(text, choices=choices, replaces=True)
