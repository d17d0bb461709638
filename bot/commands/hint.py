"""`hint`: a good move, in a game against the computer."""

from dataclasses import replace

from bot.chat.messages import Code, Privacy, Typed, lines
from bot.commands.common.engine_access import asking_the_computer
from bot.commands.common.options import GameArgs
from bot.commands.common.select_game import Need, select_game
from bot.commands.common.show_board import draw_game
from bot.dispatch import Context, Registry, Replies
from bot.games import computer, text as game_text
from bot.tasks import off_loop
from club.game import Status
from engine.pool import Priority
from rules import Refusal

registry = Registry("Playing")
HINT_LEVEL = 9


@registry.command("hint", "Ask for a good move, in a game against the computer", privacy=Privacy.SECRET)
async def hint(ctx: Context, args: GameArgs, reply: Replies) -> None:
    seated = reply.about(await select_game(ctx, args.game, Need((Status.PLAYING,), own_turn=True)))
    game = seated.game
    if not game.against_computer:
        raise Refusal(
            "Hints are only for games against the computer. You can still look ahead.",
            "try MOVES",
            "moves SQUARE",
        )
    async with asking_the_computer(ctx, game) as engine:
        _, move = await computer.think(ctx.read, engine, game, HINT_LEVEL, Priority.QUESTION)
    san = await off_loop(lambda: move.san)
    arrows = tuple(
        (action.origin, action.target) for action in move.actions if action.origin != action.target
    )
    drafted = await ctx.read.drafts.get(game.id, game.stage)
    caution = ("That is a whole turn, so first empty your draft with ", Typed("step undo"), ".")
    picture = await draw_game(
        ctx,
        seated,
        lambda scene: replace(scene, actions=(), arrows=arrows, marked=() if arrows else (move.origin,)),
        alt=f"A hint for {game.turn.label}, who is to move: {move.words}.",
    )
    text = game_text.heading(game), " · I would play ", Code(san), f": {move.words}."
    reply.say(lines(text, caution if drafted else None), picture=picture)
