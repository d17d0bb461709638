"""Changes a stored event: records new results, logs the change, saves it, and updates its games to match."""

from __future__ import annotations

from collections.abc import AsyncIterator, Collection, Iterable, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from bot.chat.messages import Text
from bot.games import lifecycle
from bot.games.clocks import PROGRESS_TIMER, SCHEDULE_TIMER, Clocks
from bot.games.text import because, result_words
from bot.runtime.transaction import AT_ONCE, Store, Transaction
from bot.tournaments.announcements import entry_list
from bot.tournaments.event_with_players import EventWithPlayers
from club.game import Game
from club.tournament import progress, results
from club.tournament.reports import one_line
from club.tournament.values import GAME_ENDED, EventStage, LogEntry, Pairing, Tournament, Verdict
from rules import Ending, Outcome, Result
from storage.database import Tables
from storage.time import ANY_PLATFORM
from storage.tournaments import StoredEvent


async def games_named(tables: Tables, ids: Iterable[str | None]) -> list[Game]:
    return [game for each in ids if each and (game := await tables.games.get(each))]


async def ratings_of(tables: Tables, stored: StoredEvent, people: Iterable[int]) -> dict[int, int]:
    key = (await tables.communities.get(stored.community)).fellows, stored.event.terms.variant_id
    return {person: round((await tables.ratings.get(*key, person)).rating.value) for person in people}


class EventUpdate:
    """The next version of an event, while it is being worked out."""

    def __init__(
        self, tables: Tables, stored: StoredEvent, platform: str, ended: Iterable[Game] = ()
    ) -> None:
        self.platform = platform
        self._tables = tables
        self.stored = stored
        self._log_entries: list[LogEntry] = []
        self.spared: Collection[str] = ()
        """Games that go on although the event has stopped."""
        verdicts = {}
        for game in (each for each in ended if each.unseen is None):
            assert game.outcome and game.ended_at is not None
            verdicts[game.id] = results.verdict_of(game)
            how = result_words(game.outcome)
            self.log(LogEntry(game.ended_at, GAME_ENDED, None, (game.white, game.black), game.id, how))
        self.event = self._as_played = results.record(stored.event, verdicts)

    @staticmethod
    async def begin(tables: Tables, tournament: int) -> EventUpdate:
        """Read an event, and record the results of the games that have ended since it was last saved."""
        stored = await tables.tournaments.get(tournament)
        ended = await tables.tournaments.ended_games(p.game for p in stored.event.in_play if p.game)
        platform = (await tables.communities.get(stored.community)).platform
        return EventUpdate(tables, stored, platform, await games_named(tables, ended))

    def log(self, *log_entries: LogEntry) -> None:
        self._log_entries += log_entries

    async def roster(self) -> EventWithPlayers:
        return await EventWithPlayers.of(self._tables, self.stored, self.event)

    async def save(self, tx: Transaction) -> None:
        await tx.tables.tournaments.save(self.stored, self.event)
        await tx.tables.tournaments.note(self.stored.id, self._log_entries)
        if (wake := progress.next_wake(self.event)) is None:
            await tx.tables.timers.clear(SCHEDULE_TIMER, str(self.stored.id))
        else:
            await tx.set_timer(SCHEDULE_TIMER, str(self.stored.id), self.platform, wake)

    async def finish(self, tx: Transaction) -> None:
        """Save the event, and update its entry list or wake the scheduler for what follows."""
        for pairing, verdict in self._overruled():
            if pairing.in_play:
                how = verdict.label if verdict else "Stopped"
                self.log(LogEntry(tx.now, GAME_ENDED, None, pairing.players, pairing.game, how))
        await self.save(tx)
        if self.event.stage is EventStage.ENTRIES and self.event != self.stored.event:
            roster = await self.roster()
            await roster.post(tx, entry_list(roster))
        if self.event.stage is EventStage.RUNNING:
            await tx.set_timer(PROGRESS_TIMER, str(self.stored.id), ANY_PLATFORM, AT_ONCE)

    async def end_games(self, clocks: Clocks, tx: Transaction, why: Text, ending: Ending) -> None:
        """End or correct the games that this update has decided, and stop those that it has dropped."""
        for pairing, verdict in self._overruled():
            (game,) = await games_named(tx.tables, [pairing.game])
            outcome = Outcome(verdict.result, ending) if verdict else Outcome(Result.NONE, Ending.ABORTED)
            terms = replace(
                game.terms, rated=self.event.terms.rated and verdict is not None and verdict.played
            )
            await lifecycle.rule(clocks, tx, replace(game, terms=terms), outcome, why, bulk=verdict is None)

    def _overruled(self) -> Iterator[tuple[Pairing, Verdict | None]]:
        """The games whose results this update has set, each with that result, or None if it is dropped."""
        verdicts = {pairing.game: pairing.verdict for pairing in self.event.pairings}
        going = {*self.spared, *(pairing.game for pairing in self.event.in_play)}
        for pairing in self._as_played.in_play:
            if pairing.game not in going:
                yield pairing, verdicts.get(pairing.game)
        for pairing in self._as_played.pairings:
            if pairing.game and pairing.verdict and verdicts.get(pairing.game) not in (None, pairing.verdict):
                yield pairing, verdicts[pairing.game]


@dataclass(frozen=True, slots=True)
class CommandUpdate:
    """An `EventUpdate` that one person makes by a command, together with its transaction."""

    tx: Transaction
    clocks: Clocks
    by: int
    pending: EventUpdate
    reason: str = ""
    """It goes with every entry in the log, and every announcement."""

    @property
    def event(self) -> Tournament:
        return self.pending.event

    @property
    def because(self) -> str:
        return because(self.reason)

    def apply(
        self,
        action: str,
        event: Tournament,
        people: Iterable[int] = (),
        game: str | None = None,
        detail: str = "",
    ) -> None:
        """Take `event` as the new state, and log the action that led to it."""
        self.pending.event = event
        self.pending.log(LogEntry(self.tx.now, action, self.by, tuple(people), game, detail, self.reason))

    async def roster(self) -> EventWithPlayers:
        return await self.pending.roster()

    async def announce(self, *text: Text, to: Iterable[int] = ()) -> None:
        """Post wherever the event is held, and notify the people `to`."""
        roster = await self.roster()
        await roster.post(self.tx, roster.notice(text, self.because, to=to))

    async def end_games(self, *why: Text, ending: Ending = Ending.ADJUDICATION) -> None:
        await self.pending.end_games(self.clocks, self.tx, (why, self.because), ending)


@asynccontextmanager
async def updating(
    store: Store, clocks: Clocks, tournament: int, by: int, reason: str | None = None
) -> AsyncIterator[CommandUpdate]:
    """Change an event in one transaction. It is read inside that, so two commands at once never conflict."""
    async with store.transaction() as tx:
        update = await EventUpdate.begin(tx.tables, tournament)
        yield CommandUpdate(tx, clocks, by, update, one_line(reason or ""))
        await update.finish(tx)
