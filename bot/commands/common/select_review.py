"""Finds the review that a request means, and begins it if there is none yet."""

from collections.abc import Sequence

from bot.chat.limits import REVIEWS
from bot.commands.common.engine_access import require_nobody_helped
from bot.commands.common.render_options import first_game
from bot.commands.common.select_game import FINISHED, Need, code_in, pointed_at, select_game
from bot.dispatch import Context
from bot.games import fair_play, lifecycle
from bot.games.export import replayed
from bot.games.game_with_players import GameWithPlayers
from bot.tasks import off_loop
from bot.training import reviews
from club.game import Game, Ply, Status
from club.training.review import Review, begin_review
from rules import Refusal, find_variant

MOST_RECORDS = 20
"""Of one person's reviews of records, only the latest are kept."""
_OVER = Need((Status.OVER,), watching=True)


async def finished_game(ctx: Context, word: str | None) -> GameWithPlayers:
    """One that is named or pointed at may be anyone's here. Otherwise it is the sender's last."""
    anyones = not (word and ctx.user_named(word)) and await pointed_at(ctx, word, _OVER)
    return await select_game(ctx, word, _OVER if anyones else FINISHED)


async def stored_record(ctx: Context, word: str | None) -> tuple[str, Review] | None:
    """The sender's review of a record, if that is its id."""
    review = await ctx.read.reviews.get(code_in(word), ctx.person.id) if word else None
    return (code_in(word), review) if word and review else None


async def of_game(ctx: Context, game: Game) -> Review:
    if stored := await ctx.read.reviews.get(game.id):
        return stored
    async with ctx.costly_in_order() as costly:
        review = await costly.run(_game_review, game, await ctx.read.games.log(game.id))
    await _add(ctx, game.id, review, None)
    return review


async def of_record(ctx: Context, text: str, variant: str | None, fen: str | None) -> tuple[str, Review]:
    async with ctx.costly_in_order() as costly:
        review = await costly.run(_record_review, text, variant, fen)
    await require_nobody_helped(ctx, await off_loop(review.position, len(review.moves)))
    review_id = await lifecycle.free_code(ctx.read, ctx.store.rng)
    await _add(ctx, review_id, review, ctx.person.id)
    return review_id, review


async def require_fair(ctx: Context, review: Review) -> None:
    """Refuse a review that passes through a position of one of the sender's games against people."""
    async with ctx.costly_in_order() as costly:
        await fair_play.require_no_live_game_among(ctx.read, costly, ctx.person.id, review)


async def wait_for(ctx: Context, review_id: str) -> None:
    """Have the sender told when a review that someone else began is finished."""
    if await ctx.read.reviews.awaited_by(ctx.person.account_id) is None:
        async with ctx.transaction() as tx:
            await reviews.request(tx, ctx.person, review_id)


async def _add(ctx: Context, review_id: str, review: Review, owner: int | None) -> None:
    if awaited := await ctx.read.reviews.awaited_by(ctx.person.account_id):
        raise Refusal("I am still at your last review. Wait for that one first.", f"review game={awaited}")
    await require_fair(ctx, review)
    ctx.spend(REVIEWS)
    async with ctx.transaction() as tx:
        await tx.tables.reviews.add(review_id, review, owner, MOST_RECORDS)
        await reviews.request(tx, ctx.person, review_id)


def _game_review(game: Game, log: Sequence[Ply]) -> Review:
    return begin_review(*replayed(game, log), game.result, game.outcome.ending if game.outcome else None, {})


def _record_review(text: str, variant: str | None, fen: str | None) -> Review:
    record = first_game(text, find_variant(variant) if variant else None, fen)
    return begin_review(record.start, record.moves, record.result, record.ending, record.tags)
