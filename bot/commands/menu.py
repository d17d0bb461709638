"""`menu`: what is behind the Move button."""

from bot.chat.messages import Privacy
from bot.commands.common.move_menus import MoveMenus, Options
from bot.commands.common.options import GAME
from bot.commands.common.select_game import MOVING, select_game
from bot.commands.common.show_board import draft_of, next_steps
from bot.dispatch import Arguments, Context, NumberOption, Registry, Replies, TextOption
from bot.games import text as game_text
from bot.tasks import off_loop
from rules import Refusal

registry = Registry("Playing")


class MenuArgs(Arguments):
    game = GAME
    piece = TextOption("The square of the piece that moves")
    to = TextOption("Where it goes")
    page = NumberOption("Which part of a long list")


@registry.command("menu", "Pick a move from lists", privacy=Privacy.SECRET, hidden=True)
async def menu(ctx: Context, args: MenuArgs, reply: Replies) -> None:
    game = reply.about(await select_game(ctx, args.game, MOVING)).game
    stepped = game.variant.stepped
    options: Options
    if stepped:
        draft = await draft_of(ctx, game)
        diagram, options = draft.diagram, await next_steps(ctx, game, draft)
    else:
        diagram, options = await off_loop(lambda: (game.diagram(), game.position().legal_moves()))
    command = "step" if stepped else "move"
    menus = MoveMenus(
        diagram,
        options,
        f"menu game={game.id}",
        lambda each: f"{command} {each.coordinates} game={game.id}",
        game.stage,
    )
    page = await off_loop(menus.page, args.piece, args.to, args.page)
    if not page.items:
        raise Refusal("No move fits that any more.", "step" if stepped else "board")
    draft_button = [game_text.button("Show the draft", "step", game)] if stepped and not args.piece else []
    choices = *page.buttons, *draft_button
    reply.say(game_text.heading(game), f" · {page.prompt}", menu=page.items, choices=choices, replaces=True)
