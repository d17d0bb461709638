"""Whole events through the chat, with seeded results, mishaps and restarts."""

import random
import re
from collections import Counter

import pytest
import trf

from tests.support.cup import FOOLS_MATE, players_of, rows_of

pytestmark = pytest.mark.slow

FORMATS = ("roundrobin", "double", "swiss", "knockout", "championship")
SCORES = {"1-0": (1, 0), "0-1": (0, 1), "1/2-1/2": (0.5, 0.5)}


async def decide(cup, game, rng):
    """End a game in one of the ways that games end. Returns it as it ended."""
    way = rng.randrange(4)
    if way == 0:
        answer = await cup.do("result", f"{game['id']} {rng.choice(list(SCORES))}")
    elif way == 1 and game["status"] == "playing":
        answer = await cup.draw(game)
    else:
        answer = await cup.resign(game, rng.choice(players_of(game)))
    return next(m["game"] for m in answer if m["game"] and m["game"]["id"] == game["id"])


async def play_calmly(cup, rng, most_at_once=1):
    """Decide every game, with restarts between, and check the points against them. Returns the games."""
    played = []
    while games := await cup.games():
        assert max(Counter(name for game in games for name in players_of(game)).values()) <= most_at_once
        played += [await decide(cup, game, rng) for game in rng.sample(games, (len(games) + 1) // 2)]
        if rng.random() < 0.3:
            assert not await cup.chat.restart(down_for=3600)
    scored = Counter()
    for game in played:
        scored.update(dict(zip(players_of(game), SCORES[game["result"]], strict=True)))
    assert await cup.finished()
    assert await cup.points() == dict(scored)
    files = await cup.export()
    assert files["pgn"].count("[Event ") == len(played)
    assert {player.name: player.points for player in trf.loads(files["trf"]).players} == dict(scored)
    return played


def meetings(games):
    return Counter(frozenset(players_of(game)) for game in games)


def worst_colour_surplus(games):
    balance = Counter(game["white"] for game in games)
    balance.subtract(game["black"] for game in games)
    return max(map(abs, balance.values()))


@pytest.mark.parametrize(("players", "rounds"), [(8, 3), pytest.param(64, 6, marks=pytest.mark.full)])
async def test_a_swiss(cup, players, rounds):
    await cup.begin("swiss", players, "variant=super setup=default")
    games = await play_calmly(cup, random.Random(players))
    assert len(meetings(games)) == len(games) == rounds * players // 2
    assert worst_colour_surplus(games) <= 2


@pytest.mark.parametrize("players", [6, pytest.param(64, marks=pytest.mark.full)])
async def test_a_knockout(cup, players):
    await cup.begin("knockout", players, "variant=super")
    games = await play_calmly(cup, random.Random(players))
    assert len(meetings(games)) == players - 1
    ranks = [row["rank"] for row in (await cup.table())["standings"]]
    assert ranks[:5] == [1, 2, 3, 3, 5]


@pytest.mark.parametrize(
    ("players", "sizes"), [(9, [5, 4]), pytest.param(23, [8, 8, 7], marks=pytest.mark.full)]
)
async def test_a_championship(cup, players, sizes):
    started = await cup.begin("championship", players, "variant=armies")
    assert "5 moves in every 15 days" in started.text
    games = await play_calmly(cup, random.Random(players), most_at_once=3)
    assert len(meetings(games)) == len(games) == sum(size * (size - 1) // 2 for size in sizes)
    assert worst_colour_surplus(games) == 1
    table = await cup.table()
    assert list(Counter(row["section"] for row in table["standings"]).values()) == sizes
    for row in table["standings"]:
        assert (f"{row['player']} wins Section {row['section']}!" in table["text"]) == (row["rank"] == 1)


async def test_a_section_has_its_winner_while_the_others_play_on(cup):
    await cup.begin("championship", 9)
    for game in await cup.games():
        if min(players_of(game)) >= "p6":
            answer = await cup.resign(game, max(players_of(game)))
    assert "@p6 wins Section B!" in answer.text
    assert not await cup.finished()
    assert "nothing to leave" in await cup.refused("leave", by="p6")
    assert "@p7 wins Section B!" in (await cup.do("result", "@p7 beats @p6")).text


async def test_a_championship_game_has_the_draft_the_quota_and_holidays(cup, chat):
    await cup.begin("championship", 2, "variant=armies")
    await chat.ok("p2: /setup me", "p2: /setup rookies")
    await chat.refused("p1: /setup rookies")
    await chat.ok("p1: /setup fide", "p1: /move e4", "p2: /holiday 10")
    await chat.send("+24d")
    assert not await cup.finished()
    assert "@p1 wins the tournament!" in (await chat.send("+2d")).text


@pytest.mark.parametrize("setup", ["default", "random"])
async def test_the_armies_differ_even_without_a_draft(cup, setup):
    await cup.begin("championship", 5, f"variant=armies setup={setup}")
    for game in await cup.games():
        white, black = game["fen"].split()[-1].split(":")
        assert white != black


async def test_a_result_that_the_bot_had_no_time_to_act_on_is_not_lost(cup, chat, monkeypatch):
    game = (await cup.begin("knockout", 3)).game
    with monkeypatch.context() as stopping:
        stopping.setattr(chat.app.timers, "wake", lambda platform: None)
        await chat.play(game, *FOOLS_MATE)
        assert (await cup.points())[game["black"]] == 1
        assert not await cup.games()
    assert set(players_of((await chat.restart()).game)) == {"p1", game["black"]}


async def trouble(cup, rng, players):
    someone = f"p{rng.randint(1, players + 1)}"
    line = rng.choice(
        (
            f"{someone}: /tournament leave Cup",
            f"{someone}: /tournament join Cup",
            f"olga: /tournament add Cup @{someone}",
            f"olga: /tournament remove Cup @{someone}",
            f"olga: /tournament result Cup @{someone} {rng.choice(('wins', 'draw', 'forfeits'))} round=1",
            "olga: /tournament hold Cup",
            "olga: /tournament standings Cup",
            "olga: /tournament standings Cup text=yes",
            "olga: /tournament pairings Cup round=2",
            "+3d",
        )
    )
    assert "went wrong" not in (await cup.chat.send(line)).text


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize(
    "players", [5, *(pytest.param(n, marks=pytest.mark.full) for n in (2, 3, 4, 7, 9, 12))]
)
async def test_a_troubled_event_finishes_and_leaves_no_game_going(cup, chat, form, players):
    rng = random.Random(f"{form} {players}")
    await cup.begin(form, players)
    for _ in range(500):
        if games := await cup.games():
            await decide(cup, rng.choice(games), rng)
        elif await cup.finished():
            break
        else:
            assert re.search("hold has lapsed|has not answered", (await chat.send("+14d")).text)
        if rng.random() < 0.4:
            await trouble(cup, rng, players)
        if rng.random() < 0.1:
            await chat.restart(down_for=60)
    assert await cup.finished()
    assert not await chat.send("+365d")
    files = await cup.export()
    log = rows_of(files["log"])
    assert log[-1]["action"] == "finished"
    started, ended = (
        [row["game"] for row in log if row["action"] == f"game {end}"] for end in ("started", "ended")
    )
    assert sorted(started) == sorted(ended)
    assert sum(player.points for player in trf.loads(files["trf"]).players) == sum(
        (await cup.points()).values()
    )
