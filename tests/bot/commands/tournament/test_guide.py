"""The organisers' guide against the real commands."""

import re

from bot.chat.parser import read_line
from bot.commands import REGISTRY
from bot.commands.tournament import create
from club.tournament import dates, progress
from club.tournament.workload import LONG_GAME
from tests.support.chat import Chat
from tests.support.paths import ROOT

GUIDE = (ROOT / "docs" / "tournaments.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"^    (\w.*)$", GUIDE, re.MULTILINE)


async def test_the_examples_work_in_their_order(tmp_path):
    game = {"id": ""}
    async with Chat(tmp_path, scripted=False) as chat:
        for example in EXAMPLES:
            if example.startswith("tournament start"):
                await chat.ok("ann: /tournament join", "bob: /tournament join", "olga: /tournament leave")
            game = (await chat.ok(f"olga: /{example.replace('k3f9', game['id'])}")).game or game
    assert (game["white"], game["result"]) == ("ann", "1-0")


def test_it_names_every_command_and_no_other():
    lines = EXAMPLES + re.findall(r"`(tournament [^`]+)`", GUIDE)
    named = {read_line(line, REGISTRY.commands).name for line in lines}
    assert named - {"confirm"} == {name for name in REGISTRY.commands if name.startswith("tournament ")}


def test_it_lists_the_options_of_create():
    table = GUIDE.split("## Options of `create`")[1].split("##")[0]
    declared = {option.name for option in REGISTRY.commands["tournament create"].options}
    assert set(re.findall(r"^\| `(\w+)`", table, re.MULTILINE)) == declared - {"name"}


def test_its_figures_are_the_bots():
    prose = " ".join(GUIDE.split())
    for figure in (
        f"A hold lapses after {progress.HOLD_DAYS} days",
        f"begins by itself {dates.UNSTARTED_DAYS} days after",
        f"games of {LONG_GAME} moves",
        f"can have {create.MAX_GOING} events",
        f"not an admin {create.MAX_ORGANISED} of them",
    ):
        assert figure in prose
