"""Write docs/commands.md from the declarations: `python -m docs.generate_commands`."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from bot.chat.command_spec import Command, Kind, Option
from bot.chat.parser import usage
from bot.cli.arguments import parser
from bot.commands import REGISTRY
from bot.commands.help import by_topic

PAGE = Path(__file__).with_name("commands.md")
_INTRODUCTION = """\
# Commands

Generated from the bot's declarations by `python -m docs.generate_commands`.

| where | write |
|---|---|
| Discord | `/move`, then fill in its options |
| Matrix | `!move e4`, or `e4` in reply to a board |
| terminal | `alice: /move e4` |

In text, a word in capitals needs no name. Other options are `name=value`, in quotes if the value has spaces.
`game=` takes a game's id, `@` and your opponent, `computer` or `solo`. It is needed only when the thread,
the reply or your only game does not settle it.
"""


def _cell(text: str) -> str:
    return text.replace("|", "\\|")


def _values(option: Option) -> str:
    words = ("yes", "no") if option.kind is Kind.FLAG else option.choices
    if option.bounds:
        return f"{option.bounds[0]} to {option.bounds[1]}"
    return ", ".join(f"`{word}`" for word in ("@name",) * (option.kind is Kind.PERSON) + tuple(words))


def _chat_command(command: Command) -> Iterator[str]:
    yield f"### {command.name}\n\n`{usage(command)}`\n"
    example = command.example and f"For example: `{command.example}`"
    yield " ".join(filter(None, (f"{command.help}.", command.more, example))) + "\n"
    if options := [each for each in command.options if not each.hidden and each.name != "game"]:
        yield "| option | meaning | values |\n|---|---|---|"
        yield from (f"| `{each.name}` | {_cell(each.help)} | {_values(each)} |" for each in options)
        yield ""


def _leaves(name: str, command: argparse.ArgumentParser) -> Iterator[tuple[str, argparse.ArgumentParser]]:
    """The commands that can be run, each with its whole name."""
    groups = [each for each in command._actions if isinstance(each, argparse._SubParsersAction)]
    if not groups:
        yield name, command
    for group in groups:
        for word, inner in group.choices.items():
            yield from _leaves(f"{name} {word}", inner)


def _program() -> Iterator[str]:
    yield "## The command line\n"
    yield "Exit 0 on success, 1 for refused input, 2 for wrong usage. The reason goes to standard error.\n"
    for name, command in _leaves("oddboard", parser()):
        assert command.description
        yield f"### {name}\n\n{command.description[0].upper()}{command.description[1:]}.\n"
        if not (actions := command._actions[1:]):
            continue
        yield "| argument | meaning |\n|---|---|"
        for action in actions:
            value = "" if action.nargs == 0 else action.metavar or action.dest.upper()
            written = f"{', '.join(action.option_strings)} {value}".strip()
            yield f"| `{written}` | {_cell(action.help or '')} |"
        yield ""


def page() -> str:
    lines = [_INTRODUCTION]
    for topic, commands in by_topic(REGISTRY.commands.values()).items():
        lines += [f"## {topic}\n", *(line for command in commands for line in _chat_command(command))]
    return "\n".join([*lines, *_program()])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
