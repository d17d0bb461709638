"""Who may do what in a community."""

from dataclasses import dataclass
from enum import Enum, Flag, auto
from typing import NamedTuple

from club.tournament.values import Tournament
from rules import Refusal


class Role(Flag):
    MEMBER = auto()
    """Anyone who is not barred."""
    ORGANISER = auto()
    """The organiser of the tournament in question, unless barred."""
    COORGANISER = auto()
    ADMIN = auto()


class Power(Enum):
    """Each value completes “Only an admin can …”."""

    CREATE_EVENT = "create a tournament here"
    RUN_EVENT = "start, hold, resume, seed, edit or cancel it"
    ADD_PLAYERS = "add players"
    REMOVE_PLAYERS = "remove players"
    HAND_OVER = "name another organiser or a co-organiser"
    ADD_TIME = "add time"
    REOPEN = "put a game back in play"
    KEEP_APART = "keep two players apart"
    ADDRESS = "write to all players"
    ENTER_RESULT = "enter a result"
    CHANGE_ADMINS_RULING = "change an admin's ruling"
    ADJUDICATE = "decide a game"
    BAR = "bar a player or lift a bar"
    CHANGE_SETTINGS = "change the community's settings"
    CHOOSE_CLUB = "bring this community into a club, or take it out"


class Grant(NamedTuple):
    by_default: Role
    with_organisers_admins: Role
    """Who has the power where the community has set `organisers=admins`."""
    in_own_game: bool = True
    """False if a player needs someone else's agreement to use the power on their own game."""


_ANYONE, _ADMINS = Role.MEMBER | Role.ADMIN, Role.ADMIN
_MANAGERS = Role.ORGANISER | Role.COORGANISER | Role.ADMIN

POWERS = {
    Power.CREATE_EVENT: Grant(_ANYONE, _ADMINS),
    Power.RUN_EVENT: Grant(_MANAGERS, _MANAGERS, in_own_game=False),
    Power.ADD_PLAYERS: Grant(_MANAGERS, _ADMINS),
    Power.REMOVE_PLAYERS: Grant(_MANAGERS, _MANAGERS, in_own_game=False),
    Power.HAND_OVER: Grant(Role.ORGANISER | Role.ADMIN, _ADMINS),
    Power.ADD_TIME: Grant(_MANAGERS, _MANAGERS, in_own_game=False),
    Power.REOPEN: Grant(_MANAGERS, _MANAGERS, in_own_game=False),
    Power.KEEP_APART: Grant(_MANAGERS, _MANAGERS, in_own_game=False),
    Power.ADDRESS: Grant(_MANAGERS, _MANAGERS),
    Power.ENTER_RESULT: Grant(_MANAGERS, _MANAGERS, in_own_game=False),
    Power.CHANGE_ADMINS_RULING: Grant(_ADMINS, _ADMINS),
    Power.ADJUDICATE: Grant(_ADMINS, _ADMINS, in_own_game=False),
    Power.BAR: Grant(_ADMINS, _ADMINS),
    Power.CHANGE_SETTINGS: Grant(_ADMINS, _ADMINS),
    Power.CHOOSE_CLUB: Grant(_ADMINS, _ADMINS),
}


@dataclass(frozen=True, slots=True)
class Actor:
    """A person with their standing in one community."""

    person: int
    admin: bool = False
    barred: bool = False
    organisers_are_admins: bool = False
    """The community's setting."""
    guest: bool = False
    """Whether they are asking from a community that does not host the event."""

    def may(self, power: Power, event: Tournament | None = None) -> bool:
        roles = Role.ADMIN if self.admin else Role(0)
        if not self.barred:
            roles |= Role.MEMBER | (Role.ORGANISER if event and event.organiser == self.person else Role(0))
            roles |= Role.COORGANISER if event and self.person in event.coorganisers else Role(0)
        return bool(roles & self._holders(power))

    def require(self, power: Power, event: Tournament | None = None) -> None:
        if self.may(power, event):
            return
        holders = self._holders(power)
        if Role.MEMBER in holders:
            raise Refusal("An admin has barred you from new games and tournaments here. Ask them to lift it.")
        if event and self.guest and (self.person not in event.organisers or Role.ORGANISER not in holders):
            who = "its organiser or " * (Role.ORGANISER in holders)
            raise Refusal(
                f"Another community hosts {event.name}. Only {who}an admin there can {power.value}."
            )
        if event is None or Role.ORGANISER not in holders:
            raise Refusal(
                f"Only an admin can {power.value}. Ask someone who manages or moderates this place."
            )
        if self.barred and self.person in event.organisers:
            raise Refusal(f"An admin has barred you, so you no longer manage {event.name}. Ask an admin.")
        raise Refusal(f"Only the organiser of {event.name} or an admin can {power.value}. Ask one of them.")

    def require_free_hand(self, event: Tournament, subject: str) -> None:
        """Refuse a non-admin who would change something that an admin has ruled on."""
        if subject in event.admin_rulings:
            self.require(Power.CHANGE_ADMINS_RULING, event)

    def decides_alone(self, power: Power, players: tuple[int, int]) -> bool:
        """Whether the actor may use this power on a game between `players` without anyone's agreement."""
        return self.person not in players or POWERS[power].in_own_game

    def _holders(self, power: Power) -> Role:
        grant = POWERS[power]
        return grant.with_organisers_admins if self.organisers_are_admins else grant.by_default
