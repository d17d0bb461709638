import pytest

from rules import VARIANTS, find_variant


async def test_a_challenge_spells_out_its_terms_and_calls_only_the_one_challenged(site):
    (post,) = (await site.ok("alice", "play super @bob time=5/15d color=black rated=no")).posts
    for term in (
        "Super Chess",
        "alice takes Black",
        "5 moves in every 15 days",
        "not rated",
        "8 January 2027",
    ):
        assert term in post.text
    assert post.message.notify == (site.user("bob"),)
    game = (await site.press("bob", post.message, "Accept")).game
    assert (game.white, game.black, game.turn) == ("bob", "alice", "bob")
    assert game.id in post.text


async def test_bare_play_offers_every_game(chat):
    text = (await chat.ok("alice: /play")).text
    assert all(variant.name in text for variant in VARIANTS)


@pytest.mark.parametrize("name", ["armies", "CWDA", "Chess with Different Armies", '"different armies"'])
async def test_a_game_is_named_by_its_id_or_its_name(chat, name):
    assert (await chat.ok(f"alice: /play {name} solo")).game["variant"] == "armies"


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.id)
async def test_only_different_armies_asks_for_a_set_up_by_default(chat, variant):
    game = await chat.start_game(variant.id)
    if variant.id == "armies":
        assert (game["status"], game["turn"]) == ("setup", "bob")
    else:
        assert (game["status"], game["fen"]) == ("playing", variant.start_fen)


async def test_the_first_message_says_how_to_move(chat):
    answer = await chat.ok("alice: /play super @bob", "bob: /accept")
    assert find_variant("super").how_to_move in answer.text


async def test_an_open_challenge_is_for_anyone_but_its_maker(chat):
    await chat.ok("alice: /play chess color=white")
    await chat.refused("alice: /accept")
    assert (await chat.ok("carol: /accept")).game["black"] == "carol"
    assert "nothing for you to accept" in await chat.refused("bob: /accept")


async def test_a_challenge_is_answered_only_by_the_one_it_names(chat):
    code = (await chat.ok("alice: /play chess @bob"))[0]["challenge"]
    assert "someone else" in await chat.refused(f"carol: /accept {code}")
    assert "someone else" in await chat.refused(f"carol: /decline {code}")
    assert "Only the one who made" in await chat.refused(f"bob: /cancel {code}")
    assert (await chat.ok(f"bob: /accept {code.upper()}")).game["id"] == code


@pytest.mark.parametrize("line", ["bob: /decline", "alice: /cancel", "+7d"])
async def test_a_challenge_that_is_declined_withdrawn_or_lapsed_is_gone(chat, line):
    await chat.ok("alice: /play chess @bob")
    assert len(await chat.ok(line)) == 1
    await chat.refused("bob: /accept")
    assert not await chat.ok("+30d")


async def test_a_challenge_stands_until_its_seventh_day_is_over(chat):
    await chat.ok("alice: /play chess @bob", "+6d", "+86399s")
    assert (await chat.ok("bob: /accept")).game["status"] == "playing"


async def test_two_challenges_are_listed_and_neither_is_guessed(chat):
    codes = [(await chat.ok(f"{name}: /play chess @bob"))[0]["challenge"] for name in ("alice", "carol")]
    reason = await chat.refused("bob: /accept")
    assert all(code in reason for code in codes)
    assert (await chat.ok("bob: /accept @carol")).game["id"] == codes[1]


async def test_colours_are_drawn_by_lot(chat):
    whites = {(await chat.ok("alice: /play chess @bob", "bob: /accept")).game["white"] for _ in range(12)}
    assert whites == {"alice", "bob"}


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ("shogi @bob", "shogi"),
        ("chess @alice", "cannot challenge yourself"),
        ("chess bob", "Mention an opponent with @"),
        ("chess @bob level=3", "Only the computer"),
        ("chess computer rated=yes", "can be rated"),
        ("chess @bob time=soon", "as a clock"),
        ("chess @bob armies=fide:rookies", "no option"),
        ("armies @bob armies=fide:orcs", "orcs"),
        ("chess @bob fen=8/8/8/8/8/8/8/K7", "King"),
        ("chess @bob fen=rnbqkbnr/pppppppp w", "rank"),
        ("chess @bob fen=k7/8/1QK5/8/8/8/8/8 b", "already over"),
    ],
)
async def test_bad_terms_are_refused_and_leave_nothing_behind(chat, terms, cause):
    assert cause in await chat.refused(f"alice: /play {terms}")
    assert "Challenges" not in (await chat.ok("alice: /games")).text


async def test_a_game_starts_from_a_fen_and_is_not_rated(chat):
    fen = "4k3/8/8/8/8/8/4P3/4K3 b - - 3 40"
    game = await chat.start_game(f'chess fen="{fen}"')
    assert (game["fen"], game["turn"]) == (fen, "bob")
    assert "Ratings" not in (await chat.ok("bob: /resign")).text


async def test_agreed_armies_and_the_one_move_game_reach_the_board(chat):
    armies = (await chat.ok("alice: /play armies solo armies=nutty:nutty")).game
    assert (armies["status"], armies["fen"].split()[-1]) == ("playing", "nutty:nutty")
    assert (await chat.ok("alice: /play combination solo moves=1")).game["fen"].endswith(" 1")


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ("armies armies=nutty:fide", "White has the Nutty Knights, Black the Fabulous FIDEs"),
        ("combination moves=1", "only one move a turn"),
        ("combination moves=2", "two moves a turn"),
    ],
)
async def test_a_challenge_says_its_options_in_words(chat, asked, words):
    assert f"; {words}." in (await chat.ok(f"alice: /play {asked}")).text


async def test_random_set_ups_differ_and_need_no_choice(chat):
    games = [(await chat.ok("alice: /play super solo setup=random")).game for _ in range(3)]
    assert {game["status"] for game in games} == {"playing"}
    assert len({game["fen"] for game in games}) == 3


async def test_a_rematch_swaps_the_colours_and_keeps_the_terms(chat):
    await chat.start_game("europan time=10d+1d")
    await chat.ok("alice: /resign")
    assert "10 days each, plus 1 day" in (await chat.ok("alice: /rematch")).text
    assert "already" in await chat.refused("alice: /rematch")
    game = (await chat.ok("bob: /rematch")).game
    assert (game["variant"], game["white"], game["black"], game["status"]) == (
        "europan",
        "bob",
        "alice",
        "playing",
    )


async def test_people_are_not_challenged_from_a_direct_message(site):
    assert "channel that you share" in await site.refused("alice", "play chess @bob", site.direct("alice"))
    assert (await site.ok("alice", "play chess solo", site.direct("alice"))).posts[0].to == site.direct(
        "alice"
    )
