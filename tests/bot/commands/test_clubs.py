"""Communities that share their games. Here the hall and the attic are a club, and the cellar is not."""

import re

import pytest

from bot.commands import REGISTRY

SWISS = "tournament create Open variant=chess format=swiss rounds=2 setup=default"


@pytest.fixture
async def club(chat):
    await chat.form_club("hall", "attic")
    return chat


async def rated_win(chat):
    game = await chat.meet()
    await chat.open(game)
    await chat.ok("[attic] bob: /resign")
    return game


async def test_it_takes_an_admin_on_each_side_and_a_code_works_once(chat):
    assert "Only an admin" in await chat.refused("[hall] alice: /club invite")
    invited = await chat.ok("[hall] root: /club invite")
    assert invited.to("root") == invited
    assert "Only an admin" in await chat.refused(f"[attic] bob: /club join {invited.code}")
    assert "for another" in await chat.refused(f"[hall] root: /club join {invited.code}")
    assert "in no club" in (await chat.ok("[hall] alice: /club show")).text
    joined = await chat.ok(f"[attic] root: /club join {invited.code}")
    assert "“attic” on Terminal has joined" in joined.at("hall").text
    assert "in a club with “hall”" in joined.at("attic").text
    assert "used" in await chat.refused(f"[cellar] root: /club join {invited.code}")
    other = (await chat.ok("[cellar] root: /club invite")).code
    assert "in a club already" in await chat.refused(f"[attic] root: /club join {other}")
    await chat.ok("+1d")
    assert "too old" in await chat.refused(f"[loft] root: /club join {other}")


async def test_an_open_challenge_is_posted_in_each_member_and_played_in_two_places(club):
    await club.form_club("attic", "loft")
    challenge = await club.ok("[hall] alice: /play chess color=white")
    assert {message["place"] for message in challenge} == {"hall", "attic", "loft"}
    assert {message["place"] for message in await club.ok("[attic] bob: /accept")} == {"hall", "attic"}
    moved = await club.ok("[hall] alice: /move e4")
    assert [len(moved.at(place).files) for place in ("hall", "attic", "loft")] == [1, 1, 0]
    assert ("@bob" in moved.at("attic").text, "@" in moved.at("hall").text) == (True, False)
    offered = await club.ok("[attic] bob: /draw")
    assert ("/accept" in offered.at("hall").text, "/accept" in offered.at("attic").text) == (True, False)
    await club.ok("[hall] alice: /accept")
    again = await club.ok("[attic] bob: /rematch")
    assert "@alice" in again.at("hall").text
    assert {message["place"] for message in await club.ok("[hall] alice: /accept")} == {"hall", "attic"}


async def test_a_challenge_to_a_person_is_played_where_they_accept_it_in_the_club(club):
    for place, shown in (("attic", {"hall", "attic"}), ("cellar", {"hall"})):
        await club.ok("[hall] alice: /play chess @bob")
        begun = await club.ok(f"[{place}] bob: /accept")
        assert {message["place"] for message in begun if not message["to"]} == shown


async def test_joining_and_leaving_lose_no_game_and_no_rating(chat):
    await chat.meet(black="[hall] cy")
    await chat.ok("[hall] alice: /move e4", "[hall] cy: /move e5", "[hall] cy: /resign")
    await chat.form_club("hall", "attic")
    assert "1. alice 1662?" in (await chat.ok("[attic] bob: /leaderboard")).text
    await rated_win(chat)
    assert "(2 won" in (await chat.ok("[attic] bob: /rating @alice")).text
    await chat.open(await chat.meet())
    assert "has left" in (await chat.ok("[attic] root: /club leave")).at("hall").text
    assert len(await chat.ok("[attic] bob: /resign")) == 2
    assert "(3 won" in (await chat.ok("[hall] alice: /rating")).text
    board = (await chat.ok("[attic] bob: /leaderboard")).text
    assert ("bob" in board, "2 lost" in board, "alice" in board) == (True, True, False)
    assert "no longer share a club" in await chat.refused("[attic] bob: /rematch")
    assert "in no club" in (await chat.ok("[hall] alice: /club show")).text


async def test_settings_and_bars_stay_with_their_community(club):
    await club.ok("[attic] root: /settings time=1d", "[attic] root: /bar @pest")
    assert "3 days" in (await club.ok("[hall] alice: /settings")).text
    challenge = await club.ok("[hall] pest: /play chess")
    assert not challenge.at("attic")
    assert "pest" not in (await club.ok("[attic] bob: /lobby")).text
    assert "cannot take a game" in await club.refused(f"[attic] bob: /accept {challenge.code}")
    code = (await club.ok("[attic] bob: /play super")).code
    assert "in the other community" in await club.refused(f"[hall] pest: /accept {code}")
    await club.ok(f"[hall] alice: /accept {challenge.code}")


async def test_an_admin_rules_only_on_their_own_side(club):
    local, shared = await club.meet("[attic] cy", "[attic] di"), await club.meet()
    assert "another community" in await club.refused(f"[hall] root: /adjudicate 1-0 game={local['id']}")
    for line in ("adjudicate 1-0", "adjudicate draw", "abort"):
        assert "White’s loss" in await club.refused(f"[hall] root: /{line} game={shared['id']}")
    assert (await club.ok(f"[hall] root: /adjudicate 0-1 game={shared['id']}")).game["result"] == "0-1"


async def test_a_tournament_is_entered_from_any_member_and_ruled_by_its_host(club):
    created = await club.ok(f"[hall] olga: /{SWISS}")
    assert created.at("attic").text == created.at("hall").text
    for player in ("[hall] alice", "[attic] bob", "[attic] cy", "[attic] di"):
        await club.ok(f"{player}: /tournament join Open")
    assert "Another community hosts" in await club.refused("[attic] root: /tournament start Open")
    started = await club.ok("[attic] olga: /tournament start Open")
    assert [len(started.at(place).files) for place in ("hall", "attic")] == [1, 2]
    games = (await club.ok("[attic] bob: /tournament pairings"))[0]["games"]
    for game in games:
        assert "another community" in await club.refused(f"[attic] root: /adjudicate 1-0 game={game['id']}")
    await club.ok("[attic] root: /club leave")
    assert "has left the club" in await club.refused("[attic] ed: /tournament join Open")
    for _ in range(2):
        for game in (await club.ok("[attic] bob: /tournament pairings"))[0]["games"]:
            last = await club.ok(f"[hall] root: /adjudicate 1-0 game={game['id']}")
    assert "Finished." in last.at("attic").text
    assert sum(last.at(place).text.count("@") for place in ("hall", "attic")) > 0
    assert (await club.ok("[attic] bob: /tournament standings"))[0]["finished"]


async def test_two_events_with_one_name_are_told_apart_by_number(chat):
    await chat.ok(f"[hall] olga: /{SWISS}", f"[attic] olga: /{SWISS}")
    await chat.form_club("hall", "attic")
    assert "/tournament join #2" in await chat.refused("[hall] alice: /tournament join Open")
    assert "already a tournament" in await chat.refused(f"[attic] bob: /{SWISS}")


@pytest.mark.parametrize("cellar", ["alone", "in the lobby", "in another club", "has left"])
async def test_nothing_of_a_club_is_visible_from_outside_it(club, cellar):
    if cellar == "in the lobby":
        await club.ok("[cellar] root: /settings lobby=yes", "[hall] root: /settings lobby=yes")
    elif cellar != "alone":
        await club.form_club("hall" if cellar == "has left" else "loft", "cellar")
    over, going = await rated_win(club), await club.meet()
    code = (await club.ok("[hall] alice: /play super")).code
    await club.ok(f"[hall] alice: /{SWISS} description=Cake", "[attic] bob: /tournament join")
    await club.send(f"[cellar] root: /watch game={going['id']}")
    await club.ok("[cellar] root: /notify europan")
    await club.send("[cellar] root: /club leave" if cellar == "has left" else "")
    secrets = ("alice", "bob", "hall", "attic", "Cake", "1662", over["id"], going["id"], code)
    targets = ("", "@alice", "alice", "all=yes", "all=yes finished=yes", "Open", "#1", code)
    targets += (f"game={over['id']}", f"game={going['id']}", f"1-0 game={going['id']}")
    harmful = ("forget", "club leave", "settings", "notify", "bar", "block", "tournament create")
    for command in (name for name in REGISTRY.commands if name not in harmful):
        for target in targets:
            answer = await club.send(f"[cellar] root: /{command} {target}")
            assert not (answer.game or answer.at("hall") or answer.at("attic")), (command, target)
            shown = [
                word for word in secrets if re.search(rf"\b{word}\b", answer.text) and word not in target
            ]
            assert not shown, (command, target, answer.text)
    for line in ("[hall] alice: /move e4", "[hall] alice: /play europan"):
        answer = await club.ok(line)
        assert not (answer.at("cellar") or answer.to("root"))


async def test_a_private_channel_is_hidden_unless_it_is_the_clubs(venue):
    one, staff = venue.one, venue.one.place("club", "staff")
    await venue.form_club()

    async def in_private(name, line):
        return await one.ok(name, line, staff, private_channel=True)

    before = len(venue.two.posts)
    await in_private("alice", "play chess")
    await in_private("alice", SWISS)
    game = (await in_private("cy", "accept")).game.id
    assert len(venue.two.posts) == before
    assert game in (await in_private("di", "games all=yes")).text
    for platform in (one, venue.two):
        assert game not in (await platform.ok("bob", "games all=yes")).text
        assert "no game" in await platform.refused("bob", f"watch game={game}")
        assert "no tournaments" in (await platform.ok("bob", "tournament list")).text
    await in_private("root", "club here")
    assert game in (await venue.two.ok("bob", "games all=yes")).text
