"""Game clocks, allowing for the time that does not count: undelivered boards, outages and holidays."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.chat.interfaces import Adapter
from bot.delivery.receipts import Receipts
from bot.games.game_with_players import GameWithPlayers
from bot.runtime.transaction import AT_ONCE, Transaction
from bot.runtime.uptime import Uptime
from club.clock import Span, after
from club.game import Game, Status
from club.people import COMPUTER
from storage.database import Tables

CLOCK_TIMER = "clock"
COMPUTER_TIMER = "computer"
SCHEDULE_TIMER = "tournament-schedule"
"""Due at a tournament's next date. Its subject is the tournament's id."""
PROGRESS_TIMER = "tournament-news"
"""Due when a tournament has changed, or one of its games has ended. Its subject is the tournament's id."""


@dataclass(frozen=True, slots=True)
class Clocks:
    read: Tables
    receipts: Receipts
    uptime: Uptime
    adapters: Mapping[str, Adapter]

    async def load(self, game_id: str) -> Game | None:
        """A game, with its clock started if its board was delivered and the receipt is not stored yet."""
        started = self.receipts.clock_starts()
        game = await self.read.games.get(game_id)
        return game and _with_start(game, started)

    async def going(self, person: int) -> list[Game]:
        """A person's unfinished games, each as `load` would give it."""
        started = self.receipts.clock_starts()
        return [_with_start(game, started) for game in await self.read.games.going(person)]

    async def by_urgency(self, person: int) -> list[Game]:
        """A person's unfinished games: those that wait for them first, then by deadline and age."""
        going = await self.going(person)
        deadlines = {game.id: game.deadline(await self.pauses(game)) or math.inf for game in going}
        return sorted(
            going, key=lambda game: (game.waiting_for != person, deadlines[game.id], game.turn_began)
        )

    async def pauses(self, game: Game) -> list[Span]:
        """The outages and holidays during which this turn's clock stands still."""
        person = game.waiting_for or game.unseen
        if person is None:
            return []
        seat = game.acting_seat
        spans = await self.uptime.outages(seat.platform, seat.community, game.turn_began)
        if game.correspondence or (game.clock is None and game.nudges):
            spans += await self.read.holidays.of(person, game.community, game.turn_began)
        return spans

    def flag_time(self, seated: GameWithPlayers, pauses: Sequence[Span]) -> float | None:
        """When the turn is lost on time. A player on another server gets a grace after the deadline."""
        game = seated.game
        deadline = game.deadline(pauses)
        if deadline is None or game.clock is None:
            return None
        account = seated.person(game.turn if game.unseen is None else game.turn.other).account
        remote = account is not None and self.adapters[game.acting_seat.platform].is_remote(account)
        return after(deadline, game.clock.grace, pauses) if remote else deadline


def _with_start(game: Game, started: dict[tuple[str, int], float]) -> Game:
    at = started.get((game.id, game.stage), math.inf)
    return replace(game, clock_starts=at) if at < game.clock_starts else game


def first_check_after(game: Game) -> float | None:
    """How long after the clock starts the first reminder or deadline can be due."""
    if game.answer_within is not None or game.clock is None:
        return game.answer_within
    return game.clock.reminder_after(game.turn) if game.correspondence else game.clock.side(game.turn).left


async def set_turn_timer(tx: Transaction, game: Game) -> None:
    """Set the timer for a new turn, as early as anything can be due. `deadlines.check` resets it."""
    if game.status is Status.OVER and game.unseen is None:
        await tx.tables.timers.clear(CLOCK_TIMER, game.id)
    elif game.waiting_for == COMPUTER:
        await tx.set_timer(COMPUTER_TIMER, game.id, game.acting_seat.platform, AT_ONCE)
    elif (first := first_check_after(game)) is not None:
        await tx.set_timer(CLOCK_TIMER, game.id, game.acting_seat.platform, tx.now + first)
