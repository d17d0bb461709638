"""The stand-in's users, servers, channels, messages and interactions, and their JSON."""

import itertools
import re
import time
from dataclasses import dataclass, field

from tests.support.discord.standin import limits, markdown

ADMINISTRATOR = 1 << 3
MANAGE_SERVER = 1 << 5
VIEW_CHANNEL = 1 << 10
SEND_MESSAGES = 1 << 11
ATTACH_FILES = 1 << 15
CREATE_THREADS = 1 << 35
SEND_IN_THREADS = 1 << 38
BOT_PERMISSIONS = VIEW_CHANNEL | SEND_MESSAGES | ATTACH_FILES | CREATE_THREADS | SEND_IN_THREADS

TEXT, DIRECT, THREAD, PRIVATE_THREAD = 0, 1, 11, 12
EPHEMERAL, LOADING = 1 << 6, 1 << 7
LONG_AGO = "2020-01-01T00:00:00+00:00"

FILTERS = {
    20009: (400, 20009, "Explicit content cannot be sent to the desired recipient(s)"),
    200000: (400, 200000, "Message was blocked by automatic moderation"),
    240000: (400, 240000, "Message blocked by harmful links filter"),
    400001: (403, 400001, "Access to file uploads has been limited for this guild"),
}

_EPOCH_MS = 1420070400000
_serial = itertools.count()


def snowflake(age=0.0):
    return str((int((time.time() - age) * 1000) - _EPOCH_MS) << 22 | next(_serial) % (1 << 22))


class DiscordHttpError(Exception):
    """An error response of the REST API."""

    def __init__(self, status, code, message, **more):
        super().__init__(message)
        self.status = status
        self.body = {"code": code, "message": message, **more}


@dataclass(eq=False)
class Account:
    name: str
    bot: bool = False
    takes_direct_messages: bool = True
    id: str = field(default_factory=snowflake)

    def json(self):
        return {
            "id": self.id,
            "username": f"user{self.id[-6:]}",
            "global_name": self.name,
            "discriminator": "0",
            "avatar": None,
            "bot": self.bot,
        }

    def member_json(self, **more):
        return {"user": self.json(), "roles": [], "joined_at": LONG_AGO, "flags": 0, **more}


@dataclass(eq=False)
class Server:
    name: str
    has_bot: bool = False
    permissions: int = BOT_PERMISSIONS
    thread_limit: int = 1000
    has_commands: bool = False
    """Installed with the scope applications.commands alone."""
    offers_all_commands: bool = False
    """An admin has overridden the commands' default permissions."""
    available: bool = True
    filters: dict = field(default_factory=dict, repr=False)
    """Maps a code of FILTERS to `blocks(content, uploads)`, which says whether to refuse a message."""
    nicknames: dict = field(default_factory=dict, repr=False)
    channels: list = field(default_factory=list, repr=False)
    id: str = field(default_factory=snowflake)

    @property
    def welcome(self):
        """The system channel."""
        return self.channels[0]

    @property
    def channel(self):
        """The channel in which people play."""
        return self.channels[1]

    @property
    def threads(self):
        return [each for each in self.channels if each.parent and not each.deleted]

    def member_json(self, account, **more):
        return account.member_json(nick=self.nicknames.get(account), **more)

    def json(self, bot):
        return {
            "id": self.id,
            "name": self.name,
            "owner_id": "1",
            "member_count": 3,
            "system_channel_id": self.welcome.id,
            "roles": [{"id": self.id, "name": "@everyone", "permissions": str(self.permissions)}],
            "members": [bot.member_json()],
            "channels": [each.json() for each in self.channels if not each.parent and not each.deleted],
            "threads": [each.json() for each in self.threads if each.permissions and not each.archived],
        }


@dataclass(eq=False)
class Channel:
    """A server's channel, a thread (which has a parent) or a direct conversation (which has a recipient)."""

    name: str
    server: Server | None = field(default=None, repr=False)
    parent: "Channel | None" = field(default=None, repr=False)
    recipient: Account | None = field(default=None, repr=False)
    denied: int = 0
    private: bool = False
    has_bot: bool = False
    """Whether the bot has been added to this private thread."""
    archived: bool = False
    locked: bool = False
    deleted: bool = False
    id: str = field(default_factory=snowflake)
    history: list = field(default_factory=list, repr=False)
    """Every message, including private and deleted ones."""

    @property
    def messages(self):
        """The public messages that have not been deleted."""
        return [each for each in self.history if not each.deleted and not each.reader]

    @property
    def permissions(self):
        """The bot's permissions here."""
        if self.server is None:
            return VIEW_CHANNEL | SEND_MESSAGES | ATTACH_FILES
        if self.private and not self.has_bot:
            return 0
        held = self.server.permissions & ~(self.parent or self).denied
        return held if held & VIEW_CHANNEL and self.server.has_bot else 0

    def json(self):
        if self.server is None:
            return {"id": self.id, "type": DIRECT, "recipients": [self.recipient.json()]}
        common = {"id": self.id, "guild_id": self.server.id, "name": self.name}
        if self.parent is None:
            overwrite = {"id": self.server.id, "type": 0, "allow": "0", "deny": str(self.denied)}
            position = self.server.channels.index(self)
            return common | {"type": TEXT, "position": position, "permission_overwrites": [overwrite]}
        state = {"archived": self.archived, "locked": self.locked, "archive_timestamp": LONG_AGO}
        return common | {
            "type": PRIVATE_THREAD if self.private else THREAD,
            "parent_id": self.parent.id,
            "owner_id": "1",
            "message_count": len(self.messages),
            "member_count": 1,
            "thread_metadata": state | {"auto_archive_duration": 10080},
        }


@dataclass
class Attachment:
    name: str
    alt: str
    url: str
    size: int


@dataclass
class Upload:
    """A file that a person attaches to a command. `url` and `size` replace what Discord would say."""

    data: bytes
    url: str | None = None
    size: int | None = None


@dataclass(eq=False)
class PostedMessage:
    """A message. `reader` is set if only that person can see it."""

    channel: Channel
    author: Account = field(repr=False)
    content: str = ""
    reader: Account | None = None
    loading: bool = False
    deleted: bool = False
    nonce: str | None = None
    rows: list = field(default_factory=list, repr=False)
    files: list = field(default_factory=list, repr=False)
    pinged: set = field(default_factory=set, repr=False)
    """Ids of users and roles, and "everyone"."""
    names: dict = field(default_factory=dict, repr=False)
    id: str = field(default_factory=snowflake)

    @property
    def text(self):
        """The content as a reader sees it, without Markdown."""
        return markdown.read(self.content, self.names).text

    @property
    def markup(self):
        return markdown.read(self.content, self.names).markup

    @property
    def buttons(self):
        return {each["label"]: each for each in self._components(limits.BUTTON)}

    @property
    def menu(self):
        return {
            option["label"]: option for each in self._components(limits.SELECT) for option in each["options"]
        }

    @property
    def spent(self):
        """Whether it is deleted, or has no buttons or menu left."""
        return self.deleted or not self.rows

    def _components(self, kind):
        return [each for row in self.rows for each in row["components"] if each["type"] == kind]

    def choosing(self, label):
        """The data of the interaction that pressing a button, or picking from the menu, makes."""
        if label in self.buttons:
            return {"component_type": limits.BUTTON, "custom_id": self.buttons[label]["custom_id"]}
        [select] = self._components(limits.SELECT)
        values = [self.menu[label]["value"]]
        return {"component_type": limits.SELECT, "custom_id": select["custom_id"], "values": values}

    def ping(self, allowed):
        """Without `allowed_mentions`, everything that the raw text names is pinged, in code too."""
        parsed = ("users", "roles", "everyone") if allowed is None else allowed.get("parse", ())
        listed = {str(each) for kind in ("users", "roles") for each in (allowed or {}).get(kind, ())}
        for sign, found in re.findall(r"<@([!&]?)(\d+)>", self.content):
            if found in listed or ("roles" if sign == "&" else "users") in parsed:
                self.pinged.add(found)
        if "everyone" in parsed and re.search("@everyone|@here", self.content):
            self.pinged.add("everyone")

    def json(self):
        return {
            "id": self.id,
            "type": 0,
            "channel_id": self.channel.id,
            "author": self.author.json(),
            "content": self.content,
            "timestamp": LONG_AGO,
            "flags": EPHEMERAL * bool(self.reader) | LOADING * self.loading,
            "components": self.rows,
            "attachments": [
                {"id": str(n), "filename": f.name, "size": f.size, "url": f.url, "proxy_url": f.url}
                for n, f in enumerate(self.files)
            ],
        }


@dataclass(eq=False)
class Exchange:
    """One interaction, and the bot's response to it."""

    kind: int
    account: Account
    channel: Channel
    age: float = 0.0
    source: PostedMessage | None = None
    """The message whose button was pressed."""
    sent: float = 0.0
    """When it was sent, by the stand-in's stopwatch."""
    response: int | None = None
    """The type of the first response."""
    missed: bool = False
    """The first response came after the deadline."""
    original: PostedMessage | None = None
    touched: list = field(default_factory=list)
    suggestions: list = field(default_factory=list)
    modal: dict | None = None
    """The modal that it opened."""

    def __post_init__(self):
        self.id = snowflake(self.age)
        self.token = f"interaction-secret-{self.id}"

    @property
    def messages(self):
        """The messages that the answer made or changed, except deleted ones."""
        return [each for each in dict.fromkeys(self.touched) if not each.deleted]

    @property
    def message(self):
        [only] = self.messages
        return only

    @property
    def text(self):
        return "\n".join(each.text for each in self.messages)

    @property
    def private(self):
        """Whether there is an answer, and all of it was private from the start."""
        return bool(self.messages) and all(each.reader for each in self.touched)

    @property
    def closed(self):
        return self.missed or (self.response is not None and not any(m.loading for m in self.messages))
