"""Adjudication, and the yes that a player's own ruling needs."""

from dataclasses import replace

import pytest


def code_of(answer):
    return answer[-1]["proposal"]


async def result(chat, game):
    return (await chat.ok(f"carol: /board game={game['id']}")).game["result"]


@pytest.mark.parametrize("line", ["adjudicate none", "abort"])
async def test_an_admin_is_asked_first_and_the_question_lapses_with_a_move(asking_chat, line):
    chat = asking_chat
    game = await chat.start_game()
    assert "End it as “Aborted”?" in (await chat.ok(f"root: /{line} game={game['id']}")).text
    await chat.ok("alice: /move e4")
    assert "no open question" in await chat.refused("root: /confirm")
    assert (await chat.ok(f"root: /{line} game={game['id']}", "root: /confirm")).game["ending"] == "aborted"


async def test_a_yes_needs_the_power_still(venue, site):
    game = await site.start_game()
    await site.ok("root", "adjudicate 1-0")
    (reply,) = await venue.bot.handle(replace(site.request("root", "confirm"), admin=False))
    assert not reply.ok
    assert (await venue.game(game)).outcome is None


async def test_only_an_adjudication_is_corrected_and_only_when_it_is_named(chat):
    played = (await chat.win("alice", "bob")).game
    assert "Only an adjudication" in await chat.refused(f"root: /adjudicate 0-1 game={played['id']}")
    game = await chat.start_game()
    await chat.ok("root: /adjudicate 1-0")
    await chat.refused("root: /adjudicate 0-1")
    assert "already" in await chat.refused(f"root: /adjudicate 1-0 game={game['id']}")
    assert "corrects the result" in (await chat.ok(f"root: /adjudicate 0-1 game={game['id']}")).text
    assert await result(chat, game) == "0-1"


@pytest.mark.parametrize("word", ["1-0", "0-1", "draw", "none"])
async def test_an_admin_does_not_decide_their_own_game(chat, word):
    game = await chat.start_game(white="root")
    await chat.open(game)
    proposed = await chat.ok(f"root: /adjudicate {word}")
    assert "Nothing changes unless @bob" in proposed.text
    assert proposed.game["status"] == "playing"
    for name in ("root", "carol"):
        assert "Only the other player" in await chat.refused(f"{name}: /accept {code_of(proposed)}")
    assert (await chat.ok("bob: /accept")).game["status"] == "over"


async def test_an_admin_ends_their_own_game_against_the_computer(chat):
    await chat.ok("root: /play chess computer color=white")
    assert (await chat.ok("root: /adjudicate draw")).game["result"] == "1/2-1/2"


@pytest.mark.parametrize(
    "yes", ["accept", "confirm", "accept CODE", "confirm CODE", "accept ID", "confirm game=ID"]
)
async def test_the_ways_to_say_yes(chat, yes):
    game = await chat.start_game(white="root")
    code = code_of(await chat.ok("root: /adjudicate 1-0"))
    await chat.restart()
    await chat.ok(f"bob: /{yes.replace('CODE', code).replace('ID', game['id'])}")
    assert await result(chat, game) == "1-0"
    await chat.refused(f"bob: /accept {code}")


@pytest.mark.parametrize("lines", [["root: /move e4"], ["root: /cancel"], ["bob: /decline"], ["+7d"]])
async def test_a_proposal_lapses(chat, lines):
    game = await chat.start_game("chess time=none", white="root")
    code = code_of(await chat.ok("root: /adjudicate 1-0"))
    await chat.ok(*lines)
    for verb in ("accept", "confirm"):
        await chat.refused(f"bob: /{verb} {code}")
    assert await result(chat, game) == "*"


async def test_a_no_holds_until_the_game_moves_on_and_a_repeat_pings_nobody(chat):
    await chat.start_game(white="root")
    assert "@bob" in (await chat.ok("root: /adjudicate 1-0")).text
    assert "@bob" not in (await chat.ok("root: /adjudicate draw")).text
    await chat.ok("bob: /decline")
    assert "has been declined" in await chat.refused("root: /adjudicate 1-0")
    await chat.ok("root: /move e4", "root: /adjudicate 1-0")


@pytest.mark.parametrize(
    ("before", "after", "yes"),
    [
        (["root: /adjudicate draw"], [], "accept"),
        (["root: /adjudicate draw"], [], "confirm"),
        (["root: /draw", "root: /cancel"], [], "confirm"),
        ([], ["root: /play super @bob", "root: /cancel CHALLENGE"], "accept"),
        (["carol: /play super"], [], "accept"),
        (["bob: /forget"], [], "confirm"),
        (["bob: /resign", "root: /move e4"], [], "confirm"),
        ([], ["+1h"], "accept"),
        ([], ["+1h"], "confirm"),
    ],
)
async def test_a_yes_that_may_be_meant_for_something_else_takes_no_result(asking_chat, before, after, yes):
    chat = asking_chat
    game = await chat.start_game(white="root")
    await chat.ok("+0s", *before)
    code = code_of(await chat.ok("root: /adjudicate 1-0"))
    answer = await chat.ok("+0s")
    for line in after:
        answer = await chat.ok(line.replace("CHALLENGE", answer[0].get("challenge", "") if answer else ""))
    assert f"{yes} {code}" in await chat.refused(f"bob: /{yes}")
    assert await result(chat, game) == "*"
    assert (await chat.ok(f"bob: /{yes} {code}")).game["result"] == "1-0"


async def test_a_line_without_a_name_comes_from_the_one_whose_yes_is_wanted(chat):
    await chat.start_game(white="root")
    assert "bob accepts" in (await chat.ok("root: /adjudicate 1-0", "/accept")).text
