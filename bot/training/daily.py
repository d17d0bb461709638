"""Posts a community's daily puzzle."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from bot.chat.messages import Bold, Choice, File, Message, Text, lines
from bot.delivery.announcement import Announcement
from bot.delivery.pictures import drawn
from bot.runtime.transaction import AT_ONCE, Store, Transaction
from bot.tasks import off_loop
from bot.training import exercises
from club.people import Community
from club.training.daily import Daily, next_day
from club.training.learner import Exercise
from club.training.puzzles import Puzzle
from render import Style
from storage.session import Conflict, to_json

DAILY_TIMER = DAILY_DRAWING = "daily"


async def choose(tx: Transaction, community: Community, place: int, variant_id: str | None) -> None:
    """Begin, change or end a community's daily puzzle. The first comes at once, and no two in one day."""
    daily = await tx.tables.dailies.get(community.id) or Daily(place, variant_id, tx.now)
    daily = replace(daily, place=place, variant_id=variant_id, due=max(daily.due, tx.now))
    await tx.tables.dailies.put(community.id, daily)
    await tx.set_timer(
        DAILY_TIMER, str(community.id), community.platform, daily.due if daily.due > tx.now else AT_ONCE
    )


async def post(store: Store, subject: str) -> None:
    community = await store.read.communities.get(int(subject))
    daily = await store.read.dailies.get(community.id)
    if daily is None or daily.variant_id is None or daily.due > store.now():
        return
    today = await off_loop(next_day, daily, store.now(), store.rng)
    assert today.puzzle
    exercise = await off_loop(exercises.of_puzzle, today.puzzle)
    solution = await off_loop(exercises.solution_words, daily.puzzle) if daily.puzzle else None
    async with store.transaction() as tx:
        if await tx.tables.dailies.get(community.id) != daily:
            raise Conflict
        message = _message(exercise, solution, await tx.tables.dailies.take_solvers(community.id))
        await tx.tables.dailies.put(community.id, today)
        await tx.set_timer(DAILY_TIMER, subject, community.platform, today.due)
        announcement = Announcement(message, drawing=(DAILY_DRAWING, to_json(today.puzzle)))
        await tx.announce(
            announcement, platform=community.platform, stream=f"daily {subject}", place=today.place
        )


async def draw(subject: str) -> Sequence[File]:
    def picture() -> File:
        exercise = exercises.of_puzzle(msgspec.json.decode(subject, type=Puzzle))
        scene = exercises.question_scene(exercise, Style())
        return drawn(scene, exercise.puzzle.id, f"{exercise.task} {scene.diagram.describe()}")

    return [await off_loop(picture)]


def _message(exercise: Exercise, last_solution: Text, solvers: int) -> Message:
    people = {0: "Nobody", 1: "One person"}.get(solvers, f"{solvers} people")
    text = lines(
        (Bold("Today’s puzzle"), " · ", exercises.heading(exercise), f". {exercise.task} Answer in private."),
        last_solution and (f"{people} solved the last one at the first try: ", last_solution, "."),
    )
    return Message(
        text, choices=(Choice("Solve it", "puzzle daily", tone="main"),), exercise=exercises.brief(exercise)
    )
