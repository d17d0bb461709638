import pytest

from rules import find_variant

START = find_variant("combination").start_fen


@pytest.fixture
async def game(chat):
    return await chat.start_game("combination")


async def test_one_pawn_step_becomes_a_private_draft(chat, game):
    (draft,) = await chat.ok("alice: /move e3")
    assert (draft["to"], draft["game"]["fen"], len(draft["files"])) == ("alice", START, 1)
    assert "3 of 4 halves left" in draft["text"]
    assert all(way in draft["text"] for way in ("/step STEP", "/step undo", "/step done"))


@pytest.mark.parametrize(
    "lines",
    [
        ["move e3,e4,h3,h4"],
        ["move e4, h4"],
        ["move e3", "move e4", "move h4"],
        ["move e3", "move e3,e4,h3,h4"],
        ["step e3", "step a3", "step undo", "step e4", "step h3", "step h4", "step done"],
    ],
)
async def test_a_turn_is_the_same_however_it_is_put_together(chat, game, lines):
    answer = await chat.ok(*(f"alice: /{line}" for line in lines))
    assert answer.game["fen"].split()[0].split("/")[10] == "4P2P6"
    assert answer.game["turn"] == "bob"


@pytest.mark.parametrize(
    "lines", [["move e3, done"], ["move e3", "step done"], ["settings autoend=yes", "move e3"]]
)
async def test_halves_are_given_up_only_on_purpose(chat, game, lines):
    assert (await chat.ok(*(f"alice: /{line}" for line in lines))).game["turn"] == "bob"


async def test_step_never_ends_the_turn_unasked(chat, game):
    assert (await chat.ok("alice: /step e4", "alice: /step h4")).game["fen"] == START


async def test_an_empty_draft_can_be_neither_ended_nor_undone(chat, game):
    await chat.refused("alice: /step done")
    assert "no step to undo" in await chat.refused("alice: /step undo")


async def test_a_refused_step_keeps_the_draft_as_does_a_restart(chat, game):
    await chat.ok("alice: /step e3")
    await chat.refused("alice: /step a9")
    await chat.restart()
    assert "played 1. e3:" in (await chat.ok("alice: /step done")).text


async def test_the_opponent_sees_nothing_of_a_draft(chat, game):
    await chat.ok("alice: /step e3")
    assert "e3" in (await chat.ok("bob: /moves")).text
    assert "e4" not in (await chat.ok("bob: /moves")).text
    assert "no piece on e3" in await chat.refused("bob: /moves e3")
    assert "e4" in (await chat.ok("alice: /moves")).text


async def test_a_draft_does_not_outlive_its_turn(chat, game):
    await chat.ok("alice: /move e3, done", "bob: /step e12", "alice: /takeback", "bob: /accept")
    await chat.ok("alice: /move a3, done")
    assert "draft is empty" in (await chat.ok("bob: /step")).text


async def test_a_dead_end_says_so_and_has_a_way_back(chat):
    fen = "7k6/14/14/14/14/14/7s6/14/14/14/14/14/PP12/7K6 w - - 0 1 1"
    await chat.start_game(f'combination fen="{fen}"')
    assert "Undo the step" in (await chat.ok("alice: /step a3", "alice: /step a4")).text
    await chat.refused("alice: /step done")
    assert (await chat.ok("alice: /step undo", "alice: /step Kg1", "alice: /step done")).game["turn"] == "bob"


async def test_a_whole_turn_that_ends_in_check_is_refused_with_one_that_does_not(chat):
    await chat.start_game('combination fen="13k/14/14/14/14/s13/14/14/14/14/14/14/4PP8/K13 w"')
    reason, _, turn = (await chat.refused("alice: /move e4,f4")).partition("\nTry: ")
    assert "check" in reason
    assert (await chat.ok(f"alice: /move {turn.split(', ')[0]}, done")).game["turn"] == "bob"


async def test_a_mate_with_halves_to_spare_is_played_at_once(chat):
    await chat.start_game('combination fen="14/14/14/14/14/14/14/14/14/14/3K10/14/1s12/k13 w - - 0 1 2"')
    assert (await chat.ok("alice: /move Kc3")).game["ending"] == "checkmate"


async def test_the_buttons_of_an_earlier_draft_do_nothing(site):
    await site.start_game("combination")
    (first,) = (await site.ok("alice", "step e3")).replies
    (second,) = (await site.ok("alice", "step h3")).replies
    assert "draft has changed" in (await site.press("alice", first, "End turn")).text
    assert "played 1. e3,h3" in (await site.press("alice", second, "End turn")).text
