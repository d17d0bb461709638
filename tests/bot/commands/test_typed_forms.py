"""Moves, positions and questions in the forms in which people bring them to the chat."""

import pytest

from rules import VARIANTS
from rules.guide import guide


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.id)
async def test_advice_has_one_bullet_for_each_point(chat, variant):
    _, *bullets = (await chat.ok(f"alice: /rules {variant.id} advice")).text.splitlines()
    assert len(bullets) == len(guide(variant).advice) > 1
    assert all(bullet.startswith("• ") and bullet.endswith(".") for bullet in bullets)


BOARD = "4k3/8/8/8/8/8/8/4K2R"


@pytest.mark.parametrize(
    "text",
    [
        f"https://lichess.org/editor/{BOARD}_b_K_-_4_9?color=white",
        f"https://www.chess.com/analysis?fen={BOARD.replace('/', '%2F')}+b+K+-+4+9&flip=true",
        f'{BOARD} b K - bm Kd7; id "t 1"; hmvc 4; fmvn 9;',
        f'{BOARD} b H - hmvc 4; fmvn 9; id "t";',
    ],
)
@pytest.mark.parametrize("quotes", ["{}", '"{}"', "'{}'"])
async def test_links_and_epd_pass_through_a_chat_line(chat, text, quotes):
    fen, value = f"{BOARD} b K - 4 9", quotes.format(text)
    assert (await chat.ok(f"alice: /play chess solo fen={value} time=none")).game["fen"] == fen
    assert fen in (await chat.ok(f"alice: /render chess fen={value} flip=yes")).text
    assert fen in (await chat.ok(f"alice: /render {value}")).text


@pytest.mark.parametrize(("game", "move"), [("chess", "Cc3"), ("super", "Gg3"), ("combination", "Ff3")])
async def test_another_languages_letter_moves_no_pawn(chat, game, move):
    await chat.ok(f"alice: /play {game} solo")
    reply = await chat.refused(f"alice: /move {move}")
    assert f"no piece “{move[0]}”" in reply
    assert move[1:] in reply.partition("Try:")[2]


async def test_a_capital_that_could_be_a_piece_waits_for_confirmation(chat):
    await chat.ok("alice: /play chess solo", *(f"alice: /move {move}" for move in ("d4", "e5", "Nf3", "a6")))
    assert "could mean Nxe5" in (await chat.ok("alice: /move Dxe5")).text
    assert "dxe5" in (await chat.ok("alice: /confirm")).text


async def test_a_fen_for_play_keeps_no_right_without_its_rook(chat):
    assert "right Q needs" in await chat.refused(f"alice: /play chess solo fen={BOARD} w KQ")


async def test_render_draws_the_first_game_whatever_is_wrong_with_the_second(chat):
    assert "holds 2 games" in (await chat.ok("alice: /render chess moves=1. e4 * 1. e5 *")).text
