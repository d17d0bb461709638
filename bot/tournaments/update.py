"""The one way in which an event is changed: brought up to date, logged, saved, and its games kept in step."""

from __future__ import annotations

from collections.abc import AsyncIterator, Collection, Iterable, Iterator
from contextlib import asynccontextmanager
from dataclasses import replace

from bot.chat.command_spec import Call
from bot.chat.messages import Bold, Text
from bot.dispatch.context import Context
from bot.games import lifecycle
from bot.games.clocks import SCHEDULE_TIMER
from bot.games.text import result_words
from bot.runtime.app import App
from bot.runtime.transaction import AT_ONCE, Transaction
from bot.tournaments.event_with_players import EventWithPlayers
from club.game import Game
from club.tournament import progress, results
from club.tournament.values import GAME_ENDED, EventStage, LogEntry, Pairing, Tournament, Verdict
from rules import Ending, Outcome, Result
from storage.database import Tables
from storage.tournaments import StoredEvent


async def games_named(tables: Tables, ids: Iterable[str | None]) -> list[Game]:
    return [game for each in ids if each and (game := await tables.games.get(each))]


async def ratings_of(tables: Tables, stored: StoredEvent, people: Iterable[int]) -> dict[int, int]:
    key = stored.community, stored.event.terms.variant_id
    return {person: round((await tables.ratings.get(*key, person)).rating.value) for person in people}


class Amendment:
    """An event on its way to its next stored version."""

    def __init__(self, tables: Tables, stored: StoredEvent, ended: Iterable[Game]) -> None:
        self._tables = tables
        self.stored = stored
        self._deeds: list[LogEntry] = []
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
    async def begin(tables: Tables, tournament: int) -> Amendment:
        """It starts out with the results of the games that have ended since the last version."""
        stored = await tables.tournaments.get(tournament)
        ended = await tables.tournaments.ended_games(p.game for p in stored.event.in_play if p.game)
        return Amendment(tables, stored, await games_named(tables, ended))

    def log(self, *deeds: LogEntry) -> None:
        self._deeds += deeds

    async def hall(self) -> EventWithPlayers:
        return await EventWithPlayers.of(self._tables, self.stored, self.event)

    async def save(self, change: Transaction, platform: str) -> None:
        await change.tables.tournaments.save(self.stored, self.event)
        await change.tables.tournaments.note(self.stored.id, self._deeds)
        if (wake := progress.next_wake(self.event)) is None:
            await change.tables.timers.clear(SCHEDULE_TIMER, str(self.stored.id))
        else:
            await change.set_timer(SCHEDULE_TIMER, str(self.stored.id), platform, wake)

    async def hand_over(self, change: Transaction, platform: str) -> None:
        """Save, and have the director see what follows."""
        for pairing, verdict in self._overruled():
            if pairing.in_play:
                how = verdict.label if verdict else "Stopped"
                self.log(LogEntry(change.now, GAME_ENDED, None, pairing.players, pairing.game, how))
        await self.save(change, platform)
        if self.event.stage is EventStage.RUNNING:
            await change.set_timer(lifecycle.TOURNAMENT_NEWS, str(self.stored.id), platform, AT_ONCE)

    async def align_games(self, app: App, change: Transaction, why: Text, ending: Ending) -> None:
        """End or correct the games that this amendment has decided, and stop those that it has dropped."""
        for pairing, verdict in self._overruled():
            (game,) = await games_named(change.tables, [pairing.game])
            outcome = Outcome(verdict.result, ending) if verdict else Outcome(Result.NONE, Ending.ABORTED)
            terms = replace(
                game.terms, rated=self.event.terms.rated and verdict is not None and verdict.played
            )
            await lifecycle.rule(app, change, replace(game, terms=terms), outcome, why, bulk=verdict is None)

    def _overruled(self) -> Iterator[tuple[Pairing, Verdict | None]]:
        """Each game whose result does not come from its board, and that result; None if it is dropped."""
        verdicts = {pairing.game: pairing.verdict for pairing in self.event.pairings}
        going = {*self.spared, *(pairing.game for pairing in self.event.in_play)}
        for pairing in self._as_played.in_play:
            if pairing.game not in going:
                yield pairing, verdicts.get(pairing.game)
        for pairing in self._as_played.pairings:
            if pairing.game and pairing.verdict and verdicts.get(pairing.game) not in (None, pairing.verdict):
                yield pairing, verdicts[pairing.game]


class Act:
    """What one command does to an event, inside its transaction."""

    def __init__(self, ctx: Context, change: Transaction, amendment: Amendment) -> None:
        self._ctx = ctx
        self._amendment = amendment
        self.change = change
        self.now = change.now

    @property
    def event(self) -> Tournament:
        return self._amendment.event

    def do(
        self,
        action: str,
        event: Tournament,
        people: Iterable[int] = (),
        game: str | None = None,
        detail: str = "",
    ) -> None:
        """Take the event's new state, and log what led to it."""
        self._amendment.event = event
        self._amendment.log(LogEntry(self.now, action, self._ctx.person.id, tuple(people), game, detail))

    def spare(self, games: Collection[str]) -> None:
        self._amendment.spared = games

    async def hall(self) -> EventWithPlayers:
        return await self._amendment.hall()

    async def announce(self, *text: Text, to: Iterable[int] = (), offers: Iterable[str] = ()) -> None:
        """Tell the channel in which the event is held."""
        hall = await self.hall()
        await hall.post(self.change, hall.notice(text, to=to, offers=offers))

    async def end_games(self, *why: Text, ending: Ending = Ending.ADJUDICATION) -> None:
        await self._amendment.align_games(self._ctx.app, self.change, why, ending)


@asynccontextmanager
async def amending(ctx: Context, stored: StoredEvent) -> AsyncIterator[Act]:
    """The event is read again inside the transaction, so that commands sent at once never conflict."""
    async with ctx.change() as change:
        amendment = await Amendment.begin(change.tables, stored.id)
        yield Act(ctx, change, amendment)
        await amendment.hand_over(change, ctx.community.platform)


async def ask_first(ctx: Context, stored: StoredEvent, verb: str, question: Text, **values: str) -> None:
    """The yes goes by the event's number, since its name may mean another by then."""
    name = stored.event.name
    choices = await ctx.ask(f"{verb} {name}", Call(ctx.call.name, {"name": f"#{stored.id}", **values}))
    ctx.say(Bold(name), " · ", question, choices=choices)
