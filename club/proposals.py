"""A result that a player has entered for their own game, and that the opponent must accept."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from club.durations import DAY, HOUR
from club.tournament.values import Pairing, Verdict
from rules import Refusal

LIFETIME = 7 * DAY
BARE_YES_WITHIN = HOUR


class ProposalAnswer(StrEnum):
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"


class Proposal(Struct, frozen=True, omit_defaults=True):
    code: str
    community: int
    place: int
    proposer: int
    by_admin: bool
    pairing: Pairing
    """The game as it stood. Outside a tournament it is in round 0."""
    verdict: Verdict
    made_at: float
    stage: int | None = None
    """The game's stage, if the bot has started a game. The proposal lapses when the stage changes."""
    tournament: int | None = None
    needs_code: bool = False
    """Whether `accept` must name the code, because without it an earlier offer could be meant."""
    answer: ProposalAnswer | None = None
    reason: str = ""

    @property
    def opponent(self) -> int:
        return self.pairing.opponent(self.proposer)

    @property
    def subject(self) -> str:
        """A key that all of one person's proposals about one game share."""
        return f"{self.proposer} {self.tournament} {self.pairing.subject}"

    def is_open(self, now: float) -> bool:
        return self.answer is None and now < self.made_at + LIFETIME

    def takes_a_bare_yes(self, now: float) -> bool:
        """Whether it can be accepted without its code. After a while a bare yes may mean something else."""
        return not self.needs_code and now < self.made_at + BARE_YES_WITHIN

    def following(self, earlier: Proposal | None) -> Proposal:
        """This proposal as the replacement for `earlier`. After a decline, refuses until the game changes."""
        if earlier is None or self.made_at >= earlier.made_at + LIFETIME:
            return self
        if earlier.answer is ProposalAnswer.DECLINED and earlier.stage == self.stage:
            raise Refusal("Your result has been declined. Ask an admin who is not playing.")
        return replace(self, needs_code=True)
