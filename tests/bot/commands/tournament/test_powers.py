"""What an organiser may do, above all one who plays."""

import io
import re

import chess.pgn
import pytest

from rules.records import read_records
from tests.bot.commands.test_adjudicate import code_of
from tests.support.chat import Chat
from tests.support.cup import FOOLS_MATE, Cup


async def own_event(cup, form="roundrobin", players=2):
    """One that p1 organises and plays in. Returns p1's game."""
    await cup.enter(form, players)
    await cup.do("edit", "organiser=@p1")
    await cup.do("start", by="p1")
    return await cup.game_of("p1")


async def test_an_organiser_takes_nothing_from_someone_who_never_typed_a_word(chat):
    await chat.ok(
        "mal: /tournament create Trap variant=chess format=double time=1+0",
        "mal: /tournament join Trap",
        "mal: /tournament add Trap @carol",
        "mal: /tournament start Trap",
    )
    assert (await chat.ok("mal: /tournament result Trap @mal @carol 1-0")).game["status"] == "playing"
    await chat.ok("mal: /move e4", "+1d")
    assert "No rated game" in (await chat.ok("mal: /leaderboard")).text


async def test_an_entered_result_without_moves_counts_in_the_standings_alone(cup, chat):
    await cup.begin("roundrobin", 2)
    await cup.do("result", "@p1 wins")
    assert await cup.points() == {"p1": 1, "p2": 0}
    assert "No rated game" in (await chat.ok("p1: /leaderboard")).text


@pytest.mark.parametrize("who", ["p2", "root"])
async def test_a_mated_organiser_needs_a_yes_and_the_record_says_what_the_board_showed(cup, chat, who):
    game = await own_event(cup)
    await chat.play(game, *FOOLS_MATE)
    await chat.ok("+200d")
    code = code_of(await cup.do("result", "@p1 wins", by="p1"))
    assert await cup.points() == {"p2": 1, "p1": 0}
    await chat.refused(f"olga: /accept {code}")
    assert "@p1 wins the tournament!" in (await chat.ok(f"{who}: /accept {code}")).text
    (file,) = (await chat.ok(f"p1: /pgn game={game['id']}")).files
    for text in (file.read_text(), (await cup.export())["pgn"]):
        record = chess.pgn.read_game(io.StringIO(text))
        assert [record.headers[tag] for tag in ("Event", "Round", "Result", "BoardResult")] == [
            "Cup",
            "1",
            "1-0",
            "0-1",
        ]
        assert "In play it ended 0-1 (checkmate). A ruling made it 1-0." in " ".join(
            " ".join(record.end().comments).split()
        )
        assert len(next(read_records(text)).moves) == 4
    assert (await cup.do("result", "@p2 wins", by="root")).game["ending"] == "checkmate"
    assert "BoardResult" not in (await cup.export())["pgn"]


async def test_a_result_against_a_resignation_says_so_too(cup, chat):
    await cup.begin("roundrobin", 2)
    await cup.play_out()
    for typed in ("draw", "@p2 wins"):
        await cup.do("result", typed)
        assert "In play it ended 1-0 (resignation)" in (await cup.export())["pgn"]


async def test_a_game_of_ones_own_that_was_played_in_person_needs_a_yes_too(cup, chat):
    await own_event(cup, "roundrobin", 4)
    assert "a win for p1 over p3, in round 3 of Cup" in (await cup.do("result", "@p1 @p3 1-0", by="p1")).text
    assert (await cup.points())["p1"] == 0
    await chat.ok("p3: /confirm")
    assert (await cup.points())["p1"] == 1
    await cup.do("result", "@p2 @p3 draw", by="p1")
    assert (await cup.points())["p3"] == 0.5


async def test_a_playing_admin_adjudicates_no_tournament_game_of_their_own(cup, chat):
    await cup.enter("roundrobin", 1)
    await cup.do("join", by="root")
    await cup.do("start")
    await chat.ok("root: /adjudicate 0-1")
    assert not await cup.finished()
    await chat.ok("p1: /accept")
    assert await cup.points() == {"root": 1, "p1": 0}


async def test_a_proposal_ends_with_its_authors_powers(cup, chat):
    await own_event(cup)
    await cup.do("result", "@p1 wins", by="p1")
    await chat.ok("root: /bar @p1")
    assert "lapsed" in await chat.refused("p2: /accept")


@pytest.mark.parametrize("ruling", ["tournament result Cup @p1 wins", "adjudicate 1-0"])
async def test_an_admins_result_is_changed_only_by_an_admin(cup, chat, ruling):
    await cup.begin("roundrobin", 2)
    await chat.ok(f"root: /{ruling}")
    assert "Only an admin can change an admin's ruling" in await cup.refused("result", "@p2 wins")
    await cup.do("result", "draw", by="root")
    await cup.refused("result", "@p2 wins")


@pytest.mark.parametrize(
    ("ruling", "undoing"),
    [
        (["remove Cup @p1"], "add Cup @p1"),
        (["remove Cup @p1", "add Cup @p1"], "remove Cup @p1"),
        (["hold Cup"], "resume Cup"),
        (["hold Cup"], "start Cup"),
        (["hold Cup"], "hold Cup"),
        (["seed Cup @p3"], "seed Cup rating"),
    ],
)
async def test_so_is_any_other_ruling(cup, chat, ruling, undoing):
    await cup.enter("swiss", 4)
    await chat.ok(*(f"root: /tournament {line}" for line in ruling))
    assert "an admin's ruling" in await chat.refused(f"olga: /tournament {undoing}")
    await chat.ok(f"root: /tournament {undoing}")


async def test_an_admins_hold_binds_only_while_it_lasts(cup, chat):
    await cup.enter("swiss", 4)
    await cup.do("hold", by="root")
    await chat.ok("+14d")
    await cup.do("hold")
    await cup.do("start")


async def test_an_earlier_result_does_not_undo_an_admins_ruling_on_a_later_tie(cup):
    await cup.begin("knockout", 4)
    await cup.play_round()
    await cup.do("result", "@p2 @p1 +/-", by="root")
    assert "an admin's ruling" in await cup.refused("result", "@p3 @p2 1-0")


@pytest.mark.parametrize(
    "line",
    ["start Cup", "hold Cup", "cancel Cup", "add Cup @p9", "remove Cup @p1", "seed Cup @p2", "edit Cup max=9",
     "edit Cup organiser=@p1", "result Cup 1-0"],
)  # fmt: skip
async def test_a_bar_ends_an_organisers_powers(cup, chat, line):
    await cup.enter("swiss", 2)
    await chat.ok("root: /bar @olga")
    assert "no longer manage Cup" in await chat.refused(f"olga: /tournament {line}")
    await chat.ok("root: /unbar @olga")
    assert "no longer manage" not in (await chat.send(f"olga: /tournament {line}")).text


async def test_where_admins_run_tournaments_an_earlier_organiser_neither_adds_nor_hands_over(cup, chat):
    await cup.enter("swiss", 2)
    await chat.ok("root: /settings organisers=admins")
    assert "Only an admin" in await cup.refused("add", "@p3")
    assert "Only an admin" in await cup.refused("edit", "organiser=@p1")
    await cup.do("add", "@p3", by="root")
    await cup.do("start")


@pytest.mark.parametrize("started", [False, True])
@pytest.mark.parametrize("by", ["olga", "root"])
async def test_someone_who_has_left_is_not_added_back(cup, started, by):
    await (cup.begin if started else cup.enter)("swiss", 4)
    await cup.do("leave", by="p1")
    assert "has left Cup" in await cup.refused("add", "@p5 @p1", by=by)
    assert "p5" not in await cup.points()
    await cup.do("join", by="p1")


async def test_one_who_left_and_finds_entries_closed_can_ask_to_be_added(cup):
    await cup.enter("swiss", 5)
    await cup.do("leave", by="p5")
    await cup.do("start")
    assert "asks to come back" in (await cup.do("join", by="p5")).text
    assert "p5" not in await cup.points()
    await cup.do("add", "@p5")
    assert "p5" in await cup.points()


async def test_removing_asks_first(tmp_path):
    async with Chat(tmp_path, scripted=False) as chat:
        cup = Cup(chat)
        await cup.enter("swiss", 4)
        assert "Remove p2, p3?" in (await cup.do("remove", "@p2 p3")).text
        assert len(await cup.points()) == 4
        await chat.ok("olga: /confirm")
        assert list(await cup.points()) == ["p1", "p4"]


async def test_a_player_does_not_remove_a_rival(cup, chat):
    game = await own_event(cup, "roundrobin", 4)
    await chat.open(game)
    for rival in ("p4", "p2"):
        assert "would gain" in await cup.refused("remove", f"@{rival}", by="p1")
    await cup.resign(game, "p1")
    assert "would gain" in await cup.refused("remove", "@p4", by="p1")
    await cup.do("remove", "@p4", by="root")


async def test_a_player_may_remove_someone_who_has_stopped_turning_up(cup, chat):
    await chat.open(await own_event(cup, "roundrobin", 4))
    await chat.ok("p3: /board", "+2d", "p1: /move e4", "+1d")
    await cup.do("remove", "@p2", by="p1")


async def test_cancelling_does_not_spare_an_organiser_their_own_loss(cup, chat):
    game = await own_event(cup, "roundrobin", 4)
    await chat.play(game, *FOOLS_MATE[:3])
    cancelled = await cup.do("cancel", by="p1")
    assert f"Their own games go on: {game['id']}" in cancelled.text
    assert [each["game"]["white"] for each in cancelled if each["game"]] == ["p2"]
    assert re.search(r"p1 1338", (await chat.ok("p4: /move Qh4")).text)


async def test_nor_does_correcting_the_other_half_of_a_knockout(cup, chat):
    await own_event(cup, "knockout", 4)
    await cup.play_round()
    await chat.open(await cup.game_of("p1"))
    assert "later game" in await cup.refused("result", "@p3 @p2 1-0", by="p1")
    await cup.do("result", "@p3 @p2 1-0", by="root")
