"""Moves an event forward whenever one of its games ends or one of its dates arrives."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.chat.messages import lines
from bot.games import lifecycle
from bot.games.clocks import Clocks
from bot.runtime.transaction import Store, Transaction
from bot.runtime.workers import CostlyWork
from bot.tasks import off_loop
from bot.tournaments import text as event_text
from bot.tournaments.announcements import EventNews
from bot.tournaments.update import EventUpdate, ratings_of
from club.tournament import dates, progress
from club.tournament.values import EventStage, Format, LogEntry, Pairing, Tournament


async def advance(store: Store, clocks: Clocks, costly: CostlyWork, subject: str) -> None:
    """Pair, start games and announce. It is safe to run at any time and any number of times.

    All the slow work comes before the transaction, which raises Conflict if the event has changed meanwhile.
    """
    update = await EventUpdate.begin(store.read, int(subject))
    stored, before, now = update.stored, update.event, store.now()
    event, ratings = before, {}
    if before.stage is EventStage.ENTRIES:
        ratings = await ratings_of(store.read, stored, before.people)
        outages = await clocks.uptime.outages(update.platform, stored.community, before.created)
        event = dates.postponed(before, [each for each in outages if each.end <= now])
    if event.format is Format.SWISS and not event.over and (event.round_length or not event.in_play):
        async with costly.locks.of(f"tournament {subject}"):
            step = await costly.run(progress.advance, event, now, ratings)
    else:
        step = await off_loop(progress.advance, event, now, ratings)
    ids = await _game_ids(store, step.due)
    update.event = progress.with_games(step.event, ids)
    begun = {
        replace(pairing, game=code): await lifecycle.prepare(
            store, event.terms_of(pairing), pairing.players, stored.community, code, stored.id
        )
        for pairing, code in ids.items()
    }
    roster = await update.roster()
    news = await off_loop(EventNews, before, roster, list(begun), now)
    update.log(*news.log_entries)
    final = await off_loop(progress.final_of, update.event, now)
    async with store.transaction() as tx:
        begun_final = await _add_final(tx, update, final) if final else None
        await update.save(tx)
        for notice in news.headlines:
            await roster.post(tx, notice)
        for pairing, game in begun.items():
            part = f" · {event_text.occasion(roster.event, pairing)}."
            occasion = roster.title, part, event_text.stakes(roster, pairing)
            await lifecycle.start(clocks, tx, game, stored.place, roster.stored.seats, occasion=occasion)
        if begun_final:
            finalists = await begun_final.roster()
            news_of_it = (
                "The section winners meet in the final: ",
                finalists.listed(finalists.event.people),
                ".",
            )
            await roster.post(tx, finalists.notice(lines(news_of_it, event_text.conditions(finalists.event))))


async def _add_final(tx: Transaction, update: EventUpdate, final: Tournament) -> EventUpdate:
    """Store a championship's final as an event of its own, and start it."""
    stored = update.stored
    final = progress.start(final, await ratings_of(tx.tables, stored, final.people), tx.now)
    begun = EventUpdate(
        tx.tables, await tx.tables.tournaments.add(stored.community, stored.place, final), update.platform
    )
    begun.log(LogEntry(tx.now, "started", people=final.people, detail=f"The final of #{stored.id}"))
    await begun.finish(tx)
    update.event = replace(update.event, final=begun.stored.id)
    update.log(LogEntry(tx.now, "final started", people=final.people, detail=f"#{begun.stored.id}"))
    return begun


async def _game_ids(store: Store, due: Sequence[Pairing]) -> dict[Pairing, str]:
    ids: list[str] = []
    while len(ids) < len(due):
        if (code := await lifecycle.free_code(store.read, store.rng)) not in ids:
            ids.append(code)
    return dict(zip(due, ids, strict=True))
