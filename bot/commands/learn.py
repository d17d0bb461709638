"""`learn`: each game's course."""

from bot.chat.messages import Bold, Choice, Privacy, Text, Typed, lines
from bot.commands.common.options import split_variant, variant_option
from bot.commands.common.show_exercise import begin, show_question
from bot.dispatch import Arguments, Context, Registry, Replies, TextOption
from bot.tasks import off_loop
from bot.training import exercises
from club.training.learner import Learner
from club.training.lessons import Lesson, course
from rules import VARIANTS, Refusal, Variant, excerpt, find_variant

registry = Registry("Learning")


class LearnArgs(Arguments):
    variant = variant_option("The game; leave it out to go on, or to see them all", spaces=False)
    lesson = TextOption("A lesson's number; leave it out for your next", positional=True, spaces=True)


@registry.command(
    "learn",
    "Learn a game in about ten minutes, by making its moves",
    privacy=Privacy.SECRET,
    example="learn super",
    more="Your progress is kept.",
    anywhere=True,
)
async def learn(ctx: Context, args: LearnArgs, reply: Replies) -> None:
    learner = await ctx.read.learners.get(ctx.person.id)
    text = " ".join(filter(None, (args.variant, args.lesson)))
    variant, number = split_variant(text)
    last = learner.exercise.lesson if learner.exercise else None
    if variant is None and last and (text.isdecimal() or (not text and _left(learner, last.variant))):
        variant = last.variant
    if variant is None and not text:
        return _offer_courses(reply, learner)
    variant = variant or find_variant(args.variant or text)
    if not course(variant):
        raise Refusal(
            f"There is no course for {variant.name}, but there are its rules.", f"rules {variant.id}", "learn"
        )
    lesson = _numbered(variant, number) if number else _next(learner, variant, last)
    if lesson is None:
        done = (
            Bold(variant.name),
            ": you have done every lesson. To repeat one: ",
            Typed(f"learn {variant.id} 1"),
        )
        return reply.say(done, choices=exercises.after_course(variant), replaces=True)
    await show_question(ctx, reply, await begin(ctx, learner, await off_loop(exercises.of_lesson, lesson)))


def _left(learner: Learner, variant: Variant) -> list[Lesson]:
    return [each for each in course(variant) if each.id not in learner.lessons]


def _next(learner: Learner, variant: Variant, last: Lesson | None) -> Lesson | None:
    """The first that is not done, from the last one shown onwards."""
    lessons, left = course(variant), _left(learner, variant)
    onwards = lessons[lessons.index(last) :] if last and last in lessons else ()
    return next((each for each in (*onwards, *lessons) if each in left), None)


def _numbered(variant: Variant, text: str) -> Lesson:
    for number, lesson in enumerate(course(variant), 1):
        if text.lower().removeprefix("lesson").strip() in (str(number), lesson.name):
            return lesson
    raise Refusal(
        f"There is no lesson “{excerpt(text)}”. Give a number from 1 to {len(course(variant))}.",
        f"learn {variant.id}",
    )


def _offer_courses(reply: Replies, learner: Learner) -> None:
    def row(variant: Variant) -> Text:
        done = len(course(variant)) - len(_left(learner, variant))
        progress = f" ({done} of {len(course(variant))} done)" if done else ""
        return Typed(f"learn {variant.id}"), " ", Bold(variant.name), f"{progress}: {variant.summary}"

    games = [each for each in VARIANTS if course(each)]
    choices = tuple(Choice(each.name, f"learn {each.id}", typed="") for each in games)
    reply.say(
        lines("Which game? Each course takes about ten minutes.", *map(row, games)),
        choices=choices,
        privacy=Privacy.QUIET,
    )
