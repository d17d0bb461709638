"""The stored form of a message that the bot posts by itself, such as a move or a result."""

import msgspec

from bot.chat.messages import Message, User
from bot.delivery.pictures import BoardPicture


class Fallback(msgspec.Struct, frozen=True):
    """What to post, and in which place, when a direct message is refused. It must be fit for all to read."""

    place: int
    message: Message


class Announcement(msgspec.Struct, frozen=True, omit_defaults=True):
    """A message as it waits in the outbox. Its picture is stored as a description, and drawn later."""

    message: Message
    board: BoardPicture | None = None
    drawing: tuple[str, str] | None = None
    """For a picture other than a board: the kind that was registered with `Attachments`, and its subject."""
    opens_thread: str | None = None
    """The title of the thread that this message starts for its game."""
    readers: tuple[User, ...] = ()
    """Who gets it by direct message if its place refuses it. By default, the people whom it notifies."""
    starts_clock: bool = False
    """Whether its delivery starts the clock of its game's turn."""
    edits: str | None = None
    """A subject. If its place has a message about that, it is edited, and nothing new is posted."""
    supersedes: str | None = None
    """A subject. Once this is posted, the place's last message about that is removed."""
    fallback: Fallback | None = None


ANNOUNCEMENT_DECODER = msgspec.json.Decoder(Announcement)
