"""Ratings, settings, blocks, bars and forgetting."""

import pytest

from bot.chat.messages import Privacy


async def test_a_result_moves_both_ratings_for_that_game_alone(chat):
    assert "alice 1662? (+162), bob 1338? (-162)" in (await chat.win("alice", "bob")).text.replace("@", "")
    await chat.win("bob", "alice", "super")
    await chat.win("alice", "bob", "europan rated=no")
    text = (await chat.ok("carol: /rating @alice")).text
    assert "Chess: 1662? (1 won, 0 drawn, 0 lost)" in text
    assert "Super Chess: 1338? (0 won, 0 drawn, 1 lost)" in text
    assert "Europan" not in text


async def test_the_leaderboard_ranks_by_rating(chat):
    await chat.win("carol", "bob")
    await chat.win("alice", "carol")
    rows = (await chat.ok("bob: /leaderboard chess")).text.splitlines()[1:4]
    assert [row.split()[1] for row in rows] == ["alice", "carol", "bob"]
    assert "No rated game" in (await chat.ok("bob: /leaderboard super")).text


async def test_each_community_has_its_own_ratings(site):
    await site.start_game()
    for name, line in (("alice", "move e4"), ("bob", "move e5"), ("bob", "resign"), ("bob", "confirm")):
        await site.ok(name, line)
    assert "1662" in (await site.ok("carol", "leaderboard")).text
    for line in ("leaderboard", "rating @alice"):
        assert "1662" not in (await site.ok("carol", line, site.place("other", "hall"))).text


@pytest.mark.parametrize(
    "words", ["time=1d", "holidays=5", "channels=here", "organisers=admins", "threads=no"]
)
async def test_only_an_admin_changes_the_communitys_settings(chat, words):
    before = (await chat.ok("alice: /settings")).text
    assert "Only an admin" in await chat.refused(f"alice: /settings theme=contrast {words}")
    assert (await chat.ok("alice: /settings")).text == before
    assert (await chat.ok(f"root: /settings {words}", "alice: /settings")).text != before


async def test_the_default_clock_and_the_allowance_are_the_communitys(chat):
    await chat.ok("root: /settings time=10+5 holidays=2")
    assert "10 minutes each" in (await chat.ok("alice: /play chess")).text
    assert "2 days a year" in await chat.refused("alice: /holiday 3")


async def test_the_bot_answers_only_where_the_admins_say(site):
    lounge = site.place("club", "lounge")
    await site.ok("root", "settings channels=here")
    assert "only in hall" in await site.refused("alice", "play chess", lounge)
    await site.ok("root", "settings channels=add", lounge)
    await site.ok("alice", "play chess", lounge)


async def test_adding_a_channel_to_all_of_them_shuts_none_out(site):
    lounge = site.place("club", "lounge")
    assert "channels all" in (await site.ok("root", "settings channels=add")).text
    assert "no list" in await site.refused("root", "settings channels=remove")
    await site.ok("alice", "play chess", lounge)


async def test_threads_can_be_turned_off(site):
    await site.ok("root", "settings threads=no")
    await site.start_game()
    assert (await site.ok("alice", "move e4")).posts[0].to == site.hall


async def test_a_block_stops_challenges_both_ways_until_it_is_lifted(chat):
    await chat.ok("bob: /play chess @alice", "alice: /block @bob", "alice: /play super")
    await chat.refused("alice: /accept")
    for line in ("bob: /play chess @alice", "bob: /accept", "alice: /play chess @bob"):
        await chat.refused(line)
    assert (await chat.ok("alice: /unblock @bob", "bob: /accept")).game


async def test_a_bar_is_for_admins_and_outlasts_forgetting(chat):
    assert "Only an admin" in await chat.refused("alice: /bar @bob")
    await chat.ok("root: /bar @bob", "alice: /play chess", "bob: /forget", "bob: /confirm")
    for line in ("bob: /play chess solo", "bob: /accept", "alice: /play chess @bob"):
        await chat.refused(line)
    assert (await chat.ok("root: /unbar @bob", "bob: /accept")).game


async def test_forget_asks_resigns_and_leaves_the_opponent_a_game_without_the_name(chat):
    past = (await chat.win("Zebedee", "bob")).game
    going = await chat.start_game("super", "Zebedee", "bob")
    await chat.ok("Zebedee: /play europan @carol", "Zebedee: /holiday 3", "Zebedee: /block @dave")
    assert "resigns" not in (await chat.ok("carol: /forget")).text
    asked = (await chat.ok("Zebedee: /forget")).text
    assert "resigns your 1 game in play" in asked
    assert "cannot be undone" in asked
    assert (await chat.ok("bob: /board")).game["status"] == "playing"
    game = (await chat.ok("Zebedee: /confirm")).game
    assert (game["id"], game["result"], game["white"]) == (going["id"], "0-1", "Former player")
    assert '[White "Former player"]' in (await chat.ok(f"bob: /pgn game={past['id']}")).files[0].read_text()
    assert "Former" not in (await chat.ok("bob: /leaderboard")).text
    await chat.refused("carol: /accept")
    assert "has left" in await chat.refused("bob: /rematch")
    for file in chat.db.parent.glob("oddboard.db*"):
        assert b"zebedee" not in file.read_bytes().lower()


async def test_a_question_about_no_game_lapses_after_an_hour(chat):
    await chat.ok("alice: /forget", "+1h")
    await chat.refused("alice: /confirm")


@pytest.mark.parametrize("line", ["try e4", "moves e2", "step e3", "move e3", "step a9", "try zz"])
async def test_what_would_give_away_a_players_thinking_is_secret(site, line):
    await site.start_game("combination")
    said = await site.say("alice", line)
    assert not said.posts
    assert [reply.privacy for reply in said.replies] == [Privacy.SECRET]


async def test_a_game_that_forget_resigns_is_rated_against_the_real_rating(chat):
    for name in ("ann", "ben"):
        await chat.win(name, f"not-{name}")
        await chat.open(await chat.start_game("chess", name, f"against-{name}"))
    await chat.ok("ann: /resign", "ben: /forget", "ben: /confirm")
    ratings = [(await chat.ok(f"against-{name}: /rating")).text.splitlines()[1] for name in ("ann", "ben")]
    assert ratings[0] == ratings[1]
    assert "Former" not in (await chat.ok("ann: /leaderboard chess")).text
