"""`hint` and `threats`: the computer's help, in a game against it."""

from dataclasses import replace

from bot.chat.messages import Code, Privacy, Text, Typed, lines
from bot.commands.common.engine_access import asking_the_computer
from bot.commands.common.options import GameArgs
from bot.commands.common.select_game import Need, select_game
from bot.commands.common.show_board import draw_game
from bot.dispatch import Context, Registry, Replies
from bot.games import computer, text as game_text
from bot.games.game_with_players import GameWithPlayers
from bot.games.opinions import Care, best_lines, opinion, opinion_of
from bot.tasks import off_loop
from club.game import Status
from club.training.reasons import purpose
from club.training.threats import passed, real_threats
from engine.pool import Priority
from rules import Refusal
from rules.text import listing

registry = Registry("Playing")
HINT_LEVEL = 9
MOST_THREATS = 3


@registry.command(
    "hint",
    "Ask for a good move and its reason, in a game against the computer",
    privacy=Privacy.SECRET,
    more="In a lesson or a puzzle it gives a hint for that.",
)
async def hint(ctx: Context, args: GameArgs, reply: Replies) -> None:
    seated = await _own_game(ctx, args, reply, "Hints are")
    game = seated.game
    async with asking_the_computer(ctx, game) as engine:
        position, thought = await computer.think(ctx.read, engine, game, HINT_LEVEL, Priority.QUESTION)
    move = await off_loop(position.move, thought.move)
    san, why = await off_loop(
        lambda: (move.san, purpose(position, opinion_of(game.variant, thought.lines[0])))
    )
    drafted = await ctx.read.drafts.get(game.id, game.stage)
    caution = ("That is a whole turn, so first empty your draft with ", Typed("step undo"), ".")
    picture = await draw_game(
        ctx,
        seated,
        lambda scene: replace(scene, actions=(), advised=(move.actions,)),
        alt=f"A hint for {game.turn.label}, who is to move: {move.words}.",
    )
    text = game_text.heading(game), " · I would play ", Code(san), f" ({move.words}), which {why}."
    reply.say(lines(text, caution if drafted else None), picture=picture)


@registry.command("threats", "See what the computer threatens, in a game against it", privacy=Privacy.SECRET)
async def threats(ctx: Context, args: GameArgs, reply: Replies) -> None:
    seated = await _own_game(ctx, args, reply, "Threats are shown")
    game, enemy = seated.game, seated.game.turn.other.label
    position = await off_loop(game.position)
    other, found = await off_loop(passed, position), []
    if other:
        async with asking_the_computer(ctx, game) as engine:
            now = await opinion(engine, position, Care.GLANCE, Priority.QUESTION)
            tries = await best_lines(engine, other, Care.GLANCE, Priority.QUESTION, MOST_THREATS)
        found = await off_loop(real_threats, other, tries, now)
    checkers = listing(
        dict.fromkeys(f"the {position.diagram.name_on(each.origin)}" for each in position.diagram.checks)
    )
    text: Text = f"{enemy} threatens nothing just now that would mate or win material."
    if checkers:
        text = f"You are in check from {checkers}. Answer that first."
    elif found:
        text = lines(
            f"If you did nothing, {enemy} could play:",
            *((Code(each.san), f", which {why}.") for each, why in found),
        )
    arrows = tuple(move.actions for move, _ in found)
    alt = f"{enemy}’s threats: {'; '.join(move.words for move, _ in found) or checkers or 'none'}."
    picture = await draw_game(ctx, seated, lambda scene: replace(scene, actions=(), opposed=arrows), alt=alt)
    reply.say(game_text.heading(game), " · ", text, picture=picture)


async def _own_game(ctx: Context, args: GameArgs, reply: Replies, what: str) -> GameWithPlayers:
    seated = reply.about(await select_game(ctx, args.game, Need((Status.PLAYING,), own_turn=True)))
    if not seated.game.against_computer:
        raise Refusal(
            f"{what} only for games against the computer. You can still look ahead.",
            "try MOVES",
            "moves SQUARE",
        )
    return seated
