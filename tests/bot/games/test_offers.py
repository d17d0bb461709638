import pytest

from rules import find_variant


def ending_of(answer):
    return answer.game["result"], answer.game["ending"]


@pytest.fixture
async def game(chat):
    return (await chat.play(await chat.start_game(), "e4", "e5")).game


async def test_resigning_asks_first(asking_chat):
    await asking_chat.start_game()
    assert (await asking_chat.ok("bob: /resign")).game["status"] == "playing"
    assert ending_of(await asking_chat.ok("bob: /confirm")) == ("1-0", "resignation")


async def test_a_question_about_resigning_lapses_with_a_move(asking_chat):
    await asking_chat.start_game()
    await asking_chat.ok("bob: /resign", "alice: /move e4")
    assert "lapsed" in await asking_chat.refused("bob: /confirm")


@pytest.mark.parametrize("answer", ["draw", "accept"])
async def test_a_draw_is_agreed(chat, game, answer):
    assert (await chat.ok("alice: /draw")).game["status"] == "playing"
    await chat.refused(f"alice: /{answer}")
    assert ending_of(await chat.ok(f"bob: /{answer}")) == ("1/2-1/2", "agreement")


async def test_an_offer_outlives_its_makers_move_and_lapses_with_the_other_players(chat, game):
    assert "offer of a draw stands" in (await chat.ok("alice: /draw", "alice: /move Nf3")).text
    await chat.ok("bob: /move Nc6")
    await chat.refused("bob: /accept")
    assert (await chat.ok("bob: /draw")).game["status"] == "playing"


@pytest.mark.parametrize("line", ["bob: /decline", "alice: /cancel"])
async def test_an_offer_that_is_turned_down_cannot_be_repeated_until_a_move(chat, game, line):
    await chat.ok("alice: /draw", line)
    await chat.refused("bob: /accept")
    assert "after a move" in await chat.refused("alice: /draw")
    await chat.ok("alice: /move Nf3", "alice: /draw")


async def test_draw_claims_a_threefold_repetition(chat):
    game = await chat.start_game()
    assert "may claim a draw" in (await chat.play(game, *["Nf3", "Nf6", "Ng1", "Ng8"] * 2)).text
    assert ending_of(await chat.ok("alice: /draw")) == ("1/2-1/2", "repetition")


async def test_draw_claims_after_fifty_moves_and_not_before(chat):
    await chat.start_game('chess fen="k7/8/1K6/8/8/8/8/7R w - - 99 90"')
    assert (await chat.ok("alice: /draw")).game["status"] == "playing"
    assert ending_of(await chat.ok("alice: /move Rh2", "alice: /draw")) == ("1/2-1/2", "moves")


async def test_a_takeback_needs_consent_and_restores_the_conkers(chat):
    game = await chat.start_game("scacchocast")
    assert (await chat.play(game, "Nb3 ø")).game["fen"].endswith("RBrnb")
    assert (await chat.ok("alice: /takeback")).game["turn"] == "bob"
    await chat.refused("alice: /accept")
    assert (await chat.ok("bob: /takeback")).game == game


async def test_a_takeback_on_ones_own_turn_undoes_both_moves(chat, game):
    back = (await chat.ok("alice: /takeback", "bob: /accept")).game
    assert back["fen"] == find_variant("chess").start_fen
    await chat.play(game, "d4")
    (file,) = (await chat.ok("bob: /pgn")).files
    assert "1. d4" in file.read_text() and "e4" not in file.read_text().partition("\n\n")[2]


async def test_a_takeback_restores_the_clocks(chat):
    await chat.start_game("chess time=10+5")
    await chat.ok("+60s", "alice: /move e4", "+120s", "bob: /move e5", "+30s", "alice: /move Nf3", "+30s")
    answer = await chat.ok("alice: /takeback", "bob: /accept")
    assert "9 minutes 5 seconds left; Black has 8 minutes 5 seconds" in answer.text


async def test_positions_that_were_taken_back_do_not_count_as_repeated(chat):
    game = (await chat.ok("alice: /play chess solo")).game
    await chat.play(game, "Nf3", "Nf6", "Ng1")
    for _ in range(5):
        assert "claim" not in (await chat.play(game, "Ng8")).text
        await chat.ok("alice: /takeback")


async def test_a_request_to_take_back_lapses_with_any_move(chat, game):
    await chat.ok("alice: /takeback", "alice: /move Nf3")
    await chat.refused("bob: /accept")


async def test_nothing_is_taken_back_before_a_move(chat):
    await chat.play(await chat.start_game(), "e4")
    assert "not moved yet" in await chat.refused("bob: /takeback")


async def test_with_two_offers_standing_accept_asks_which(chat, game):
    await chat.ok("bob: /draw", "bob: /takeback")
    assert "Which" in await chat.refused("alice: /accept")
    assert (await chat.ok("alice: /accept takeback")).game["turn"] == "bob"


async def test_a_game_is_aborted_only_before_both_have_moved(chat, game):
    assert "too late" in await chat.refused("bob: /abort")
    await chat.play(await chat.start_game(white="carol", black="dave"), "e4")
    assert ending_of(await chat.ok("dave: /abort")) == ("*", "aborted")
    assert "no rated game" in (await chat.ok("dave: /rating")).text


async def test_only_an_admin_ends_other_peoples_games(chat, game):
    assert "Only an admin" in await chat.refused(f"carol: /adjudicate 1-0 game={game['id']}")
    await chat.refused(f"carol: /abort game={game['id']}")
    assert ending_of(await chat.ok(f"root: /adjudicate 0-1 game={game['id']}")) == ("0-1", "adjudication")
    other = (await chat.play(await chat.start_game(), "e4", "e5")).game
    assert ending_of(await chat.ok(f"root: /abort game={other['id']}")) == ("*", "aborted")


async def test_the_button_of_an_offer_is_for_its_reader_and_its_position(site):
    await site.start_game()
    (offer,) = (await site.ok("bob", "draw")).posts
    for name in ("carol", "bob"):
        assert not (await site.press(name, offer.message, "Accept")).ok
    await site.ok("alice", "move e4")
    await site.ok("bob", "draw")
    assert not (await site.press("alice", offer.message, "Accept")).ok
