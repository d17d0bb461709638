"""Running an event: whenever a game ends or an appointment falls due, do all that follows."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.dispatch.registry import Registry
from bot.games import lifecycle
from bot.games.clocks import SCHEDULE_TIMER
from bot.runtime.app import App
from bot.runtime.transaction import Transaction
from bot.tournaments import text as event_text
from bot.tournaments.announcements import EventNews
from bot.tournaments.event_with_players import EventWithPlayers
from bot.tournaments.update import Amendment, ratings_of
from club.tournament import dates, progress
from club.tournament.values import EventStage, Format, Pairing, Tournament

features = Registry()


@features.timer(lifecycle.TOURNAMENT_NEWS, SCHEDULE_TIMER)
async def direct(app: App, subject: str) -> None:
    """Pairing comes before the transaction, which conflicts if a command has changed the event meanwhile."""
    amendment = await Amendment.begin(app.db.read, int(subject))
    before, now = amendment.event, app.now()
    unseeded = before.people if before.stage is EventStage.ENTRIES else ()
    ratings = await ratings_of(app.db.read, amendment.stored, unseeded)
    event = await _postponed(app, amendment)
    if event.format is Format.SWISS and not (event.in_play or event.over):
        async with app.costly.turns.of(f"tournament {subject}"):
            step = await app.costly.run(progress.advance, event, now, ratings)
    else:
        step = await app.off_loop(progress.advance, event, now, ratings)
    async with app.change() as change:
        ids = await _game_ids(app, change, step.due)
        amendment.event = progress.with_games(step.event, ids)
        begun = [replace(pairing, game=game) for pairing, game in ids.items()]
        hall = await amendment.hall()
        news = await app.off_loop(EventNews, before, hall, begun, now)
        amendment.log(*news.deeds)
        await amendment.save(change, hall.platform)
        for notice in news.headlines:
            await hall.post(change, notice)
        for pairing in begun:
            await _start_game(app, change, hall, pairing)
        if news.tables:
            await hall.post(change, news.tables, bulk=True)


async def _postponed(app: App, amendment: Amendment) -> Tournament:
    event = amendment.event
    if event.stage is not EventStage.ENTRIES:
        return event
    community = await app.db.read.communities.get(amendment.stored.community)
    outages = await app.uptime.outages(community.platform, community.id, event.created)
    return dates.postponed(event, [each for each in outages if each.end <= app.now()])


async def _game_ids(app: App, change: Transaction, due: Sequence[Pairing]) -> dict[Pairing, str]:
    """The ids are needed first, for the message that goes ahead of the boards."""
    ids: list[str] = []
    while len(ids) < len(due):
        if (code := await lifecycle.free_code(app, change)) not in ids:
            ids.append(code)
    return dict(zip(due, ids, strict=True))


async def _start_game(app: App, change: Transaction, hall: EventWithPlayers, pairing: Pairing) -> None:
    await lifecycle.start(
        app,
        change,
        hall.event.terms,
        pairing.players,
        place=hall.stored.place,
        community=hall.stored.community,
        code=pairing.game,
        tournament=hall.stored.id,
        occasion=(
            hall.title,
            f" · {event_text.occasion(hall.event, pairing)}.",
            event_text.stakes(hall, pairing),
        ),
    )
