"""A command is declared once, and its handler gets typed arguments."""

import runpy
import subprocess
import sys

import pytest

from bot.chat.command_spec import Call, Kind
from bot.chat.messages import Code
from bot.chat.parser import checked
from bot.commands import REGISTRY
from bot.dispatch.arguments import Arguments, EnumOption, FlagOption, NumberOption, TextOption, required
from bot.dispatch.dispatcher import Dispatcher
from bot.dispatch.registry import Registry
from rules import Color, Refusal
from tests.support.paths import ROOT


class TripArgs(Arguments):
    to = required(TextOption("Where", positional=True))
    from_ = TextOption("From where")
    days = NumberOption("How long", bounds=(0, 9))
    back = FlagOption("And back")
    side = EnumOption(Color, "Whose")


async def travel(ctx, args: TripArgs, reply):
    reply.say(args.to)


def registry_with(name):
    registry = Registry()
    registry.command(name, "Travel")(travel)
    return registry


def arguments(**texts):
    return TripArgs(checked(Call("trip", texts), registry_with("trip").commands["trip"]).values)


def test_the_class_declares_the_options_in_order():
    options = registry_with("trip").commands["trip"].options
    assert [(each.name, each.kind, each.required) for each in options] == [
        ("to", Kind.TEXT, True),
        ("from", Kind.TEXT, False),
        ("days", Kind.NUMBER, False),
        ("back", Kind.FLAG, False),
        ("side", Kind.TEXT, False),
    ]


def test_values_have_their_types_and_what_is_left_out_is_none():
    args = arguments(to="Rome", days="0", back="Off", side="BLACK")
    assert (args.to, args.from_, args.days, args.back) == ("Rome", None, 0, False)
    assert args.side is Color.BLACK
    assert args.given == {"to", "days", "back", "side"}
    with pytest.raises(Refusal, match="The to is missing"):
        arguments(days="1")


def test_a_name_that_is_registered_twice_is_an_error(venue):
    with pytest.raises(ValueError, match="'trip' is registered twice"):
        registry_with("trip").command("trip", "Again")(travel)
    with pytest.raises(ValueError, match="'trip' is registered twice"):
        Registry().including([registry_with("trip"), registry_with("trip")])
    for catalog in (venue.app.timers.jobs, venue.app.attachments.drawings):
        with pytest.raises(ValueError, match="registered twice"):
            catalog[next(iter(catalog))] = None


def test_a_shared_option_keeps_its_name():
    with pytest.raises(ValueError, match="days cannot also be called nights"):
        TripArgs.days.named("nights")


MISTAKES = """
from bot.commands.clock import GiveArgs, registry
from bot.dispatch.context import Context
from bot.dispatch.replies import Replies

@registry.command("lend", "Lend time")
async def lend(ctx: Context, args: GiveArgs, reply: Replies) -> None:
    args.amount.lower()
    args.game.lower()  # wrong
    args.amuont  # wrong
    args.amount + 1  # wrong
    reply.say("Lent.", choises=())  # wrong
"""


@pytest.mark.full
def test_mypy_finds_mistakes_in_a_handler(tmp_path):
    (source := tmp_path / "lend.py").write_text(MISTAKES)
    command = [sys.executable, "-m", "mypy", "--cache-dir", tmp_path / "cache", source]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    faulted = {int(line.split(":")[1]) for line in output.splitlines() if ": error:" in line}
    assert faulted == {n for n, line in enumerate(MISTAKES.splitlines(), 1) if line.endswith("# wrong")}


async def test_the_command_in_the_architecture_page_works_as_written(venue, site, tmp_path):
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    (tmp_path / "fen.py").write_text(page.split("```python\n")[1].split("```")[0])
    registry = Registry().including([REGISTRY, runpy.run_path(str(tmp_path / "fen.py"))["registry"]])
    game = await site.start_game()
    request = site.request("carol", f"fen short=yes game={game}")
    (reply,) = await Dispatcher(venue.app, venue.bot.clocks, registry).handle(request)
    assert (reply.text, reply.game.id) == ((Code("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"),), game)
