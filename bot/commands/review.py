"""`review`: what went wrong in a game, and ways to learn from it."""

import re
from dataclasses import replace

from bot.chat.limits import FILES, PICTURES
from bot.chat.messages import Choice, File, Privacy
from bot.commands.common import select_review
from bot.commands.common.options import GAME, complete_variant
from bot.commands.common.propose import play_on
from bot.commands.common.render_options import MAX_RECORD
from bot.commands.common.show_exercise import begin, show_question
from bot.dispatch import Arguments, Context, NumberOption, Registry, Replies, TextOption
from bot.games import fair_play
from bot.games.export import pgn_of
from bot.games.game_with_players import with_players
from bot.tasks import off_loop
from bot.training import exercises, review_pages, reviews
from bot.training.review_pages import ReviewView
from club.training.annotation import accuracy_tags, annotated_pgn, annotations
from club.training.learner import ExerciseKind, Learner
from club.training.review import MOST_PLIES, Review
from rules import Color, Refusal

registry = Registry("Learning")
_WORDS = ("next", "back", "mistake", "play", "retry", "pgn")
_MOVE = re.compile(r"([0-9]{1,5})\.?([wb]?)")
PLAY_ON_LEVEL = 3


class ReviewArgs(Arguments):
    show = TextOption(
        "A move such as 12w or 12b; or next, back, mistake, play, retry or pgn", positional=True, limit=40
    )
    game = GAME
    moves = TextOption("The moves of any game, or a whole PGN", spaces=True, limit=MAX_RECORD, record=True)
    variant = TextOption(
        "With moves: the game, if the record does not say", spaces=True, complete=complete_variant
    )
    fen = TextOption("With moves: the position that they start from", spaces=True, limit=1000)
    ply = NumberOption("The move that a button belongs to", hidden=True, bounds=(0, MOST_PLIES + 1))


@registry.command(
    "review",
    "See where a finished game was won and lost, and why",
    privacy=Privacy.SECRET,
    example="review 12w",
    more="With no game it takes your last. Then “review next” and “review back” step through it, “review "
    "mistake” goes to the next mistake, “review play” plays on against the computer, “review retry” sets "
    "your mistakes as puzzles, and “review pgn” gives the annotated game.",
)
async def review(ctx: Context, args: ReviewArgs, reply: Replies) -> None:
    learner, show, word = await ctx.read.learners.get(ctx.person.id), (args.show or "").lower(), args.game
    if show and not (show in _WORDS or _MOVE.fullmatch(show)):
        show, word = "", word or args.show  # A game's id was typed without `game=`.
    review_id, found = await _asked_for(ctx, args, word or (learner.review if show else None))
    view = await reviews.view_of(ctx.read, ctx.person, review_id, found)
    at = learner.review_ply if learner.review == review_id else 0
    ply = _ply(found, show, at) if args.ply is None else min(args.ply, len(found.moves) + (show == "retry"))
    if not found.judged:
        await _note_place(ctx, learner, view, 0)
        await _under_way(ctx, reply, view)
    elif show == "retry":
        await _retry(ctx, reply, learner, view, args.ply)
    elif show == "play":
        position = await off_loop(found.position, review_pages.shown_position(found, ply))
        game = await ctx.read.games.get(review_id)
        await play_on(
            ctx, reply, position, view.side or position.turn, (game and game.terms.level) or PLAY_ON_LEVEL
        )
    elif show == "pgn":
        await _send_pgn(ctx, reply, view)
    elif show or args.ply is not None:
        await _note_place(ctx, learner, view, ply)
        await _show_page(ctx, reply, view, ply)
    else:
        await _note_place(ctx, learner, view, 0)
        await _show_summary(ctx, reply, view)


async def _asked_for(ctx: Context, args: ReviewArgs, word: str | None) -> tuple[str, Review]:
    if args.moves:
        if args.game:
            raise Refusal("Give game= or moves=, not both.")
        return await select_review.of_record(ctx, args.moves, args.variant, args.fen)
    if stray := next((name for name in ("variant", "fen") if name in args.given), None):
        raise Refusal(
            f"{stray}= goes with moves=. Add the moves, or leave it out for a game played here.",
            "help review",
        )
    if record := await select_review.stored_record(ctx, word):
        return record
    game = (await select_review.finished_game(ctx, word)).game
    return game.id, await select_review.of_game(ctx, game)


def _ply(review: Review, show: str, at: int) -> int:
    """The page that a word or a move's number asks for, from the page `at`."""
    if (move := _MOVE.fullmatch(show)) and review.judged:
        wanted = int(move[1]), Color.BLACK if move[2] == "b" else Color.WHITE
        plies = {(each.number, each.color): ply for ply, each in enumerate(review.judged, 1)}
        if wanted[0] and wanted not in plies:
            first, last = review.judged[0].number, review.judged[-1].number
            raise Refusal(
                f"That game has no such move. Its moves run from {first} to {last}.", f"review {last}"
            )
        return plies.get(wanted, 0)
    if show == "mistake":
        return next((ply for ply in review.mistakes() if ply > at), len(review.moves))
    return min(max(at + (show == "next") - (show == "back"), 0), len(review.moves))


async def _note_place(ctx: Context, learner: Learner, view: ReviewView, ply: int) -> None:
    if (learner.review, learner.review_ply) != (view.id, ply):
        async with ctx.transaction() as tx:
            await tx.tables.learners.save(ctx.person.id, replace(learner, review=view.id, review_ply=ply))


async def _under_way(ctx: Context, reply: Replies, view: ReviewView) -> None:
    await select_review.wait_for(ctx, view.id)
    done = f"{len(view.review.opinions)} of {view.review.searched} positions are done"
    reply.say(
        view.heading,
        f" · It is under way: {done}. I will send it to you by direct message, usually within a minute.",
        choices=(Choice("Show it here", f"review game={view.id}", typed=""),),
        replaces=True,
    )


async def _show_summary(ctx: Context, reply: Replies, view: ReviewView) -> None:
    ctx.spend(PICTURES)
    async with ctx.costly() as costly:
        await select_review.require_fair(ctx, view.review)
        files = await costly.run(review_pages.summary_pictures, view)
    summary = review_pages.summary(view)
    reply.say(summary.text, files=files, choices=summary.choices, replaces=True)


async def _show_page(ctx: Context, reply: Replies, view: ReviewView, ply: int) -> None:
    ctx.spend(PICTURES)
    await fair_play.require_no_live_game(
        ctx.read, ctx.person.id, ctx.community.id, await off_loop(view.review.position, ply)
    )
    async with ctx.app.picture_locks.of(ctx.person.id):
        text, picture, choices = await off_loop(review_pages.page, view, ply)
    reply.say(text, picture=picture, choices=choices, replaces=True, page_of=view.id)


async def _send_pgn(ctx: Context, reply: Replies, view: ReviewView) -> None:
    ctx.spend(FILES)
    async with ctx.costly() as costly:
        await select_review.require_fair(ctx, view.review)
        if game := await ctx.read.games.get(view.id):
            seated, log = await with_players(ctx.read, game), await ctx.read.games.log(game.id)
            text = await costly.run(pgn_of, seated, log, accuracy_tags(view.review), annotations(view.review))
        else:
            text = await costly.run(annotated_pgn, view.review)
    file = File(f"{view.id}-review.pgn", text.encode(), "application/x-chess-pgn")
    reply.say(view.heading, " · The game with its notes.", files=(file,))


async def _retry(ctx: Context, reply: Replies, learner: Learner, view: ReviewView, first: int | None) -> None:
    """Set the next of the viewer's mistakes, from the ply `first` on, or after the one last set."""
    last, mistakes = learner.exercise, view.review.mistakes(view.side)
    if (
        first is None
        and last
        and last.kind is ExerciseKind.RETRY
        and last.puzzle.id.startswith(f"{view.id}-")
    ):
        first = int(last.puzzle.id.rpartition("-")[2]) + (last.ended_at is not None)
    if (ply := next((each for each in mistakes if each >= (first or 0)), None)) is None:
        again = (view.button("From the first again", "retry ply=0", f"review retry game={view.id} ply=0"),)
        done = "That was the last mistake." if mistakes else "I found no mistake to retry."
        return reply.say(view.heading, f" · {done}", choices=again if mistakes else (), replaces=True)
    position = await off_loop(view.review.position, ply - 1)
    await fair_play.require_no_live_game(ctx.read, ctx.person.id, ctx.community.id, position)
    here = replace(learner, review=view.id, review_ply=ply)
    await show_question(ctx, reply, await begin(ctx, here, exercises.of_mistake(view.id, view.review, ply)))
