"""People, communities and their settings."""

from dataclasses import dataclass
from typing import NamedTuple

from club import timecontrol
from club.timecontrol import TimeControl

COMPUTER = 1
"""The computer player's id among people."""
COMPUTER_NAME = "computer"
FORGOTTEN_NAME = "Former player"
LOBBY = 0
"""Among communities, the id of the rating list that the whole bot shares."""


@dataclass(frozen=True, slots=True)
class Preferences:
    theme: str = "classic"
    own_side_down: bool = False
    letters: bool = True
    text_board: bool = False
    reminders: bool = True
    direct_notices: bool = False
    preview: bool = False
    end_turns_at_once: bool = False
    coach: bool = True
    pictures: bool = True


@dataclass(frozen=True, slots=True)
class Focus:
    """A player's current game, as it stood when they last asked for its board."""

    game: str
    stage: int
    calling: tuple[tuple[str, int], ...]
    """The id and stage of each game that was then waiting for the player."""
    community: int | None = None
    """The community in which they asked."""
    by_next: bool = False
    """Whether `next` chose it, so that another `next` goes on from it."""


@dataclass(frozen=True, slots=True)
class Person:
    """Someone as seen through one of their accounts."""

    id: int
    """The same for all accounts that they have linked: the `account_id` of one of those."""
    account_id: int
    platform: str
    account: str | None
    """The platform's id; None once the person is forgotten."""
    name: str
    preferences: Preferences = Preferences()
    focus: Focus | None = None
    practising: bool = False
    """Whether they have been shown an exercise since they last turned to a game."""


@dataclass(frozen=True, slots=True)
class HouseRules:
    """A community's settings."""

    time: TimeControl | None = timecontrol.DEFAULT
    holiday_days: int = 30
    channels: tuple[str, ...] = ()
    """Where the bot answers; empty for everywhere."""
    admins_run_tournaments: bool = False
    threads: bool = True
    lobby: bool = False
    latest_board_only: bool = False


class PrivatePlace(NamedTuple):
    """A place whose games are shown only there. Without a thread, that is anywhere in its channel."""

    place: int
    community: int
    channel: str
    thread: str


@dataclass(frozen=True, slots=True)
class Community:
    """A Discord server, a Matrix room or a direct conversation."""

    id: int
    platform: str
    rules: HouseRules
    fellows: tuple[int, ...]
    """Its own id, and those of the other communities in its club."""
    private_places: tuple[PrivatePlace, ...]
    """Those of all the fellows."""
    marked_private: tuple[tuple[str, str], ...]
    """Its channels and threads that a platform has reported as private. A channel's thread is empty."""


@dataclass(frozen=True, slots=True)
class Seat:
    """With which account, and where, someone takes part in a game or an event."""

    account: int
    platform: str
    community: int
    place: int
