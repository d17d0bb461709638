"""What may be shown where, and whose admins decide about it."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

from club.game import Game
from club.people import Community


class Located(Protocol):
    """A game, a challenge or an event."""

    @property
    def places(self) -> Collection[tuple[int, int]]:
        """Each community and place to which it belongs."""


@dataclass(frozen=True, slots=True)
class Viewpoint:
    community: Community
    channel: str
    thread: str | None = None

    def can_see(self, subject: Located) -> bool:
        """Nothing leaves its community and that one's club, or a private place in which it began."""
        return any(self._sees(community, place) for community, place in subject.places)

    def _sees(self, community: int, place: int) -> bool:
        private = next((each for each in self.community.private_places if each.place == place), None)
        if private is None:
            return community in self.community.fellows
        same_channel = (private.community, private.channel) == (self.community.id, self.channel)
        return same_channel and private.thread in ("", self.thread)


def can_manage(community: int, game: Game) -> bool:
    """Whether that community's admins may give a game any result: one wholly its own, or of its event."""
    if game.tournament is not None:
        return game.community == community
    return all(seat.community == community for seat in game.seats)
