"""The coach's remark, one message for a move and its answer, `hint`, `threats` and `analyse`."""

import pytest

from rules import find_variant
from tests.support.chat import Chat
from tests.support.picture_reader import read_board
from tests.support.rules import arranged

FORK = arranged("chess", "Kg1 Nd5 Pa2 Pg2 Ph2 ke8 ra8 pa6 pg7 ph7")


@pytest.mark.parametrize(
    ("level", "setting", "told"), [(1, "yes", True), (3, "yes", True), (4, "yes", False), (1, "no", False)]
)
async def test_a_lost_piece_is_pointed_out_at_the_low_levels_unless_that_is_turned_off(
    chat, level, setting, told
):
    await chat.ok(f"ann: /settings coach={setting}", f"ann: /play chess computer color=white level={level}")
    assert "Coach" not in (await chat.ok("ann: /move e3")).text
    answer = await chat.ok("ann: /move Ba6")
    assert len(answer) == 2 and ("Coach: Ba6 allows" in answer.text) == ("/takeback" in answer.text) == told


async def test_after_a_mate_the_takeback_begins_a_game_from_before_it(chat):
    fen = arranged("chess", "Kg1 Ra1 Pf2 Pg2 Ph2 kg8 re8 pf7 pg7 ph7")
    lost = await chat.ok(f"ann: /play chess computer color=white level=1 fen={fen}", "ann: /move Ra7")
    assert "Coach: Ra7 allows Re1#, which is mate." in lost.text and lost.game["result"] == "0-1"
    again = (await chat.ok("ann: /takeback")).game
    assert (again["fen"], again["turn"]) == (fen, "ann") and again["id"] != lost.game["id"]
    assert "over" in await chat.refused(f"ann: /takeback game={(await chat.win('ann', 'bob')).game['id']}")


async def test_a_move_and_its_answer_are_one_message_seen_from_the_players_side(bot_folder):
    async with Chat(bot_folder, scripted=False) as chat:
        await chat.ok("ann: /play chess computer color=black level=1")
        (both,) = answer = await chat.ok("ann: /move a6")
    assert "ann played 1… a6" in both["text"] and "computer played 2." in both["text"]
    here = find_variant("chess").position(both["game"]["fen"])
    assert read_board(answer.files[0].read_bytes(), here.variant, flip=True) == dict(here.diagram.pieces)


async def test_a_hint_says_why(chat):
    hint = await chat.ok(f"ann: /play chess computer color=white fen={FORK}", "ann: /hint")
    assert "Nc7+ (Knight d5–c7), which forks the King and the Rook, and wins the Rook" in hint.text


@pytest.mark.parametrize(
    ("game", "pieces", "words"),
    [
        ("super", "Ka1 Qc4 Pj2 kj10 ac8 pj9", "Axc4, which shoots the Queen"),
        ("chess", "Kg1 Ra7 Pf2 Pg2 Ph2 kg8 re8 pf6 ph7", "Re1#, which is mate"),
        ("chess", "Kg1 Pg2 kg8 ra1", "in check from the Rook on a1"),
        ("chess", "Kg1 Pg2 kg8 pg7", "threatens nothing"),
        ("combination", "Ka1 Sg7 Si8 kn14 nj10", "takes two Squires"),
    ],
)
async def test_threats(chat, game, pieces, words):
    shown = await chat.ok(
        f"ann: /play {game} computer color=white fen={arranged(game, pieces)}", "ann: /threats"
    )
    assert words in shown.text and len(shown.files) == 1 and shown[0]["to"] == "ann"


async def test_analysis_gives_three_lines_that_differ_by_more_than_a_facing(chat):
    fen = arranged("super", "Ka1 C(N)e6 Pa2 kj10 qe8 pj9")
    first, *rows = (await chat.ok(f"ann: /analyse super fen={fen}")).text.splitlines()
    assert "which takes the Queen" in first
    assert len({row.split()[1].partition("(")[0] for row in rows}) == 3


async def test_analysis_of_moves_of_a_past_position_and_of_an_ended_game(chat):
    assert "Best is Qh4#" in (await chat.ok("ann: /analyse moves=1. f3 e5 2. g4")).text
    game = await chat.start_game("chess", "ann", "bob")
    await chat.play(game, "f3", "e5", "g4", "Qh4")
    assert "game is over" in await chat.refused("ann: /analyse")
    assert "Black mates in 1" in (await chat.ok(f"cy: /analyse game={game['id']} move=2w")).text
