"""Seeded crowds who send anything, in any order."""

import random

import pytest

from bot.chat.command_spec import Kind
from bot.commands import REGISTRY
from bot.games.consistency import fault_in
from rules import VARIANTS

pytestmark = pytest.mark.slow

NAMES = ["alice", "bob", "carol", "root"]
WORDS = [
    *(
        "e4",
        "Nf3",
        "O-O",
        "e3,e4",
        "done",
        "undo",
        "default",
        "NE",
        "d f",
        "me",
        "rookies",
        "end",
        "solo",
        "cup",
    ),
    *(
        "3d",
        "10+5",
        "5/15d",
        "1",
        "0",
        "-1",
        "2.5",
        "99999999999",
        "1e9",
        "nan",
        "²",
        "٣",
        "2027-02-01",
        "9999-12-31",
    ),
    *(
        "@bob",
        "@alice",
        "@",
        "@computer",
        "@everyone",
        "computer",
        "1-0",
        "8/8/8/8/8/8/8/8",
        "White: Ke1",
        "e2e4",
    ),
    *(
        "",
        '"',
        "“",
        "=",
        "game=",
        "\\",
        "\0",
        "%s",
        "{0}",
        "';--",
        "😀",
        "ø",
        "\u202e",
        "(",
        "*f4",
        "[",
        "a" * 300,
    ),
    *(variant.id for variant in VARIANTS),
]


def any_line(rng, games):
    command = rng.choice(list(REGISTRY.commands.values()))
    words = [command.name]
    for option in command.options:
        if rng.random() < (0.9 if option.required else 0.6 if option.positional else 0.15):
            fitting = [*option.choices, *(("yes", "no") if option.kind is Kind.FLAG else ())]
            fitting += [game.id for game in games if option.name in ("game", "code")]
            value = rng.choice(fitting if fitting and rng.random() < 0.8 else WORDS)
            words.append(value if option.positional and rng.random() < 0.8 else f"{option.name}={value}")
    return f"{rng.choice(NAMES)}: /{' '.join(words)}"


async def sensible_line(rng, chat, games):
    if len(games) < 3:
        terms = f"{rng.choice(VARIANTS).id} setup=choose time={rng.choice(['none', '3d', '5/15d', '10+5'])}"
        challenger, opponent = rng.sample(NAMES, 2)
        code = (await chat.send(f"{challenger}: /play {terms}"))[0].get("challenge")
        return f"{opponent}: /accept {code}"
    game = rng.choice(games)
    name = (await chat.app.db.read.people.get(game.waiting_for)).name
    if game.status == "setup":
        return f"{name}: /setup {game.setup().random_answer(rng)} game={game.id}"
    position = game.position()
    move = rng.choice(position.draft().steps() if game.variant.stepped else position.legal_moves())
    return f"{name}: /move {move.san} game={game.id}"


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.full) for seed in range(2, 21))])
async def test_no_line_fails_goes_unanswered_or_damages_a_game(chat, caplog, seed):
    rng, seen = random.Random(seed), set()
    for _ in range(700):
        games = await chat.app.db.read.games.all_going()
        seen |= {game.id for game in games}
        if rng.random() < 0.02:
            await chat.ok(rng.choice(["+1h", "+1d", "+4d"]))
        line = await sensible_line(rng, chat, games) if rng.random() < 0.25 else any_line(rng, games)
        assert await chat.send(line), line
        assert not caplog.records, line
    for game in seen:
        assert (
            fault_in(await chat.app.db.read.games.get(game), await chat.app.db.read.games.log(game)) is None
        )
    assert len(seen) > 3
