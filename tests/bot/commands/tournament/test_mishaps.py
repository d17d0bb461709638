"""What really happens, through the chat. None of it may stall an event."""

import pytest

from tests.support.cup import players_of, rows_of

pytestmark = pytest.mark.slow

FORMATS = ("roundrobin", "double", "swiss", "knockout", "championship")


async def rating(chat, player):
    return (await chat.ok(f"{player}: /rating")).text


@pytest.mark.parametrize(("form", "total"), list(zip(FORMATS, (3, 6, 6, 2, 3), strict=True)))
async def test_an_odd_field(cup, form, total):
    await cup.begin(form, 3)
    assert "@p1 wins the tournament!" in (await cup.play_out()).text
    assert sum((await cup.points()).values()) == total


@pytest.mark.parametrize(
    ("form", "games"), [("roundrobin", 3), ("double", 6), ("swiss", 2), ("championship", 3)]
)
async def test_a_late_entry(cup, form, games):
    await cup.begin(form, 3)
    assert "late entry" in await cup.refused("join", by="p4")
    await cup.do("add", "@p4")
    await cup.play_out()
    played = {row["player"]: int(row["played"]) for row in rows_of((await cup.export())["standings"])}
    assert played["p4"] == games


async def test_a_late_entry_to_a_knockout_takes_a_bye_or_is_refused(cup):
    await cup.begin("knockout", 3)
    assert set(players_of((await cup.do("add", "@p4")).game)) == {"p1", "p4"}
    assert "no unused bye" in await cup.refused("add", "@p5")
    await cup.play_out()


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("how", ["p1: /tournament leave Cup", "olga: /tournament remove Cup @p1"])
async def test_a_withdrawal_in_mid_round(cup, chat, form, how):
    await cup.begin(form, 4)
    game = await cup.game_of("p1")
    await chat.play(game, "e4", "e5")
    ended = next(m["game"] for m in await chat.ok(how) if m["game"] and m["game"]["id"] == game["id"])
    assert ended["result"] == ("0-1" if game["white"] == "p1" else "1-0")
    await cup.play_out()
    assert (await cup.points())["p1"] == 0


async def test_leaving_and_rejoining_earns_nothing(cup, chat):
    await cup.begin("swiss", 4)
    unrated = await rating(chat, "p1")
    await chat.open(await cup.game_of("p1"))
    assert (await cup.do("leave", by="p1")).game["ending"] == "resignation"
    assert await rating(chat, "p1") != unrated
    await cup.play_round()
    await cup.do("join", by="p1")
    assert (await cup.points())["p1"] == 0
    await cup.play_round()
    assert await cup.game_of("p1")
    await cup.play_out()
    assert (await cup.points())["p1"] == 1


async def test_someone_removed_needs_the_organiser_to_come_back(cup):
    await cup.enter("swiss", 3)
    await cup.do("remove", "p2 P3")
    assert "removed" in await cup.refused("join", by="p2")
    await cup.do("add", "player=@p2")
    assert list(await cup.points()) == ["p1", "p2"]


@pytest.mark.parametrize("form", FORMATS)
async def test_everyone_leaves(cup, chat, form):
    await cup.begin(form, 4)
    for number in range(1, 5):
        await chat.send(f"p{number}: /tournament leave Cup")
    assert await cup.finished()
    assert not await cup.games()
    assert not await chat.send("+365d")


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("terms", ["variant=chess time=none", "variant=armies"])
async def test_nobody_ever_shows_or_finishes_the_set_up(cup, chat, form, terms):
    await cup.begin(form, 3, terms)
    assert "Finished." in (await chat.send("+200d")).text
    assert {row["played"] for row in rows_of((await cup.export())["standings"])} == {"0"}


async def test_a_player_who_misses_two_games_is_withdrawn_and_the_others_need_not_wait_again(cup, chat):
    await cup.begin("roundrobin", 4)
    for _ in range(2):
        for game in await cup.games():
            if "p4" not in players_of(game):
                await cup.draw(game)
            elif game["turn"] != "p4":
                await chat.play(game, "e4")
            else:
                await cup.do("pairings", by=game["black"])
        news = (await chat.send("+3d")).text
    assert "Withdrawn after missing two games in a row: @p4" in news
    assert len(await cup.games()) == 1
    await cup.play_out()


async def test_a_leader_who_misses_only_the_last_games_still_wins(cup, chat):
    await cup.begin("double", 4)
    for number in range(1, 7):
        for game in await cup.games():
            if "p1" not in players_of(game):
                await cup.do("result", f"{game['id']} draw")
            elif number < 5:
                await cup.do("result", "@p1 wins")
            elif game["turn"] != "p1":
                await chat.play(game, "e4")
            else:
                await cup.do("pairings", by=game["black"])
        news = (await chat.send("+3d" if number >= 5 else "+1s")).text
    assert "@p1 wins the tournament!" in news


async def test_both_are_absent(cup):
    await cup.begin("knockout", 4)
    assert "Neither scores" in (await cup.do("result", "@p1 @p4 0-0")).text
    assert "@p2 wins the tournament!" in (await cup.play_out()).text


async def test_an_admins_adjudication_counts_but_not_even_an_admin_aborts(cup, chat):
    game = (await cup.begin("roundrobin", 2)).game
    await chat.refused(f"root: /adjudicate none game={game['id']}")
    await chat.ok(f"root: /adjudicate 0-1 game={game['id']}")
    assert await cup.finished()
    assert await cup.points() == {"p1": 0, "p2": 1}


async def test_more_rounds_than_the_field_allows_are_refused_at_the_start(cup, chat):
    assert "at most 3 rounds" in await chat.refused(
        "olga: /tournament create A variant=chess format=swiss rounds=4 max=4"
    )
    await cup.enter("swiss", 4, "variant=chess rounds=9")
    assert "/tournament edit Cup rounds=3" in await cup.refused("start")
    await cup.do("edit", "rounds=3")
    await cup.do("start")
    assert "It ends in round" not in (await cup.play_out()).text


async def test_a_swiss_that_starts_by_itself_promises_only_the_rounds_that_it_can_play(cup, chat):
    await cup.enter("swiss", 4, "variant=chess rounds=9 starts=1d")
    news = (await chat.ok("+1d")).text
    assert "4 players, 3 rounds" in news and "cannot play the 9 rounds asked for" in news
    assert "It ends in round" not in (await cup.play_out()).text


@pytest.mark.parametrize("form", ["swiss", "roundrobin", "knockout"])
async def test_a_hold_keeps_back_the_next_round_until_it_is_lifted(cup, chat, form):
    await cup.begin(form, 4)
    await cup.do("hold")
    await cup.play_round()
    await chat.restart()
    assert "/tournament resume Cup" in (await cup.do("pairings")).text
    assert not await cup.games()
    await cup.do("resume")
    assert "not on hold" in await cup.refused("resume")
    await cup.play_out()


async def test_an_event_goes_on_without_an_organiser_who_has_left(cup, chat):
    await cup.enter("swiss", 4, "variant=chess time=30d")
    assert "It has started" in (await chat.send("+60d")).text
    await cup.do("hold")
    await chat.ok("olga: /forget", "olga: /confirm")
    await cup.play_round()
    assert "Only the organiser" in await cup.refused("resume")
    assert "The hold has lapsed" in (await chat.send("+14d")).text
    await cup.do("edit", "organiser=@p4", by="root")
    await cup.do("result", "@p1 wins", by="p4")
    await cup.play_out()


@pytest.mark.parametrize("form", ["swiss", "knockout", "championship"])
async def test_someone_forgotten_leaves_no_name_and_no_game_to_wait_for(cup, chat, form):
    await cup.enter(form, 3)
    await cup.do("add", "@Zebedee")
    await cup.do("seed", "@Zebedee")
    await cup.do("edit", "organiser=@Zebedee")
    await cup.do("start", by="Zebedee")
    await cup.do("result", "@Zebedee @p3 1-0" if form != "swiss" else "@Zebedee wins", by="root")
    await chat.ok("Zebedee: /forget", "Zebedee: /confirm")
    await cup.play_out()
    assert (await cup.points())["Former player"] == 1
    await chat.restart()
    stored = b"".join(file.read_bytes() for file in chat.db.parent.glob("oddboard.db*"))
    assert b"zebedee" not in stored.lower()
    assert "Zebedee" not in "".join((await cup.export()).values())


async def test_there_is_no_abort_or_takeback_and_resigning_at_once_loses_the_point(cup, chat):
    await cup.begin("roundrobin", 2)
    assert "tournament" in await chat.refused("p1: /abort")
    await chat.ok("p1: /move e4")
    assert "tournament" in await chat.refused("p1: /takeback")
    assert "It is not rated" in (await chat.ok("p2: /resign")).text
    assert [row["played"] for row in rows_of((await cup.export())["standings"])] == ["1", "1"]


@pytest.mark.parametrize("form", ["swiss", "double", "knockout"])
async def test_cancelling_stops_the_games_unrated(cup, chat, form):
    await cup.begin(form, 4 + (form == "swiss"))
    await chat.play(await cup.game_of("p1"), "e4", "e5")
    unrated = await rating(chat, "p1")
    assert [m["game"]["ending"] for m in await cup.do("cancel") if m["game"]] == ["aborted"] * 2
    assert await rating(chat, "p1") == unrated
    assert not await chat.send("+100d")
    table = await cup.table()
    assert "wins" not in table["text"]
    assert (table["finished"], table["cancelled"]) == (False, True)
    assert (await cup.do("standings")).files
    await chat.ok("p1: /forget", "p1: /confirm")
    log = rows_of((await cup.export())["log"])
    assert [row["detail"] for row in log if row["action"] == "game ended"] == ["Stopped"] * 2
    for verb in ("join", "start", "hold", "cancel"):
        assert "was cancelled" in await cup.refused(verb)
