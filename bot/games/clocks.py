"""A game's clock as it really stands: after delivery, outages and holidays."""

import math
from collections.abc import Sequence
from dataclasses import replace

from bot.games.game_with_players import GameWithPlayers
from bot.runtime.app import App
from bot.runtime.transaction import AT_ONCE, Transaction
from club.clock import Span, after
from club.game import Game, Status
from club.people import COMPUTER

CLOCK_TIMER = "clock"
COMPUTER_TIMER = "computer"
SCHEDULE_TIMER = "tournament-schedule"
"""For a tournament's dates, with its id as the subject."""


async def load(app: App, game_id: str) -> Game | None:
    """A game, with the start of its clock up to date."""
    started = app.receipts.clock_starts()
    game = await app.db.read.games.get(game_id)
    return game and _with_start(game, started)


async def going(app: App, person: int) -> list[Game]:
    """A person's unfinished games, likewise."""
    started = app.receipts.clock_starts()
    return [_with_start(game, started) for game in await app.db.read.games.going(person)]


def _with_start(game: Game, started: dict[tuple[str, int], float]) -> Game:
    at = started.get((game.id, game.stage), math.inf)
    return replace(game, clock_starts=at) if at < game.clock_starts else game


async def pauses(app: App, game: Game) -> list[Span]:
    """The stretches of this turn that cost nothing."""
    person = game.waiting_for or game.unseen
    if person is None:
        return []
    spans = await app.uptime.outages(game.platform, game.community, game.turn_began)
    if game.correspondence or (game.clock is None and game.nudges):
        spans += await app.db.read.holidays.of(person, game.community, game.turn_began)
    return spans


def flag_time(app: App, sitting: GameWithPlayers, pauses: Sequence[Span]) -> float | None:
    """The deadline, and after it the grace for someone whose messages come through another server."""
    game = sitting.game
    deadline = game.deadline(pauses)
    if deadline is None or game.clock is None:
        return None
    account = sitting.person(game.turn if game.unseen is None else game.turn.other).account
    remote = account is not None and app.adapters[game.platform].is_remote(account)
    return after(deadline, game.clock.grace, pauses) if remote else deadline


def first_look(game: Game) -> float | None:
    """How long after the start of the clock anything can be due."""
    if game.answer_within is not None or game.clock is None:
        return game.answer_within
    return game.clock.reminder_after(game.turn) if game.correspondence else game.clock.side(game.turn).left


async def arm(change: Transaction, game: Game) -> None:
    """Set the timer for a new turn, at the earliest that anything can be due. It then looks again."""
    if game.status is Status.OVER and game.unseen is None:
        await change.tables.timers.clear(CLOCK_TIMER, game.id)
    elif game.waiting_for == COMPUTER:
        await change.set_timer(COMPUTER_TIMER, game.id, game.platform, AT_ONCE)
    elif (first := first_look(game)) is not None:
        await change.set_timer(CLOCK_TIMER, game.id, game.platform, change.now + first)
