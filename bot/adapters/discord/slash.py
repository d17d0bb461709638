"""Slash commands: declares the bot's commands, reads their invocations, and writes them out for users."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from discord import AppCommandOptionType as OptionType, AppCommandType, Permissions

from bot.adapters.discord import limits
from bot.chat.command_spec import Call, Command, Kind, Option
from bot.chat.parser import read_line
from rules import Refusal

Json = dict[str, Any]

DRAW_MENU = "Draw this position"
DRAW_COMMAND = "render"
CHALLENGE_MENU = "Challenge"
CHALLENGE_COMMAND = "play"
FILE, PASTE = "file", "paste"
"""Extra options for giving a game record: as an attachment, or in a modal."""

_SERVER_INSTALL, _USER_INSTALL = 0, 1
_IN_SERVER, _WITH_BOT, _WITH_OTHERS = 0, 1, 2
_IN_SERVERS_ONLY: Json = {"integration_types": [_SERVER_INSTALL], "contexts": [_IN_SERVER]}
_TYPES = {
    Kind.TEXT: OptionType.string,
    Kind.NUMBER: OptionType.integer,
    Kind.FLAG: OptionType.boolean,
    Kind.PERSON: OptionType.user,
}


class Slash:
    def __init__(self, commands: Sequence[Command]) -> None:
        self._commands = {command.name: command for command in commands if not command.hidden}
        self.ids: dict[str, str] = {}
        """Discord's id for each top-level command, once the commands have been synced."""
        self.invite = ""
        """The link that adds the bot, and so its commands, to a server."""

    def declarations(self, *, user_installs: bool) -> list[Json]:
        groups: dict[str, list[Command]] = {}
        for command in self._commands.values():
            groups.setdefault(command.name.split()[0], []).append(command)
        declared = [
            _declare_group(name, group) | _availability(group, user_installs)
            for name, group in groups.items()
        ]
        if draw := self._commands.get(DRAW_COMMAND):
            declared.append({"type": AppCommandType.message.value, "name": DRAW_MENU})
            declared[-1] |= _availability([draw], user_installs)
        if CHALLENGE_COMMAND in self._commands:
            declared.append({"type": AppCommandType.user.value, "name": CHALLENGE_MENU} | _IN_SERVERS_ONLY)
        return declared

    def option(self, command: str, name: str) -> Option:
        return next(option for option in self._commands[command].options if option.name == name)

    def record_option(self, command: str) -> Option:
        return next(option for option in self._commands[command].options if option.record)

    def read(self, data: Mapping[str, Any]) -> tuple[Call, str | None]:
        """The Call in an interaction's data and, for autocomplete, the option being typed. Raises Refusal."""
        name, given = data["name"], data.get("options", [])
        if given and given[0]["type"] == OptionType.subcommand.value:
            name, given = f"{name} {given[0]['name']}", given[0].get("options", [])
        if name not in self._commands:
            raise Refusal("That command no longer exists. Reload Discord to see the current ones.")
        alternatives = filter(_has_words_option, self._commands[name].options)
        words_options = {option.name: _words_option(option) for option in alternatives}
        originals = {words: original for original, words in words_options.items()}
        values: dict[str, str] = {}
        for each in given:
            option = originals.get(each["name"], each["name"])
            if option in values:
                raise Refusal(f"Give either {option} or {words_options[option]}, not both.")
            values[option] = _as_text(each)
        focused = next((each["name"] for each in given if each.get("focused")), None)
        if values.get(PASTE) == "no":
            del values[PASTE]
        if focused:
            values.pop(FILE, None)
        elif ways := [way for way in (FILE, PASTE) if way in values]:
            ways += {self.record_option(name).name} & values.keys()
            if len(ways) > 1:
                raise Refusal(f"Give the game in one way only, not as {' and '.join(ways)}.")
        return Call(name, values), focused

    def mention(self, line: str) -> str | None:
        """A clickable mention of the command, or None unless the line is just a command's name."""
        command_id = self.ids.get(line.partition(" ")[0])
        return f"</{line}:{command_id}>" if command_id and line in self._commands else None

    def spell(self, line: str) -> str:
        """A line as it is typed on Discord, with every option named: `move e4` gives `/move move:e4`."""
        try:
            call = read_line(line, self._commands)
        except Refusal:
            return f"/{line}"
        options = (
            _spell_option(option, call.values[option.name])
            for option in self._commands[call.name].options
            if call.values.get(option.name) and not option.hidden
        )
        return " ".join([f"/{call.name}", *options])


def _availability(group: Sequence[Command], user_installs: bool) -> Json:
    if all(command.admins_only for command in group):
        return _IN_SERVERS_ONLY | {"default_member_permissions": Permissions(manage_guild=True).value}
    if user_installs and all(command.anywhere for command in group):
        everywhere = [_IN_SERVER, _WITH_BOT, _WITH_OTHERS]
        return {"integration_types": [_SERVER_INSTALL, _USER_INSTALL], "contexts": everywhere}
    return {"integration_types": [_SERVER_INSTALL], "contexts": [_IN_SERVER, _WITH_BOT]}


def _declare_group(name: str, group: Sequence[Command]) -> Json:
    kind = {"type": AppCommandType.chat_input.value}
    if group[0].name == name:
        return kind | _declare_command(group[0])
    options: list[Json] = [{"type": OptionType.subcommand.value} | _declare_command(each) for each in group]
    description = limits.clipped(", ".join(option["name"] for option in options), limits.LABEL)
    return kind | {"name": name, "description": description, "options": options}


def _declare_command(command: Command) -> Json:
    options = [each for option in command.options if not option.hidden for each in _declare_option(option)]
    return {
        "name": command.name.split()[-1],
        "description": limits.clipped(command.help, limits.LABEL),
        "options": sorted(options, key=lambda option: not option["required"]),
    }


def _declare_option(option: Option) -> Iterator[Json]:
    declared: Json = {
        "type": _TYPES[option.kind].value,
        "name": option.name,
        "description": limits.clipped(option.help, limits.LABEL),
        "required": option.required and not _has_words_option(option),
    }
    if option.kind is Kind.NUMBER and option.bounds:
        declared["min_value"], declared["max_value"] = option.bounds
    elif option.kind is Kind.TEXT:
        if 0 < len(option.choices) <= limits.CHOICES and not option.suggested:
            declared["choices"] = _choices(option)
        else:
            # Clients sometimes send a suggestion's label in place of its value.
            longest = max(option.limit, limits.LABEL) if option.suggested else option.limit
            declared["max_length"] = min(longest, limits.OPTION_VALUE)
            declared["autocomplete"] = option.suggested
    yield declared
    if option.record:
        size, instead = f"{option.limit // 1000:,} kB", f"instead of {option.name}"
        yield _optional(OptionType.attachment, FILE, f"A PGN file of up to {size}, {instead}")
        yield _optional(OptionType.boolean, PASTE, f"Open a box in which to paste a PGN, {instead}")
    if _has_words_option(option):
        description = f"Instead of naming someone as {option.name}"
        yield _optional(OptionType.string, _words_option(option), description) | {"choices": _choices(option)}


def _optional(kind: OptionType, name: str, description: str) -> Json:
    return {"type": kind.value, "name": name, "description": description, "required": False}


def _choices(option: Option) -> list[Json]:
    return [{"name": choice, "value": choice} for choice in option.choices]


def _has_words_option(option: Option) -> bool:
    """A Discord option has one type, so "a person or one of these words" needs a second, for the words."""
    return option.kind is Kind.PERSON and bool(option.choices)


def _words_option(option: Option) -> str:
    return "-or-".join(option.choices)[: limits.NAME]


def _as_text(given: Mapping[str, Any]) -> str:
    value = given["value"]
    if given["type"] == OptionType.user.value:
        return f"<@{value}>"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value).strip()


def _spell_option(option: Option, value: str) -> str:
    if option.kind is Kind.FLAG:
        value = {"yes": "True", "no": "False"}.get(value, value)
    name = _words_option(option) if _has_words_option(option) and value in option.choices else option.name
    return f"{name}:{value}"
