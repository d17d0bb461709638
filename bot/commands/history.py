"""`history`: a game's moves, and its positions one at a time."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.chat.messages import Bold, Choice, Code, Text, Typed, joined, lines
from bot.commands.common import current_game
from bot.commands.common.options import GAME
from bot.commands.common.render_options import moves_until
from bot.commands.common.select_game import ANY_TO_WATCH, select_game
from bot.commands.common.show_board import draw
from bot.delivery.pictures import numbered
from bot.dispatch import Arguments, Context, Registry, Replies, TextOption
from bot.games import text as game_text
from bot.tasks import off_loop
from club.game import Game, LastMove
from rules import Color, Diagram, Refusal

registry = Registry("Playing")
MOST_CHARACTERS = 1200
"""Of the moves listed, so that they fit one message, which can be edited."""


class HistoryArgs(Arguments):
    move = TextOption(
        "Show the position after this move; 12w is after White's, 0 the start", positional=True, limit=10
    )
    game = GAME


@registry.command(
    "history", "List a game's moves, and step through its positions", example="history move=12w"
)
async def history(ctx: Context, args: HistoryArgs, reply: Replies) -> None:
    seated = reply.about(await select_game(ctx, args.game, ANY_TO_WATCH))
    game, log = seated.game, await ctx.read.games.log(seated.game.id)
    if not log:
        raise Refusal("That game has no moves, since its set-up is not complete.", f"board game={game.id}")
    start = game.variant.diagram(log[0].fen)
    ply = len(moves_until(start, log[1:], args.move))
    written = game_text.numbered_line(start, [each.san for each in log[1:]])
    await current_game.note_board(ctx, game)
    board = game_text.board_picture(seated, ctx.person)
    if ply < game.ply:
        last = LastMove(log[ply - 1].fen, log[ply].move) if ply else None
        board = replace(board, fen=log[ply].fen, last=last, lost=None, banner="")
    moment = f"After {numbered(game.variant.diagram(log[ply - 1].fen), log[ply])}" if ply else "The start"
    picture = await draw(ctx, await off_loop(board.scene), f"{game.id}-history", f"{seated.title}. {moment}.")
    text = lines(
        (game_text.heading_with_players(seated), "."),
        _listed(written, ply) or "No move has been played.",
        f"{game_text.result_words(game.outcome)}." if game.outcome else None,
    )
    choices, extra = _buttons(game, start, ply), {"fen": log[ply].fen}
    reply.say(
        text, picture=picture, choices=choices, replaces=True, page_of=f"history {game.id}", extra=extra
    )


def _listed(written: Sequence[str], ply: int) -> Text:
    """The moves around the one shown, which is in bold."""
    first = last = max(ply - 1, 0)
    while (first or last < len(written)) and len(" ".join(written[first:last])) < MOST_CHARACTERS:
        first, last = max(first - 1, 0), min(last + 1, len(written))
    before, after = " ".join(written[first : max(ply - 1, 0)]), " ".join(written[ply:last])
    shown = (before and Code(before), Bold(written[ply - 1]) if ply else None, after and Code(after))
    rest = ("\n", Typed("pgn"), " has all the moves.") if first or last < len(written) else None
    return joined(" ", ("…" * bool(first), *shown, "…" * (last < len(written)), rest))


def _buttons(game: Game, start: Diagram, ply: int) -> tuple[Choice, ...]:
    def button(label: str, target: int, typed: bool) -> Choice:
        number, black = divmod(2 * start.move_number + (start.turn is Color.BLACK) + target - 1, 2)
        line = f"history {number}{'b' if black else 'w'}" if target else "history 0"
        return Choice(label, f"{line} game={game.id}", typed=f"{line} game={game.id}" * typed)

    back = (button("Start", 0, False), button("Back", ply - 1, True)) if ply else ()
    on = (button("Next", ply + 1, True), button("End", game.ply, False)) if ply < game.ply else ()
    return *back, *on
