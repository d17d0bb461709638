"""What begins in a private thread is shown nowhere else in its community."""

import pytest

from bot.chat.command_spec import Call
from bot.chat.messages import Privacy


@pytest.fixture
def inside(site):
    async def say(name, line):
        return await site.ok(name, line, site.place("club", "hall", "den"), private_thread=True)

    return say


@pytest.fixture
async def game(inside):
    """A game in play, beside a finished one, an open challenge and a tournament."""
    for ending in ("abort", "move e4"):
        await inside("alice", "play super @bob color=white")
        await inside("bob", "accept")
        game = (await inside("alice", ending)).game.id
    await inside("alice", "play europan")
    await inside("alice", "tournament create Hush variant=chess format=swiss")
    return game


async def test_others_find_none_of_it_from_the_channel(venue, site, game):
    lines = [
        "board",
        "moves e4",
        "pgn",
        "gif",
        "games",
        "games @alice",
        "games @alice finished=yes",
        "accept",
    ]
    lines += [f"{verb} game={which}" for verb in ("board", "pgn", "render") for which in (game, "@alice")]
    lines += [f"tournament {verb}" for verb in ("list", "standings", "join", "export #1", "pairings hush")]
    for line in lines:
        said = await site.say("carol", line)
        assert not (said.posts or any(each.files or each.game for each in said.replies)), line
        assert not any(secret in said.text for secret in ("Super", "Europan", "Hush", "bob")), line
    for name, option in (("accept", "code"), ("tournament join", "name")):
        assert not await venue.bot.suggest(site.request("carol", "", call=Call(name, {option: ""})), option)


async def test_its_players_and_admins_are_answered_in_private_outside_it(site, game):
    for name in ("alice", "root"):
        for verb in ("board", "pgn", "gif", "render"):
            (reply,) = (await site.ok(name, f"{verb} game={game}")).replies
            assert reply.privacy is Privacy.SECRET


async def test_inside_it_anyone_sees_all_of_it(inside, game):
    (board,) = (await inside("carol", "board")).replies
    assert (board.game.id, board.privacy) == (game, Privacy.PUBLIC)
    assert "Hush" in (await inside("carol", "tournament join")).text
    assert (await inside("carol", "accept")).game.variant == "europan"
