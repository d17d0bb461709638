"""Reads a typed line into a call, and checks a call against its command's declaration."""

import difflib
import re
import unicodedata
from collections.abc import Mapping

from bot.chat.command_spec import Call, Command, Kind, Option
from bot.chat.limits import MAX_LINE
from club.durations import read_duration
from rules import Refusal, excerpt
from rules.text import names_a_square

Commands = Mapping[str, Command]

COMMAND_MARKS = "/!"
_CLOSING = {**dict.fromkeys('"“„«”', '"”“»'), **dict.fromkeys("‘'‚", "'’‘")}
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\u2066\u2067\u2068\u2069\ufeff"))
_NAMED = re.compile(r"([A-Za-z]{2,20})(?:[ ]?=[ ]?|:(?=\S))")
_WORD = re.compile(r"\S+")
_SPELLINGS = {"colour": "color", "organizers": "organisers"}
_MEANT = {"yes": ["confirm", "accept"], "no": ["decline"], "undo": ["takeback"], "challenge": ["play"]}
_YES_NO = {
    **dict.fromkeys(("yes", "y", "true", "on", "1"), "yes"),
    **dict.fromkeys(("no", "n", "false", "off", "0"), "no"),
}


def usage(command: Command) -> str:
    """The command with its options, as `play VARIANT [color=]`."""
    words = [command.name]
    for option in command.options:
        if not option.hidden:
            word = option.name.upper() if option.positional else f"{option.name}="
            words.append(word if option.required else f"[{word}]")
    return " ".join(words)


def written(call: Call) -> str:
    """The line that `read_line` would read as this call."""
    values = (
        f'{name}="{value}"' if " " in value else f"{name}={value}" for name, value in call.values.items()
    )
    return " ".join([call.name, *values])


def find_command(line: str, commands: Commands) -> tuple[Command, str]:
    """The command with which a line begins, and the rest of the line."""
    first, rest = _split_word(line.translate(_INVISIBLE))
    name = first.lower().lstrip(COMMAND_MARKS).rstrip(".!?,:")
    if name in commands:
        return commands[name], rest
    members = [each.split()[1] for each in commands if each.startswith(f"{name} ")]
    if members:
        second, rest = _split_word(rest)
        if command := commands.get(f"{name} {second.lower()}"):
            return command, rest
        raise Refusal(f"After “{name}” comes one of: {', '.join(members)}.", f"help {name}")
    known = dict.fromkeys(each.name.split()[0] for each in commands.values() if not each.hidden)
    near = difflib.get_close_matches(name[:40], known, 1, 0.7)
    near = _MEANT.get(name, near)
    if names_a_square(name) and len(line) < 40:
        near = [f"move {line.strip()}"]
    raise Refusal(f"I have no command “{excerpt(first)}”.", *near, "help")


def read_line(line: str, commands: Commands) -> Call:
    if len(line) > MAX_LINE:
        raise Refusal(f"That is {len(line):,} characters long, and I read at most {MAX_LINE:,}. Send less.")
    command, rest = find_command(line, commands)
    values, words = _OptionScanner(command, rest, commands).scan()
    _place_words(command, values, words)
    return Call(command.name, values)


def checked(call: Call, command: Command) -> Call:
    """The call with each value in its standard form, such as `yes` for `Y`. Refuses bad values."""
    values = {}
    for option in command.options:
        if text := call.values.get(option.name, "").translate(_INVISIBLE).strip():
            values[option.name] = _checked_value(option, text)
        elif option.required:
            raise Refusal(f"The {option.name} is missing. {option.help}.", command.example or usage(command))
    return Call(command.name, values)


def _checked_value(option: Option, text: str) -> str:
    if len(text) > option.limit:
        raise Refusal(f"The {option.name} is too long: {len(text):,} characters, where {option.limit:,} fit.")
    plain = unicodedata.normalize("NFKC", text).lower()
    if option.kind is Kind.FLAG:
        expected, value = "yes or no", _YES_NO.get(plain)
    elif option.kind is Kind.NUMBER:
        low, high = option.bounds or (0, 10**9)
        expected = f"a whole number from {low} to {high}" if option.bounds else "a whole number"
        value = str(int(plain)) if re.fullmatch("[0-9]{1,10}", plain) and low <= int(plain) <= high else None
    elif option.choices and (option.kind is Kind.TEXT or plain in option.choices):
        expected = "one of " + ", ".join(option.choices)
        value = next(
            (each for each in option.choices if _without_separators(each) == _without_separators(plain)), None
        )
    else:
        return text
    if value is None:
        raise Refusal(f"{option.name}= must be {expected}, not “{excerpt(text)}”.")
    return value


def _without_separators(text: str) -> str:
    return re.sub(r"[\s_-]", "", text)


def _split_word(text: str) -> tuple[str, str]:
    first, rest = [*text.split(maxsplit=1), "", ""][:2]
    return first, rest


class _OptionScanner:
    """Splits the text after a command's name into `name=value` options and loose words."""

    def __init__(self, command: Command, text: str, commands: Commands) -> None:
        self._command = command
        self._commands = commands
        self._options = {option.name: option for option in command.options}
        self._prose = any(option.prose for option in command.options)
        self._text = text
        self._at = 0

    def scan(self) -> tuple[dict[str, str], list[str]]:
        values: dict[str, str] = {}
        words: list[str] = []
        positional = sum(option.positional for option in self._command.options)
        while word := _WORD.search(self._text, self._at):
            self._at = word.start()
            if named := self._option_at(self._at):
                option, self._at = named
                if option.name in values:
                    raise Refusal(f"{option.name}= is given twice. Give it once.")
                values[option.name] = self._value(runs_on=option.spaces)
            else:
                self._refuse_unknown_option()
                new_line = self._text[: self._at].rstrip(" \t").endswith("\n")
                if self._prose and len(words) >= positional:
                    text, self._at = word[0], word.end()
                else:
                    text = self._value(runs_on=False)
                words.append("\n" * new_line + text)
        return values, words

    def _option_at(self, at: int) -> tuple[Option, int] | None:
        match = _NAMED.match(self._text, at)
        name = match[1].lower() if match else ""
        option = self._options.get(_SPELLINGS.get(name, name))
        return (option, match.end()) if match and option else None

    def _refuse_unknown_option(self) -> None:
        match = _NAMED.match(self._text, self._at)
        if match and "=" in match[0] and (not self._prose or self._is_misspelt(match[1].lower())):
            name = self._command.name
            raise Refusal(
                f"“{name}” has no option {match[1]}=. It is: {usage(self._command)}", f"help {name}"
            )

    def _ends_value(self, at: int) -> bool:
        """Whether only the end of the line, or another option, follows."""
        word = _WORD.search(self._text, at)
        return word is None or self._option_at(word.start()) is not None or self._is_stray(word[0])

    def _is_stray(self, word: str) -> bool:
        """Whether a word is a misspelt option or another command's, rather than part of free text."""
        name, equals, _ = word.lower().partition("=")
        if not (equals and _NAMED.match(word)):
            return False
        others = (option.name for command in self._commands.values() for option in command.options)
        return (name in others and not self._prose) or self._is_misspelt(name)

    def _is_misspelt(self, name: str) -> bool:
        return bool(difflib.get_close_matches(name, self._options, 1, 0.8))

    def _value(self, *, runs_on: bool) -> str:
        text, start = self._text, self._at
        if text[start - 1 : start] == " " and self._ends_value(start):
            return ""
        if text[start : start + 1] in _CLOSING and (end := self._closing_quote(start, runs_on)):
            self._at = end + 1
            return text[start + 1 : end]
        for word in _WORD.finditer(text, start):
            self._at = word.end()
            if self._ends_value(self._at) or not (runs_on or self._unit_follows(word[0])):
                break
        return text[start : self._at]

    def _unit_follows(self, word: str) -> bool:
        """Whether the next word is the unit of this number, as in `time=3 days`."""
        following = _WORD.search(self._text, self._at)
        return bool(
            following
            and word[-1].isdigit()
            and len(following[0]) > 2
            and read_duration(f"1{following[0]}")
            and following[0].isalpha()
        )

    def _closing_quote(self, start: int, runs_on: bool) -> int | None:
        """Where a quoted value ends. If it may hold spaces it may also hold quotes, as PGN does."""
        pattern = re.compile(f"[{_CLOSING[self._text[start]]}](?!\\S)")
        ends = [match.start() for match in pattern.finditer(self._text, start + 1)]
        last = [end for end in ends if self._ends_value(end + 1)] if runs_on else []
        return next(iter(last or ends), None)


def _place_words(command: Command, values: dict[str, str], words: list[str]) -> None:
    """Assign the words that have no `name=` to the positional options."""
    free = [option for option in command.options if option.positional and option.name not in values]
    if not free:
        _place_pairs(command, values, words)
    for option in [each for each in free if each.kind is Kind.PERSON or each.choices]:
        if word := next((word for word in words if _fits(option, word.strip())), None):
            words.remove(word)
            values[option.name] = word
            free.remove(option)
    for index, option in enumerate(free):
        spare = len(words) - sum(later.required for later in free[index + 1 :])
        taken = max(1, spare) if option.spaces else 1
        values[option.name], words[:] = " ".join(words[:taken]), words[taken:]
    if words:
        extra = excerpt(" ".join(words))
        raise Refusal(f"I did not expect “{extra}”. It is: {usage(command)}", f"help {command.name}")


def _fits(option: Option, word: str) -> bool:
    return word.lower() in option.choices or (option.kind is Kind.PERSON and word.startswith(("@", "<@")))


def _place_pairs(command: Command, values: dict[str, str], words: list[str]) -> None:
    """Read `theme contrast` as `theme=contrast`."""
    names = {option.name for option in command.options} - values.keys()
    while len(words) >= 2 and words[0].lower() in names:
        values[words[0].lower()] = words[1]
        del words[:2]
