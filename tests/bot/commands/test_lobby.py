"""Finding a game: the lobby, `notify`, and `watch`."""

import pytest


@pytest.fixture
async def lobby(chat):
    """The hall and the attic are open to the lobby, and share no club."""
    await chat.ok("[hall] root: /settings lobby=yes", "[attic] root: /settings lobby=yes")
    return chat


async def test_only_communities_that_have_opened_it_take_part(lobby):
    assert "lobby=yes" in await lobby.refused("[cellar] cy: /play chess anywhere")
    challenge = await lobby.ok("[hall] alice: /play chess anywhere time=1d")
    local = (await lobby.ok("[hall] alice: /play super")).code
    assert challenge.at("hall") == challenge
    assert "Nobody is waiting" in (await lobby.ok("[cellar] cy: /lobby")).text
    assert "nothing for you" in await lobby.refused(f"[cellar] cy: /accept {challenge.code}")
    listed = (await lobby.ok("[attic] bob: /lobby")).text
    assert f"{challenge.code}: alice, in the lobby (1 day for each move; rated)" in listed
    assert local not in listed and "hall" not in listed
    await lobby.ok("[hall] root: /settings lobby=no")
    assert "nothing for you" in await lobby.refused(f"[attic] bob: /accept {challenge.code}")


async def test_its_games_are_rated_in_a_list_of_their_own(lobby):
    await lobby.win("alice", "bob")
    await lobby.open(await lobby.meet(terms="chess anywhere"))
    assert "alice 1662? (+162)" in (await lobby.ok("[attic] bob: /resign")).at("attic").text
    await lobby.ok("[loft] root: /settings lobby=yes")
    assert "Chess, in the lobby\n1. alice 1662?" in (await lobby.ok("[loft] cy: /leaderboard")).text
    assert "lobby" not in (await lobby.ok("cy: /leaderboard")).text
    await lobby.ok(
        "[attic] bob: /rematch", "[hall] alice: /accept", "bob: /move e4", "alice: /move e5", "bob: /resign"
    )
    assert "in the lobby: 17" in (await lobby.ok("[hall] alice: /rating")).text
    assert "(1 won" in (await lobby.ok("alice: /rating")).text


@pytest.mark.parametrize("line", ["[attic] bob: /block {}", "[attic] root: /bar {}"])
@pytest.mark.parametrize("by_code", [True, False])
async def test_a_stranger_can_be_blocked_or_barred_without_a_mention(lobby, line, by_code):
    code = (await lobby.ok("[hall] Al Bundy: /play chess anywhere")).code
    await lobby.ok(line.format(code if by_code else "al bundy"))
    assert code not in (await lobby.ok("[attic] bob: /lobby")).text
    assert "Bundy" in await lobby.refused(f"[attic] bob: /accept {code}")
    await lobby.ok(line.replace("/", "/un").format("Al Bundy"), f"[attic] bob: /accept {code}")


async def test_a_new_challenge_points_to_one_that_matches(lobby):
    waiting = (await lobby.ok("[hall] alice: /play super anywhere color=white")).code
    for terms in ("europan", "super time=10+5", "super color=white"):
        assert waiting not in (await lobby.ok(f"[attic] bob: /play {terms}")).text
    pointed = await lobby.ok("[attic] bob: /play super time=1d")
    assert "alice is already waiting" in pointed.text and f"/accept {waiting}" in pointed.text


async def test_notify_tells_once_a_day_of_what_could_be_accepted(lobby):
    await lobby.ok("[attic] bob: /notify super", "[attic] bob: /notify chess", "[attic] bob: /block @pest")
    for line in (
        "[hall] alice: /play super",
        "[hall] pest: /play super anywhere",
        "[attic] cy: /play europan",
    ):
        assert not (await lobby.ok(line)).to("bob")
    assert not (await lobby.ok("[attic] bob: /play super")).to("bob")
    assert "alice seeks a game" in (await lobby.ok("[hall] alice: /play super anywhere")).to("bob").text
    assert not (await lobby.ok("+23h", "[attic] cy: /play chess")).to("bob")
    assert (await lobby.ok("+1h", "[attic] cy: /play chess")).to("bob")
    assert not (await lobby.ok("[attic] bob: /notify chess off", "+1d", "[attic] cy: /play chess")).to("bob")
    assert not (await lobby.ok("[attic] bob: /notify off", "[attic] cy: /play super")).to("bob")


async def test_the_notice_is_accepted_by_direct_message_and_played_where_it_was_asked_for(venue):
    one, two = venue.one, venue.two
    await venue.form_club()
    await two.ok("bob", "notify chess", two.place("club", "games"))
    await one.ok("alice", "play chess")
    (notice,) = [post for post in two.posts if post.to == two.user("bob")]
    assert "nothing for you" in (await two.press("eve", notice.message, "Accept", two.direct("eve"))).text
    begun = await two.press("bob", notice.message, "Accept", two.direct("bob"))
    assert [post.to for post in begun.posts] == [two.place("club", "games")]


async def test_a_watcher_gets_each_board_until_the_end(chat):
    await chat.form_club("hall", "attic", "loft")
    game = await chat.meet()
    assert [each["id"] for each in (await chat.ok("[loft] cy: /games all=yes"))[0]["games"]] == [game["id"]]
    assert "your own" in await chat.refused(f"[hall] alice: /watch {game['id']}")
    await chat.ok("[loft] cy: /watch", f"[hall] di: /watch game={game['id']}")
    moved = await chat.ok("alice: /move e4")
    assert [len(moved.to(name).files) for name in ("cy", "di")] == [1, 1]
    ended = await chat.ok("di: /watch off", "bob: /resign")
    assert (ended.to("cy").game["result"], ended.to("di")) == ("1-0", [])
    assert not await chat.app.db.read.watchers.of(game["id"])


async def test_a_reply_to_a_watched_board_is_never_a_move_in_ones_own_game(venue):
    site = venue.one
    watched, own = await site.start_game(), await site.start_game(white="cy", black="di")
    await site.ok("cy", f"watch game={watched}")
    (copy,) = [post for post in (await site.ok("alice", "move d4")).posts if post.to == site.user("cy")]
    assert not copy.message.notify
    assert "only they" in await site.refused("cy", "e4", site.direct("cy"), reply_to=copy.id, bare=True)
    await site.press("cy", copy.message, "Stop watching", site.direct("cy"))
    assert "no longer watch" in await site.refused("cy", "e4", site.direct("cy"), reply_to=copy.id, bare=True)
    assert await venue.moves(own) == []
