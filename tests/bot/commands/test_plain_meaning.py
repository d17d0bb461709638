"""What was plainly meant is understood, and what is doubtful is asked about."""

import pytest


@pytest.mark.parametrize("words", ["e4 good luck!", "e4, have fun", "e2 e4 gl hf", "pawn to e4 :)"])
async def test_a_greeting_after_a_move_is_ignored(chat, words):
    await chat.start_game()
    assert "played 1. e4" in (await chat.ok(f"alice: /move {words}")).text


@pytest.mark.parametrize(
    ("variant", "line"),
    [
        ("chess", "/move e4 or maybe not"),
        ("chess", "/e4 looks good"),
        ("super", "/move Cg4 nortwest"),
        ("super", "/move d4"),
    ],
)
async def test_a_doubtful_move_is_offered_and_not_played(chat, variant, line):
    await chat.start_game(variant)
    asked = await chat.ok(f"alice: {line}")
    assert asked.game["turn"] == "alice" and "/confirm" in asked.text
    assert (await chat.ok("alice: /confirm")).game["turn"] == "bob"


async def test_two_moves_are_refused_and_talk_in_a_thread_stays_talk(site):
    await site.start_game()
    await site.refused("alice", "move e4 then Nf3")
    thread = site.place("club", "hall", f"thread-{site.posts[-1].id}")
    assert not (await site.say("alice", "e4 looks good", thread, overheard=True)).messages


@pytest.mark.parametrize("words", ["e5, draw", "e5 draw?", "e5 (=)", "e5 and offer a draw"])
async def test_a_move_can_offer_a_draw(chat, words):
    await chat.start_game()
    offered = await chat.ok("alice: /move e4", f"bob: /move {words}")
    assert (len(offered), offered.game["turn"]) == (1, "alice")
    assert (await chat.ok("alice: /accept")).game["ending"] == "agreement"


async def test_it_claims_a_draw_that_it_brings_about(chat):
    await chat.play(await chat.start_game(), *["Nf3", "Nf6", "Ng1", "Ng8"], "Nf3", "Nf6", "Ng1")
    assert (await chat.ok("bob: /move Ng8, draw")).game["ending"] == "repetition"


async def test_a_combination_turn_takes_a_greeting_an_offer_and_done(chat):
    await chat.start_game("combination")
    await chat.ok("alice: /move e4 good luck")
    assert (await chat.ok("alice: /done")).game["turn"] == "bob"
    assert "offer of a draw stands" in (await chat.ok("bob: /move e11, draw")).text


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("rules cyclops", "Cyclops (C)"),
        ("rules assassin", "Assassin (A)"),
        ("rules archer", "Archer (A)"),
        ("moves cyclops", "White’s Cyclops on d1"),
        ("moves knights", "/moves i1"),
        ("moves", "Cyclops: Cd1, Cf3, Cg4, each with a facing"),
        ("help how do I move", "Play a move."),
        ("help how can I undo a move?", "takeback"),
        ("rules combination", "halves of a move"),
    ],
)
async def test_a_name_or_a_question_finds_its_answer(chat, line, words):
    await chat.start_game("super")
    assert words in (await chat.ok(f"alice: /{line}")).text


async def test_a_piece_of_two_games_asks_which(chat):
    assert "/rules europan archer" in (await chat.ok("alice: /rules archer")).text


async def test_a_rematch_takes_new_terms(chat):
    await chat.ok("alice: /play chess computer level=1 color=black", "alice: /resign")
    assert "computer level 2" in (await chat.ok("alice: /rematch level=2")).text
    await chat.win("bob", "cy")
    assert "Only the computer" in await chat.refused("bob: /rematch level=2")
    await chat.ok("bob: /rematch")
    assert "cy takes Black; 1 day" in (await chat.ok("cy: /rematch time=1d color=black")).text


async def test_a_takeback_names_the_moves(chat):
    await chat.play(await chat.start_game(), "e4", "e5")
    assert "take back 1. e4 and the reply e5" in (await chat.ok("alice: /takeback")).text
    assert "take back 1. e4 and the reply e5" in (await chat.ok("bob: /accept")).text


async def test_a_board_of_another_size_names_no_game(chat):
    refusal = await chat.refused("ann: /render fen=rnabqkbanr/pppppppppp/10/10/10/10/PPPPPPPPPP/RNABQKBANR w")
    assert "10×8" in refusal and "Chess" not in refusal


async def test_a_tournament_game_suggests_no_rematch(chat):
    await chat.ok(
        "ann: /tournament create Cup variant=chess format=knockout", "ann: /tournament add Cup @a @b"
    )
    ended = await chat.ok("ann: /tournament start", "a: /resign")
    assert "rematch" not in ended.text + await chat.refused("a: /move e4")
