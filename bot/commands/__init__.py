"""Every chat command, each declared once. The order here is the order of `help` and of the reference."""

from bot.commands import (
    accept_decline,
    adjudicate,
    bar,
    block_forget,
    board,
    clock,
    confirm,
    game_list,
    help,
    hint,
    holiday,
    menu,
    move,
    pgn_gif,
    play,
    rating_leaderboard,
    render,
    resign_draw,
    settings,
    tournament,
)
from bot.dispatch import Registry

REGISTRY = Registry().including(
    module.registry
    for module in (
        play,
        accept_decline,
        move,
        menu,
        confirm,
        board,
        game_list,
        hint,
        resign_draw,
        holiday,
        clock,
        help,
        render,
        pgn_gif,
        tournament,
        rating_leaderboard,
        settings,
        block_forget,
        adjudicate,
        bar,
    )
)
