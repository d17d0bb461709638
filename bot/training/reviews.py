"""The job that reviews a game, one position at a time, and tells those who are waiting for it."""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat.messages import File
from bot.delivery.announcement import Announcement
from bot.delivery.pictures import style_for
from bot.games.game_with_players import with_players
from bot.games.opinions import Care, best_lines
from bot.runtime.transaction import AT_ONCE, Store, Transaction
from bot.runtime.workers import CostlyWork
from bot.tasks import off_loop
from bot.training import review_pages
from bot.training.review_pages import ReviewView
from club.people import Person
from club.training.review import Review, finish_review
from engine.pool import Pool, Priority
from rules import Color, excerpt
from storage.database import Tables

REVIEW_TIMER = REVIEW_DRAWING = "review"
SAVED_EVERY = 10
"""In positions. A restart repeats no more than these."""


async def request(tx: Transaction, person: Person, review_id: str) -> None:
    """Have a stored review finished, and the person told."""
    await tx.tables.reviews.request(person.account_id, review_id)
    await tx.set_timer(REVIEW_TIMER, review_id, person.platform, AT_ONCE)


async def work(store: Store, engine: Pool, costly: CostlyWork, review_id: str) -> None:
    review = await store.read.reviews.get(review_id)
    while review and not review.judged:
        if len(review.opinions) == review.searched:
            review = await costly.run(finish_review, review)
        for number in range(len(review.opinions), review.searched)[:SAVED_EVERY]:
            position = await off_loop(review.position, number)
            found = await best_lines(engine, position, Care.REVIEW, Priority.BACKGROUND, 1)
            review = replace(review, opinions=(*review.opinions, *found))
        async with store.transaction() as tx:
            if not await tx.tables.reviews.save(review_id, review):
                return
    if review:
        async with store.transaction() as tx:
            for person in await tx.tables.reviews.take_requests(review_id):
                await _tell(tx, await tx.tables.people.get(person), review_id, review)


async def view_of(tables: Tables, viewer: Person, review_id: str, review: Review) -> ReviewView:
    """A review as one person sees it. The players of a game that was played here have today's names."""
    game = await tables.games.get(review_id)
    side = game.color_of(viewer.id) if game and not game.solo else None
    white, black = (excerpt(review.tags.get(color.label, "?")) for color in Color)
    names = (await with_players(tables, game)).names if game else (white, black)
    return ReviewView(review_id, review, names, side, style_for(viewer.preferences, flip=side is Color.BLACK))


async def draw(tables: Tables, costly: CostlyWork, subject: str) -> Sequence[File]:
    review_id, person = subject.split()
    if (review := await tables.reviews.get(review_id)) is None:
        return ()
    view = await view_of(tables, await tables.people.get(int(person)), review_id, review)
    return await costly.run(review_pages.summary_pictures, view)


async def _tell(tx: Transaction, person: Person, review_id: str, review: Review) -> None:
    message = review_pages.summary(await view_of(tx.tables, person, review_id, review))
    announcement = Announcement(message, drawing=(REVIEW_DRAWING, f"{review_id} {person.id}"))
    await tx.announce(
        announcement, platform=person.platform, stream=f"review {review_id}", person=person.account_id
    )
