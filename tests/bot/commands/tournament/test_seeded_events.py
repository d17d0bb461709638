"""Seeded events through the chat, with every action of players and arbiters mixed in."""

import random
from collections import Counter

import pytest
import trf

from club.tournament import reports
from club.tournament.standings import standings
from club.tournament.values import DOUBLE_FORFEIT, EventStage, Format

MOST_PLAYERS = {"swiss": 40, "knockout": 24, "championship": 10, "roundrobin": 6, "double": 4}
OPTIONS = {
    "swiss": ["", "round=5d", "rounds=3 byes=2", "rounds=3 round=5d"],
    "knockout": [""],
    "championship": ["", "final=yes"],
    "roundrobin": ["", "round=5d", "games=2", "games=all"],
    "double": ["", "round=5d", "games=3"],
}


def action(rng, event, names):
    """A line that may well be refused."""
    one, other = rng.sample(names, 2)
    games = [each.game for each in event.pairings if each.game] or ["none"]
    by = rng.choice(["olga", "cy", "root"])
    return rng.choice(
        [
            *[f"{one}: /tournament bye #1 round={event.last_round + rng.randint(1, 2)}"] * 3,
            *[f"{by}: /tournament apart #1 @{one} @{other} reason=kin"] * 2,
            *[f"{by}: /tournament reopen #1 game={rng.choice(games[-len(names) :])}"] * 3,
            f"{by}: /tournament time #1 1d {rng.choice(['', f'@{one}', f'game={rng.choice(games)}'])}",
            f"{by}: /tournament result #1 {rng.choice(games)} {rng.choice(['1-0', 'draw', '0-0'])} reason=x",
            f"root: /adjudicate 0-1 game={rng.choice(games)} reason=why",
            f"{by}: /tournament remove #1 @{one} reason=why",
            f"{one}: /tournament {rng.choice(['leave', 'join'])} #1",
            f"{by}: /tournament {rng.choice(['hold', 'resume', 'resume'])} #1",
            f"{by}: /tournament say #1 hello",
            f"{one}: /tournament appeal #1 please",
            f"{one}: /give 1d",
            f"olga: /tournament coorganiser #1 @cy undo={rng.choice(['yes', 'no'])}",
        ]
    )


async def run(chat, seed):
    """Returns how often each action was taken."""
    rng = random.Random(seed)
    form = rng.choice(["swiss"] * 4 + list(MOST_PLAYERS))
    names = [f"p{number}" for number in range(rng.choice([4, *[rng.randint(4, MOST_PLAYERS[form])] * 3]))]
    tables, variant = chat.app.db.read, rng.choice(["chess", "chess,armies armies=fide:nutty"])
    await chat.ok(*(f"{name}: /settings pictures=no" for name in names))
    await chat.ok(
        f"olga: /tournament create Cup format={form} variant={variant} give=yes {rng.choice(OPTIONS[form])}"
    )
    await chat.ok(f"olga: /tournament add Cup @{' @'.join(names)}", "olga: /tournament coorganiser Cup @cy")
    await chat.ok("olga: /tournament start Cup")
    for step in range(300):
        event = (await tables.tournaments.get(1)).event
        for _ in range(rng.randint(1, 4) * (step < 12)):
            assert "went wrong" not in (await chat.send(action(rng, event, names))).text
        going = await tables.games.all_going()
        if not going and all(
            each.event.over
            for each in await tables.tournaments.of((await tables.people.find("terminal", "olga")).id)
        ):
            break
        for game in (each for each in going if rng.random() < 0.8):
            player = (await tables.people.get(rng.choice((game.white, game.black)))).name
            await chat.ok(f"{player}: /resign game={game.id}")
        await chat.ok(rng.choice(["+1h", "+4d", "+4d"]))
    check((await tables.tournaments.get(1)).event)
    return Counter(entry.action for entry in await tables.tournaments.log(1))


def check(event):
    assert event.stage is EventStage.FINISHED
    assert all(pairing.verdict for pairing in event.pairings)
    table = {row.person: row.points for row in standings(event)}
    games = sum(pairing.verdict != DOUBLE_FORFEIT for pairing in event.pairings)
    assert sum(table.values()) == games + sum(bye.points for bye in event.byes)
    players = trf.loads(reports.trf(event, {}, "3d")).players
    assert [player.points for player in players] == [table[person] for person in event.people]
    if event.format is Format.SWISS:
        met = Counter((player.startrank, game.startrank) for player in players for game in player.games)
        assert all(times == 1 for (_, opponent), times in met.items() if opponent)
        assert not any(met[event.numbers[one], event.numbers[other]] for one, other in event.apart)
        halves = sum(game.result == "H" for player in players for game in player.games)
        assert halves == sum(bye.points == 0.5 for bye in event.byes)


@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.full) for seed in range(4, 200))]
)
async def test_each_ends_its_points_add_up_and_nobody_meets_twice_in_a_swiss(chat, seed):
    assert (await run(chat, seed))["finished"]
