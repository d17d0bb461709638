"""The computer gives no help in a game between two people."""

import random
from dataclasses import replace

import pytest

from benchmarks.chance import random_move
from club import game as games
from club.challenge import Terms
from club.fair_play import game_helped
from rules import VARIANTS, find_variant

OPENING = ("e4", "e5", "Nf3", "Nc6", "Bb5")
LIVE = "r1bqkbnr/pppp1ppp/2n5/1B2p3/4P3/5N2/PPPP1PPP/RNBQK2R b KQkq - 3 3"
REFUSED = "the computer may not look at it"


@pytest.fixture
async def live(chat):
    game = await chat.start_game()
    await chat.play(game, *OPENING)
    return game


@pytest.mark.parametrize(
    ("variant", "fen"),
    [
        ("chess", LIVE),
        ("chess", LIVE.replace("KQkq - 3 3", "- - 0 40")),
        ("chess", LIVE.replace(" b ", " w ")),
        ("scacchocast", f"{LIVE} -"),
        ("armies", f"{LIVE} fide:fide"),
        ("chess", "r1bqkbnr/1ppp1ppp/p1n5/1B2p3/4P3/5N2/PPPP1PPP/RNBQK2R w KQkq"),
        ("chess", "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq"),
        ("chess", "rnbqk2r/pppp1ppp/5n2/4p3/1b2P3/2N5/PPPP1PPP/R1BQKBNR w KQkq"),
        ("chess", "rnbkqb1r/ppp1pppp/5n2/3p2B1/3P4/2N5/PPP1PPPP/R2KQBNR b -"),
    ],
)
async def test_a_live_position_is_refused_however_it_is_dressed(chat, live, variant, fen):
    for player in ("alice", "bob"):
        reason = await chat.refused(f'{player}: /play {variant} computer fen="{fen}"')
        assert REFUSED in reason and live["id"] in reason
    to_move = "white" if fen.split()[1] == "w" else "black"  # So that no engine has to start.
    await chat.ok(f'carol: /play {variant} computer color={to_move} fen="{fen}"')
    await chat.ok(f'alice: /play {variant} solo fen="{fen}"')


async def test_it_is_free_again_once_the_game_is_over(chat, live):
    await chat.ok("bob: /resign", f'bob: /play chess computer color=black fen="{LIVE}"', "bob: /hint")


async def test_a_hint_a_draw_and_a_move_are_refused_once_the_live_game_has_come_near(chat):
    await chat.ok(f'bob: /play chess computer color=black fen="{LIVE}"')
    await chat.play(await chat.start_game(), *OPENING)
    for line in ("hint", "draw", "move a6"):
        assert REFUSED in await chat.refused(f"bob: /{line} game=computer")


async def test_an_opponents_moves_cannot_be_copied_to_the_computer_for_its_answers(chat):
    live = await chat.start_game()
    mirror = (await chat.ok("bob: /play chess computer color=white level=1")).game
    for move in ("a3", "h3", "Ra2"):
        await chat.play(live, move)
        answer = await chat.send(f"bob: /move {move} game={mirror['id']}")
        if not answer.ok:
            break
        await chat.play(live, (await chat.app.db.read.games.log(mirror["id"]))[-1].move)
    assert move == "Ra2" and REFUSED in answer.text


@pytest.mark.parametrize("terms", ["chess", "super setup=random"])
@pytest.mark.parametrize("moves", [(), ("a2a3",)])
async def test_start_positions_are_free(chat, terms, moves):
    game = await chat.start_game(terms)
    if moves:
        await chat.play(game, *moves)
    await chat.ok(f'alice: /play {game["variant"]} computer color=white level=1 fen="{game["fen"]}"')


async def test_a_given_position_is_no_start_position(chat):
    await chat.start_game(f'chess fen="{LIVE}"')
    assert REFUSED in await chat.refused(f'bob: /play chess computer fen="{LIVE}"')


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.id)
def test_one_move_either_way_is_caught_and_positions_further_off_are_not(variant):
    rng, line = random.Random(variant.id), [find_variant(variant.id).position()]
    while len(line) < 30 and line[-1].can_move():
        line.append(random_move(line[-1], rng).after)
    blank = games.begin(games.Game("g", 1, 1, 2, 3, Terms(variant.id), 0, 0))
    for ply in range(3, len(line) - 6):
        game = replace(blank, fen=line[ply].fen, ply=ply)
        assert [game_helped(line[ply + step], [game]) for step in (-1, 0, 1, 6)] == [game, game, game, None]
        assert game_helped(line[ply], [replace(game, black=2)]) is None
