"""A player's current game: the one whose board they last asked for, or that they just began alone."""

from collections.abc import Sequence
from dataclasses import replace

from bot.dispatch import Context
from bot.runtime.transaction import Transaction
from club.game import Game
from club.people import Focus


async def note_board(ctx: Context, game: Game) -> None:
    """Make a game that the sender looks at their current one. If it is not theirs, they then have none."""
    focus = _focus(ctx, game, await ctx.read.games.going(ctx.person.id))
    if focus != ctx.person.focus or ctx.person.practising:
        async with ctx.transaction() as tx:
            await _turn_to(ctx, tx, focus)
        ctx.person = replace(ctx.person, focus=focus, practising=False)


async def note_start(ctx: Context, tx: Transaction, game: Game) -> None:
    focus = _focus(ctx, game, await tx.tables.games.going(ctx.person.id))
    await _turn_to(ctx, tx, focus)


async def _turn_to(ctx: Context, tx: Transaction, focus: Focus | None) -> None:
    await tx.tables.people.set_focus(ctx.person.id, focus)
    if ctx.person.practising:
        await tx.tables.people.set_practising(ctx.person.id, False)


def among(ctx: Context, going: Sequence[Game]) -> Game | None:
    """The sender's current game, if they have one among these.

    A game stops being current once its position has changed and it is newly their turn in another game. In a
    community that is neither its own nor the one where they chose it, their games there come first.
    """
    focus, here = ctx.person.focus, ctx.community.id
    game = next((each for each in going if focus and each.id == focus.game), None)
    if focus is None or game is None:
        return None
    elsewhere = here != focus.community and not (game.is_played_in(here) or ctx.request.place.direct)
    if elsewhere and any(each.is_played_in(here) for each in going):
        return None
    called = (each for each in going if each is not game and each.waiting_for == ctx.person.id)
    if game.stage != focus.stage and any((each.id, each.stage) not in focus.calling for each in called):
        return None
    return game


def _focus(ctx: Context, game: Game, going: Sequence[Game]) -> Focus | None:
    """None if the game is not the sender's, or is their only one."""
    if len(going) < 2 or all(each.id != game.id for each in going):
        return None
    calling = tuple((each.id, each.stage) for each in going if each.waiting_for == ctx.person.id)
    return Focus(game.id, game.stage, calling, ctx.community.id)
