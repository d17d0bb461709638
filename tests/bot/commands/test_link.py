"""One person with several accounts."""

import random

import pytest

CUP = "tournament create Cup variant=chess format=roundrobin setup=default"


async def test_a_code_and_a_yes_from_the_first_account_link_two(chat):
    game = await chat.start_game(white="phone")
    given = await chat.ok("alice: /link")
    assert given.to("alice") == given
    asked = await chat.ok(f"[attic] phone: /link {given.code.upper()[:4]}-{given.code[4:]}")
    assert "phone on Terminal (phone) has sent your code" in asked.to("alice").text
    assert "no game" in await chat.refused("alice: /move e4")
    assert "no open question" in await chat.refused("phone: /confirm")
    assert "now linked to alice" in (await chat.ok("[hall] alice: /confirm")).to("phone").text
    moved = await chat.ok("alice: /move e4")
    assert (moved.game["id"], moved.game["white"]) == (game["id"], "phone")
    await chat.ok("bob: /move e5", "phone: /move Nf3")


async def test_a_code_works_once_and_for_ten_minutes_and_a_no_links_nothing(chat):
    code = (await chat.ok("alice: /link")).code
    assert "own" in await chat.refused(f"alice: /link {code}")
    await chat.ok(f"eve: /link {code}", "alice: /decline")
    assert "wrong, used or too old" in await chat.refused(f"phone: /link {code}")
    assert "linked to no other" in await chat.refused("eve: /unlink")
    code = (await chat.ok("alice: /link")).code
    await chat.ok("+10m")
    assert "too old" in await chat.refused(f"phone: /link {code}")


async def test_the_hidden_option_links_nothing_and_a_club_code_is_no_link_code(chat):
    await chat.ok("alice: /games", "eve: /link account=2")
    assert "linked to no other" in await chat.refused("eve: /unlink")
    assert "wrong" in await chat.refused(f"eve: /link {(await chat.ok('root: /club invite')).code}")


async def test_guesses_are_limited(site):
    code = (await site.ok("alice", "link")).replies[0].extra["code"]
    for guess in range(5):
        assert "wrong" in await site.refused("eve", f"link a{guess}")
    assert "too many codes" in await site.refused("eve", f"link {code}")


async def test_opponents_and_rivals_cannot_be_linked_even_between_the_code_and_the_yes(chat):
    code = (await chat.ok("alice: /link")).code
    await chat.ok(f"bob: /link {code}")
    await chat.start_game()
    assert "playing each other" in await chat.refused("alice: /confirm")
    await chat.ok("alice: /abort", f"root: /{CUP}", "alice: /tournament join", "bob: /tournament join")
    assert "one tournament" in await chat.refused(f"bob: /link {(await chat.ok('alice: /link')).code}")


async def test_settings_blocks_bars_and_holidays_follow_the_person_and_outlast_unlink(chat):
    await chat.ok("alice: /settings theme=contrast", "bob: /block @phone", "[hall] root: /bar @phone")
    await chat.ok("phone: /block @eve", "phone: /holiday 20")
    await chat.link("alice", "phone")
    for _ in ("linked", "parted"):
        for name in ("alice", "phone"):
            assert "theme contrast" in (await chat.ok(f"{name}: /settings")).text
            assert "cannot take a game" in await chat.refused(f"{name}: /play chess @bob")
            assert "cannot take a game" in await chat.refused(f"eve: /play chess @{name}")
            assert "barred" in await chat.refused(f"[hall] {name}: /play chess")
            assert "10 days of holiday left" in (await chat.ok(f"{name}: /holiday")).text
        await chat.send("phone: /unlink")


async def test_a_person_cannot_play_or_enter_against_themselves(chat):
    code = (await chat.ok("alice: /play chess")).code
    await chat.ok("phone: /play super @alice")
    assert "challenge is closed" in (await chat.link("alice", "phone")).text
    assert "own challenge" in await chat.refused(f"phone: /accept {code}")
    assert "yourself" in await chat.refused("alice: /play chess @phone")
    await chat.ok(f"root: /{CUP}", "alice: /tournament join")
    assert "already in" in await chat.refused("phone: /tournament join")


async def test_a_removal_from_an_event_follows_the_person(chat):
    await chat.ok(f"root: /{CUP}", "phone: /tournament join", "root: /tournament remove Cup @phone")
    await chat.link("alice", "phone")
    assert "removed" in await chat.refused("alice: /tournament join")
    await chat.ok("phone: /unlink")
    for name in ("alice", "phone"):
        assert "removed" in await chat.refused(f"{name}: /tournament join")


@pytest.mark.parametrize("leaver", ["alice", "phone"])
async def test_unlink_gives_each_account_what_it_began(chat, leaver):
    own = {"alice": await chat.start_game(), "phone": await chat.start_game(white="phone", black="cy")}
    await chat.ok(f"phone: /{CUP}", "phone: /tournament add Cup @phone @di", "phone: /tournament start")
    await chat.ok("phone: /play super @ed")
    await chat.link("alice", "phone")
    assert (await chat.ok("alice: /games")).text.count("Chess ") == 4
    await chat.ok("alice: /tournament hold", f"{leaver}: /unlink")
    assert "organiser" in await chat.refused("alice: /tournament resume")
    await chat.ok("phone: /tournament resume")
    assert "phone" in (await chat.ok("ed: /accept")).game.values()
    for name, other in (("alice", "phone"), ("phone", "alice")):
        assert "only they" in await chat.refused(f"{other}: /move e4 game={own[name]['id']}")
        await chat.ok(f"{name}: /move e4 game={own[name]['id']}")
    assert "di wins" in (await chat.ok("phone: /resign game=@di")).text


async def test_the_rating_with_more_games_counts_and_no_loss_is_shed(chat):
    await chat.win("alice", "bob")
    for _ in range(2):
        await chat.win("cy", "phone")
    await chat.link("alice", "phone")
    assert "(0 won, 0 drawn, 2 lost)" in (await chat.ok("alice: /rating")).text
    assert "alice" not in (await chat.ok("bob: /leaderboard")).text
    await chat.win("cy", "alice")
    await chat.win("cy", "phone")
    await chat.ok("phone: /unlink")
    for name in ("alice", "phone"):
        assert "(0 won, 0 drawn, 4 lost)" in (await chat.ok(f"{name}: /rating")).text


async def test_a_correction_changes_only_the_rating_that_the_game_belongs_to(chat):
    game = await chat.start_game()
    await chat.open(game)
    await chat.ok(f"root: /adjudicate 1-0 game={game['id']}")
    for _ in range(2):
        await chat.win("cy", "phone")
    await chat.link("alice", "phone")
    before = (await chat.ok("alice: /rating")).text
    await chat.ok(f"root: /adjudicate 0-1 game={game['id']}")
    assert (await chat.ok("alice: /rating")).text == before
    assert "1338? (0 won, 0 drawn, 1 lost)" in (await chat.ok("phone: /unlink", "alice: /rating")).text


async def test_past_meetings_of_the_two_accounts_stay_as_they_were(chat):
    await chat.ok(f"root: /{CUP}", "root: /tournament add Cup @alice @phone", "root: /tournament start")
    game = (await chat.ok("alice: /resign")).game
    standings = (await chat.ok("root: /tournament standings"))[0]["standings"]
    await chat.link("alice", "phone")
    assert (await chat.ok("root: /tournament export", f"root: /board game={game['id']}")).game == game
    assert (await chat.ok("root: /tournament standings"))[0]["standings"] == standings
    assert "results are final" in await chat.refused(f"root: /tournament result Cup {game['id']} draw")
    await chat.ok("phone: /unlink", f"root: /tournament result Cup {game['id']} draw")


async def test_forget_erases_every_account(venue):
    one, two = venue.one, venue.two
    await two.start_game(white="phone")
    code = (await one.ok("alice", "link")).replies[0].extra["code"]
    await two.ok("phone", f"link {code}")
    await one.ok("alice", "confirm")
    assert "all your 2 accounts" in (await one.ok("alice", "forget")).text
    await one.ok("alice", "confirm")
    assert "has left, and resigns" in two.posts[-1].text
    for platform in (one, two):
        await platform.catch_up()
    assert (one.forgotten, two.forgotten) == (["alice"], ["phone"])
    assert await venue.app.db.read.people.find("two", "phone") is None


@pytest.mark.parametrize("seed", range(3))
async def test_after_any_links_and_unlinks_a_game_belongs_to_all_accounts_of_its_player(chat, seed):
    rng, names = random.Random(seed), ["a", "b", "c", "d"]
    games = {name: (await chat.start_game(white=name, black=f"rival-{name}"))["id"] for name in names}
    groups = {name: {name} for name in names}
    for _ in range(12):
        first, second = rng.sample(names, 2)
        if second in groups[first]:
            await chat.ok(f"{first}: /unlink")
            groups |= dict.fromkeys(groups[first], groups[first] - {first}) | {first: {first}}
        else:
            await chat.link(first, second)
            groups |= dict.fromkeys(both := groups[first] | groups[second], both)
        for name in names:
            listed = (await chat.ok(f"{name}: /games")).text
            assert {owner for owner, game in games.items() if game in listed} == groups[name]
