"""A person using Discord. A test can do only what Discord's own client would allow."""

import re

from tests.support.discord.standin import limits, world
from tests.support.discord.standin.rest import AUTOCOMPLETE, COMMAND, COMPONENT, SUBMISSION
from tests.support.discord.standin.world import Exchange, PostedMessage, Upload

_PYTHON_TYPES = {limits.STRING: str, limits.INTEGER: int, limits.BOOLEAN: bool}


class NotPossible(Exception):
    """Discord's client would not let a person do this."""


class SimulatedUser:
    """Every action takes `where` (a channel; by default `self.channel`) and returns its Exchange."""

    def __init__(self, discord, account, channel, admin):
        self.discord = discord
        self._seen = set()
        self.account = account
        self.id = account.id
        self.channel = channel
        self.admin = admin

    @property
    def direct(self):
        """This person's conversation with the bot."""
        return self.discord.direct(self.account)

    @property
    def visible(self):
        """The undeleted messages that this person can read, in the order of their last change."""
        return [
            message
            for message in self.discord.messages
            if not (message.deleted or message.loading or message.channel.deleted)
            and message.reader in (None, self.account)
            and message.channel.recipient in (None, self.account)
        ]

    async def slash(self, command, /, *, where=None, age=0.0, **options):
        """A slash command. Write `_` for `-` in options' names. `age` makes it arrive that late."""
        where = where or self.channel
        return await self._interact(COMMAND, self._command_data(command, options, where), where, age)

    async def enter(self, line, *, where=None):
        """Send a command as the bot's messages write it: `/move move:e4`."""
        command, *pairs = re.split(r" ([a-z_-]+):", line.removeprefix("/"))
        declared = self._declared_options(command)
        options = {}
        for name, text in zip(pairs[::2], pairs[1::2], strict=True):
            kind = declared[name]["type"] if name in declared else None
            convert = {limits.INTEGER: int, limits.BOOLEAN: {"True": True, "False": False}.get}.get(kind, str)
            options[name] = convert(text)
        return await self.slash(command, where=where, **options)

    async def suggestions(self, command, /, *, where=None, **options):
        """Autocomplete for the last option given, as (label, value) pairs."""
        where = where or self.channel
        data = self._command_data(command, options, where, typing=True)
        return (await self._interact(AUTOCOMPLETE, data, where)).suggestions

    async def press(self, label, *, on=None, age=0.0):
        """Press a button or pick from a menu: on the given message, or the latest that has this label."""

        def offering():
            return [m for m in self.visible if on in (None, m) and (label in m.buttons or label in m.menu)]

        message = (await self.discord.until(offering, f"a choice labelled {label!r}"))[-1]
        return await self._interact(COMPONENT, message.choosing(label), message.channel, age, message)

    async def message_menu(self, name, text, *, where=None):
        """Write a message, then choose one of the bot's entries in its context menu."""
        where = where or self.channel
        target = PostedMessage(where, self.account, text)
        data = self._top_level(name, where)
        data |= {"target_id": target.id, "resolved": {"messages": {target.id: target.json()}}}
        return await self._interact(COMMAND, data, where)

    async def user_menu(self, name, target, *, where=None):
        """Choose one of the bot's entries under Apps in a person's menu."""
        where = where or self.channel
        data = self._top_level(name, where) | {
            "target_id": target.id,
            "resolved": self._resolved([target], where),
        }
        return await self._interact(COMMAND, data, where)

    async def fill_in(self, opened, text):
        """Type into the modal that an exchange opened, and submit it."""
        [label] = opened.modal["components"]
        field = label["component"]
        if not 0 < len(text) <= field.get("max_length", 4000) or (
            field["style"] == limits.ONE_LINE and "\n" in text
        ):
            raise NotPossible(f"{text[:50]!r} does not suit {field}")
        filled = {"type": limits.TEXT_INPUT, "id": 2, "custom_id": field["custom_id"], "value": text}
        data = {
            "custom_id": opened.modal["custom_id"],
            "components": [{"type": limits.LABEL, "id": 1, "component": filled}],
        }
        return await self._interact(SUBMISSION, data, opened.channel, source=opened.source)

    def required(self, command):
        """Some value for each option that a command requires."""
        options = {name: each for name, each in self._declared_options(command).items() if each["required"]}
        by_type = {limits.STRING: "x", limits.INTEGER: 1, limits.USER: self}
        return {
            name: each["choices"][0]["value"] if "choices" in each else by_type[each["type"]]
            for name, each in options.items()
        }

    async def sees(self, wanted, *, where=None):
        """Wait for a message with this text, or matching this predicate, that was not returned before."""
        fits = wanted if callable(wanted) else lambda message: wanted in message.text

        def fresh():
            return [m for m in self.visible if m not in self._seen and where in (None, m.channel) and fits(m)]

        message = (await self.discord.until(fresh, f"{self.account.name} to see {wanted!r}"))[-1]
        self._seen.add(message)
        return message

    @property
    def _permissions(self):
        return world.BOT_PERMISSIONS | world.MANAGE_SERVER * self.admin

    def _resolved(self, people, where):
        accounts = [self.discord.accounts[each.id] for each in people]
        resolved = {"users": {each.id: each.json() for each in accounts}}
        if where.server:
            resolved["members"] = {each.id: where.server.member_json(each) for each in accounts}
            for member in resolved["members"].values():
                del member["user"]
        return resolved

    def _attached(self, upload):
        url = upload.url or self.discord.keep(upload.data)
        size = len(upload.data) if upload.size is None else upload.size
        return {"id": world.snowflake(), "filename": "game.pgn", "size": size, "url": url, "proxy_url": url}

    def _top_level(self, name, where):
        declared = self.discord.commands.get(name)
        if declared is None:
            raise NotPossible(f"there is no command {name}")
        if where.archived:
            raise NotPossible("commands do not work in an archived thread")
        server = where.server
        if server and not (server.has_bot or server.has_commands or 1 in declared["integration_types"]):
            raise NotPossible(f"{name} is not offered where the bot is not a member")
        if (0 if server else 1) not in declared["contexts"]:
            raise NotPossible(f"{name} is not offered in this kind of place")
        needed = int(declared.get("default_member_permissions") or 0)
        if server and needed & ~self._permissions and not server.offers_all_commands:
            raise NotPossible(f"{name} is hidden from this member")
        return {key: declared[key] for key in ("id", "name", "type")}

    def _declared_options(self, command):
        level = self.discord.commands
        for word in command.split():
            if word not in level:
                raise NotPossible(f"there is no command {command}")
            level = {option["name"]: option for option in level[word].get("options", [])}
        if any(option["type"] == limits.SUBCOMMAND for option in level.values()):
            raise NotPossible(f"{command} needs a subcommand")
        return level

    def _command_data(self, command, values, where, typing=False):
        declared = self._declared_options(command)
        values = {name.rstrip("_").replace("_", "-"): value for name, value in values.items()}
        if unknown := values.keys() - declared.keys():
            raise NotPossible(f"{command} has {list(declared)}, not {unknown}")
        files = {name: self._attached(each) for name, each in values.items() if isinstance(each, Upload)}
        options = [_option(declared[name], value) for name, value in (values | files).items()]
        if typing:
            if not declared[options[-1]["name"]].get("autocomplete"):
                raise NotPossible(f"{options[-1]['name']} has no autocomplete")
            options[-1]["focused"] = True
        elif absent := [
            name for name, option in declared.items() if option["required"] and name not in values
        ]:
            raise NotPossible(f"{command} requires {absent}")
        name, _, subcommand = command.partition(" ")
        if subcommand:
            options = [{"type": limits.SUBCOMMAND, "name": subcommand, "options": options}]
        resolved = self._resolved([each for each in values.values() if hasattr(each, "id")], where)
        resolved["attachments"] = {each["id"]: each for each in files.values()}
        return self._top_level(name, where) | {"options": options, "resolved": resolved}

    async def _interact(self, kind, data, where, age=0.0, source=None):
        discord = self.discord
        exchange = discord.expect(Exchange(kind, self.account, where, age, source))
        event = {
            "id": exchange.id,
            "application_id": discord.bot.id,
            "type": kind,
            "token": exchange.token,
            "version": 1,
            "data": data,
            "channel": where.json(),
            "app_permissions": str(where.permissions),
            "attachment_size_limit": discord.upload_limit,
            **self._context(where),
        }
        await discord.gateway.dispatch(
            "INTERACTION_CREATE", event | ({"message": source.json()} if source else {})
        )
        await discord.finished(exchange)
        return exchange

    def _context(self, where):
        if where.server is None:
            return {"context": 1, "user": self.account.json(), "authorizing_integration_owners": {"0": "0"}}
        return {
            "context": 0,
            "guild_id": where.server.id,
            "member": where.server.member_json(self.account, permissions=str(self._permissions)),
            "authorizing_integration_owners": {"0": where.server.id}
            if where.server.has_bot or where.server.has_commands
            else {"1": self.id},
        }


def _option(declared, value):
    name, kind = declared["name"], declared["type"]
    if kind == limits.USER:
        return {"name": name, "type": kind, "value": value.id}
    if kind == limits.ATTACHMENT:
        return {"name": name, "type": kind, "value": value["id"]}
    choices = [choice["value"] for choice in declared.get("choices", [])]
    if (
        type(value) is not _PYTHON_TYPES[kind]
        or (choices and value not in choices)
        or (kind == limits.STRING and len(value) > declared.get("max_length", 6000))
        or (
            kind == limits.INTEGER
            and not declared.get("min_value", value) <= value <= declared.get("max_value", value)
        )
    ):
        raise NotPossible(f"{str(value)[:50]!r} does not suit {declared}")
    return {"name": name, "type": kind, "value": value}
