import pytest

from rules import find_variant

START = find_variant("chess").start_fen
CONKERS = "4k3/8/8/8/8/8/4P3/4K1N1 w - - 0 1 RNBrnb"


async def test_a_move_is_one_message_with_a_picture_that_calls_only_the_opponent(site):
    await site.start_game("europan")
    said = await site.ok("alice", "move archer e4")
    (post,) = said.posts
    assert post.message.routine
    assert "Archer d1–e4" in post.text
    assert post.message.notify == (site.user("bob"),)
    (picture,) = post.message.files
    assert picture.data.startswith(b"\x89PNG")
    assert "Archer d1–e4" in picture.alt and "Black to move" in picture.alt


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("alice: /move banana", "banana"),
        ("alice: /move e5", "at most 2 squares"),
        ("alice: /move Ke2", "e2"),
        ("alice: /move " + "x" * 50_000, "at most 20,000"),
        ("alice: /move e4 game=zzzz", "no game “zzzz”"),
        ("alice: /setup NE", "set-up done"),
        ("alice: /step e3", "not steps"),
        ("alice: /confirm", "no open question"),
        ("bob: /move e5", "not your turn"),
        ("carol: /move e4", "no game"),
        ("carol: /move e4 game={id}", "only they can"),
        ("root: /move e4 game={id}", "only they can"),
        ("carol: /resign game={id}", "only they can"),
    ],
    ids=lambda text: text[:30],
)
async def test_a_bad_move_is_refused_to_its_sender_alone_and_changes_nothing(chat, line, cause):
    game = await chat.start_game()
    (refusal,) = await chat.send(line.format(**game))
    assert (refusal["ok"], refusal["to"]) == (False, line.partition(":")[0])
    assert cause in refusal["text"]
    assert len(refusal["text"]) < 400
    assert (await chat.ok("alice: /board")).game == game


async def test_an_illegal_move_gets_its_reason_and_legal_ones_nearby(chat):
    await chat.play(await chat.start_game("super"), "Cg4(N)", "a8")
    reason = await chat.refused("alice: /move Ch5")
    assert "faces N" in reason and "Cg5(N)" in reason


async def test_an_ambiguous_move_gets_the_choices(chat):
    await chat.start_game('chess fen="4k3/8/8/8/8/8/8/1N2KN2 w"')
    reason = await chat.refused("alice: /move Nd2")
    assert "Nbd2" in reason and "Nfd2" in reason


async def test_a_game_goes_on_after_a_restart_at_every_point(chat):
    lines = ["alice: /play super @bob color=white setup=choose", "bob: /accept"]
    lines += ["alice: /setup ne", "bob: /setup SE", "alice: /setup f d", "bob: /setup default"]
    lines += ["alice: /move Af3", "bob: /move a8", "alice: /move Ag5", "bob: /move a7", "alice: /move Ae6"]
    for line in lines:
        assert not await chat.restart()
        answer = await chat.ok(line)
    assert (answer.game["result"], answer.game["ending"], answer.game["turn"]) == ("1-0", "checkmate", None)
    assert "is over" in await chat.refused("bob: /move a6")


async def test_the_set_up_is_taken_in_turn_and_no_move_comes_before_its_end(chat):
    await chat.start_game("armies")
    assert "not your turn" in await chat.refused("alice: /setup me")
    assert "still being set up" in await chat.refused("bob: /move e5")
    await chat.ok("bob: /setup them", "alice: /setup rookies")
    await chat.refused("bob: /setup rookies")
    game = (await chat.ok("bob: /setup Nutty Knights")).game
    assert (game["status"], game["turn"], game["fen"].split()[-1]) == ("playing", "alice", "rookies:nutty")


async def test_an_arrangement_that_gives_up_castling_says_so(chat):
    await chat.start_game("combination setup=choose")
    assert "castl" in (await chat.ok("alice: /setup NBAESD")).text.lower()
    assert (await chat.ok("bob: /setup default")).game["fen"].split()[2] == "kq"


async def test_one_person_plays_both_sides_of_a_solo_game(chat):
    game = (await chat.ok("alice: /play chess solo")).game
    assert (await chat.play(game, "f3", "e5", "g4", "Qh4")).game["result"] == "0-1"


async def test_a_conker_is_spent_unnamed_only_after_a_yes(chat):
    game = await chat.start_game(f'scacchocast fen="{CONKERS}"')
    assert (await chat.ok("alice: /move Ng3")).game == game
    await chat.refused("bob: /confirm")
    assert (await chat.ok("alice: /confirm")).game["fen"].endswith("RBrnb")
    await chat.refused("alice: /confirm")


async def test_a_retreat_over_own_pieces_that_were_not_named_asks_first(chat):
    game = (await chat.play(await chat.start_game("super"), "Cg4(N)", "a8")).game
    question = await chat.ok("alice: /move Cg2")
    assert question.game == game and "Pawn" in question.text
    assert "PPPDPDC(N)PPP" in (await chat.ok("alice: /confirm")).game["fen"]


async def test_a_question_lapses_when_the_game_moves_on(chat):
    game = await chat.start_game(f'scacchocast fen="{CONKERS}"')
    await chat.ok("alice: /move Ng3")
    moved = (await chat.play(game, "e4", "Ke7")).game
    assert "lapsed" in await chat.refused("alice: /confirm")
    assert (await chat.ok("alice: /board")).game == moved


async def test_with_previews_a_move_is_shown_in_private_and_waits_for_a_yes(chat):
    await chat.start_game()
    (preview,) = await chat.ok("alice: /settings preview=yes", "alice: /move e4")
    assert (preview["to"], len(preview["files"]), preview["game"]["fen"]) == ("alice", 1, START)
    await chat.ok("alice: /decline")
    await chat.refused("alice: /confirm")
    assert "played 1. d4" in (await chat.ok("alice: /move e4", "alice: /move d4", "alice: /confirm")).text


async def test_fivefold_repetition_ends_the_game_by_itself(chat):
    game = await chat.start_game()
    dance = ["Nf3", "Nf6", "Ng1", "Ng8"] * 4
    assert (await chat.play(game, *dance[:-1])).game["status"] == "playing"
    assert (await chat.play(game, dance[-1])).game["ending"] == "repetition"


@pytest.mark.parametrize(
    ("fen", "move", "result", "ending"),
    [
        ("k7/8/2K5/1Q6/8/8/8/8 w", "Qb6", "1/2-1/2", "stalemate"),
        ("k7/8/8/8/8/8/1r6/K7 w", "Kxb2", "1/2-1/2", "insufficient"),
        ("k7/8/1K6/8/8/8/8/7R w - - 149 90", "Rh2", "1/2-1/2", "moves"),
        ("k7/8/1K6/8/8/8/8/7R w - - 149 90", "Rh8", "1-0", "checkmate"),
    ],
)
async def test_an_ending_on_the_board_ends_the_game(chat, fen, move, result, ending):
    game = (await chat.play(await chat.start_game(f'chess fen="{fen}"'), move)).game
    assert (game["status"], game["result"], game["ending"]) == ("over", result, ending)


@pytest.mark.parametrize(
    ("variant", "move", "piece"),
    [
        ("chess", "Bb4", "Bishop"),
        ("super", "Aa3", "Archer"),
        ("europan", "Jj4", "Supercomputer"),
        ("combination", "Dd3", "Duke"),
    ],
)
async def test_a_pieces_move_that_cannot_be_made_is_not_played_by_a_pawn(chat, variant, move, piece):
    await chat.start_game(variant)
    assert piece in await chat.refused(f"alice: /move {move}")
    await chat.ok(f"alice: /move {move[0]}2-{move[1:]}")


async def test_the_board_that_ends_a_set_up_says_how_to_move(chat):
    await chat.start_game("armies")
    assert "/setup" not in await chat.refused("alice: /moves")
    answer = await chat.ok("bob: /setup me", "bob: /setup nutty", "alice: /setup fide")
    assert find_variant("armies").how_to_move in answer.text
