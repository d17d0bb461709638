import asyncio

import pytest

from bot.adapters.terminal import plain
from rules import VARIANTS
from tests.support.venue import until


async def test_the_computer_sets_up_and_opens_every_game(chat):
    for name in (variant.id for variant in VARIANTS):
        player = f"{name}_fan"
        game = (await chat.ok(f"{player}: /play {name} computer color=black level=1 setup=choose")).game
        while game["status"] == "setup":
            game = (await chat.ok(f"{player}: /setup default")).game
        assert (game["white"], game["turn"], game["fen"].split()[1]) == ("computer", player, "b")


async def test_the_computer_mates_and_the_game_is_not_rated(chat):
    await chat.ok('alice: /play chess computer color=white level=4 fen="6k1/r7/8/8/8/8/1P3PPP/6K1 w"')
    answer = await chat.ok("alice: /move b3")
    assert (answer.game["ending"], answer.game["result"]) == ("checkmate", "0-1")
    assert "Ratings" not in answer.text


async def test_a_hint_is_only_for_games_against_the_computer(chat):
    await chat.start_game(white="carol")
    assert "only for games against the computer" in await chat.refused("carol: /hint")
    game = (await chat.ok('alice: /play chess computer color=white fen="6k1/5ppp/8/8/8/8/8/R3K3 w"')).game
    (hint,) = await chat.ok("alice: /hint")
    assert "Ra8#" in hint["text"]
    assert (hint["to"], hint["game"]) == ("alice", game)


async def test_a_hint_warns_that_it_does_not_go_on_from_a_draft(chat):
    await chat.ok("alice: /play combination computer color=white")
    assert "draft" not in (await chat.ok("alice: /hint")).text
    assert "empty your draft with /step undo" in (await chat.ok("alice: /step e3", "alice: /hint")).text


@pytest.mark.parametrize(("color", "status"), [("white", "over"), ("black", "playing")])
async def test_the_computer_takes_a_draw_when_it_is_behind(chat, color, status):
    await chat.ok(f'alice: /play chess computer color={color} fen="6k1/5ppp/8/8/8/8/PPP5/1K1Q4 {color[0]}"')
    assert (await chat.ok("alice: /draw")).game["status"] == status


async def test_the_computer_lets_a_move_be_taken_back(chat):
    game = (await chat.ok("alice: /play chess computer color=white")).game
    assert (await chat.ok("alice: /move e4", "alice: /takeback")).game == game


async def test_chat_does_not_wait_for_the_computer_and_a_reply_owed_at_a_restart_is_made(venue, site):
    game = (await site.ok("alice", "play chess computer color=white")).game.id
    thinking = asyncio.Event()

    async def for_ever(*position):
        thinking.set()
        await asyncio.Event().wait()

    venue.app.engine.think = for_ever
    await site.handle("alice", "move e4")
    await thinking.wait()
    assert (await site.handle("alice", "board"))[0].game.turn == "computer"
    await venue.restart()
    assert len(await venue.moves(game)) == 2


async def test_a_thought_about_a_position_that_was_taken_back_is_dropped(venue, site):
    game = (await site.ok("alice", "play chess computer color=white")).game.id
    think, thinking, go_on = venue.app.engine.think, asyncio.Event(), asyncio.Event()

    async def held(*position):
        thinking.set()
        await go_on.wait()
        return await think(*position)

    venue.app.engine.think = held
    await site.handle("alice", "move e4")
    await thinking.wait()
    await site.handle("alice", "takeback")
    await site.handle("alice", "move d4")
    go_on.set()
    await venue.app.settle()
    log = await venue.app.db.read.games.log(game)
    assert [ply.san for ply in log[1:-1]] == ["d4"]
    assert "3P4" in log[-1].fen


async def test_a_player_who_has_to_wait_for_the_first_compile_is_told_once(venue, site):
    await site.ok("alice", "play chess computer color=white")
    await site.ok("bob", "play chess computer color=white")
    engine, compiled = venue.app.engine, asyncio.Event()
    think = engine.think

    async def after_compiling(*position):
        await compiled.wait()
        return await think(*position)

    engine.think = after_compiling
    engine.compiling.set()
    before = len(site.posts)
    await site.handle("alice", "move e4")
    await until(lambda: any("being set up" in post.text for post in site.posts))
    for command in ("hint", "draw"):
        (refusal,) = await site.handle("bob", command)
        assert not refusal.ok and "about a minute" in plain(refusal.text)
    engine.compiling.clear()
    compiled.set()
    await venue.app.settle()
    notice, answer = site.posts[before:]
    assert "Then it will move" in notice.text and "computer played" in answer.text
    assert "being set up" not in (await site.ok("alice", "move a3")).text
