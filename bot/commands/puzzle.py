"""`puzzle`: the next puzzle, or a chosen one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from bot.chat.interfaces import Suggestion
from bot.chat.messages import Choice, Privacy, Typed, joined, lines
from bot.commands.common.options import variant_option
from bot.commands.common.select_game import code_in
from bot.commands.common.show_exercise import begin, show_question
from bot.dispatch import Arguments, Context, Registry, Replies, TextOption
from bot.tasks import off_loop
from bot.training import exercises
from club.training.learner import Exercise, ExerciseKind, Learner
from club.training.puzzles import Puzzle, find_puzzle, next_puzzle, shipped, themes_of
from rules import VARIANTS, Refusal, Variant, excerpt, find_variant
from rules.text import listing

registry = Registry("Learning")
DAILY = "daily"


async def _complete_theme(ctx: Context, args: PuzzleArgs, typed: str) -> Sequence[Suggestion]:
    games = [find_variant(args.variant)] if args.variant else VARIANTS
    themes = themes_of([puzzle for game in games for puzzle in await off_loop(shipped, game)])
    return [Suggestion(each, each) for each in themes if typed.lower() in each]


class PuzzleArgs(Arguments):
    variant = variant_option("The game, or daily for this community's puzzle of the day")
    theme = TextOption("Such as fork, mate-in-2 or endgame", spaces=True, complete=_complete_theme)
    id = TextOption("A puzzle's id")


@registry.command(
    "puzzle",
    "Get a puzzle that suits your puzzle rating",
    privacy=Privacy.SECRET,
    example="puzzle super theme=fork",
    more="No puzzle comes twice. Your first answer changes your rating and your streak, "
    "unless you took a hint.",
    anywhere=True,
)
async def puzzle(ctx: Context, args: PuzzleArgs, reply: Replies) -> None:
    learner = await ctx.read.learners.get(ctx.person.id)
    if args.id:
        exercise = await off_loop(exercises.of_puzzle, await _with_id(args.id))
    elif (args.variant or "").lower() == DAILY:
        exercise = await _todays(ctx)
    elif args.variant or learner.exercise:
        variant = find_variant(
            args.variant or (learner.exercise.puzzle.variant_id if learner.exercise else "")
        )
        exercise = await _next(ctx, learner, variant, "-".join((args.theme or "").lower().split()))
    else:
        games = [each for each in VARIANTS if await off_loop(shipped, each)]
        theme = f" theme={excerpt(args.theme)}" if args.theme else ""
        text = lines("Puzzles of which game?", joined(" · ", (Typed(f"puzzle {each.id}") for each in games)))
        choices = tuple(Choice(each.name, f"puzzle {each.id}{theme}", typed="") for each in games)
        return reply.say(text, choices=choices, privacy=Privacy.QUIET)
    await show_question(ctx, reply, await begin(ctx, learner, exercise))


async def _with_id(text: str) -> Puzzle:
    if (found := await off_loop(find_puzzle, code_in(text))) is None:
        raise Refusal(f"There is no puzzle “{excerpt(text)}”. Check the id, or leave it out.", "puzzle")
    return found


async def _todays(ctx: Context) -> Exercise:
    daily = await ctx.read.dailies.get(ctx.community.id)
    if not (daily and daily.puzzle):
        raise Refusal("No daily puzzle has been posted here. Ask where it was, or take another.", "puzzle")
    return replace(await off_loop(exercises.of_puzzle, daily.puzzle), daily_in=ctx.community.id)


async def _next(ctx: Context, learner: Learner, variant: Variant, theme: str) -> Exercise:
    """One that is still open comes again."""
    every = await off_loop(shipped, variant)
    if not every:
        raise Refusal(f"I have no puzzles of {variant.name}. Choose another game.", "puzzle super")
    if theme and theme not in themes_of(every):
        raise Refusal(
            f"There is no theme “{excerpt(theme)}” in that game. Choose {listing(themes_of(every), 'or')}."
        )
    fitting, current = [each for each in every if not theme or theme in each.themes], learner.exercise
    if (
        current
        and current.kind is ExerciseKind.PUZZLE
        and current.ended_at is None
        and current.puzzle in fitting
    ):
        return current
    seen = await ctx.read.learners.seen(ctx.person.id)
    if (found := next_puzzle(fitting, seen, learner.rating.value, ctx.store.rng)) is None:
        raise Refusal(
            f"You have seen all {len(fitting)} of those. Choose another game or theme, or repeat one.",
            f"puzzle id={ctx.store.rng.choice(fitting).id}",
        )
    return await off_loop(exercises.of_puzzle, found, theme)
