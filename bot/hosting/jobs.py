"""Registers what the bot does by itself: the job for each kind of timer, and each kind of drawing."""

from functools import partial

from bot.delivery.sender import UNREACHED_TIMER
from bot.games import challenges, computer, deadlines, forget, undelivered
from bot.games.clocks import CLOCK_TIMER, COMPUTER_TIMER, PROGRESS_TIMER, SCHEDULE_TIMER, Clocks
from bot.runtime.app import App
from bot.tournaments import scheduler, tables
from bot.tournaments.event_with_players import TABLES_DRAWING
from bot.training import daily, reviews


def register_jobs(app: App, clocks: Clocks) -> None:
    store, jobs = app.store, app.timers.jobs
    jobs[CLOCK_TIMER] = partial(deadlines.check, store, clocks)
    jobs[COMPUTER_TIMER] = partial(
        computer.take_turn,
        store,
        clocks,
        app.engine,
        explain_wait=not app.mode.terminal,
        paired=not app.mode.scripted,
    )
    jobs[UNREACHED_TIMER] = partial(undelivered.check, store, clocks)
    jobs[challenges.LAPSE_TIMER] = partial(challenges.lapse, store)
    jobs[forget.FORGET_TIMER] = partial(forget.erase_on_platform, app.db, app.adapters)
    jobs[PROGRESS_TIMER] = jobs[SCHEDULE_TIMER] = partial(scheduler.advance, store, clocks, app.costly)
    jobs[daily.DAILY_TIMER] = partial(daily.post, store)
    jobs[reviews.REVIEW_TIMER] = partial(reviews.work, store, app.engine, app.costly)
    app.attachments.drawings[daily.DAILY_DRAWING] = daily.draw
    app.attachments.drawings[reviews.REVIEW_DRAWING] = partial(reviews.draw, store.read, app.costly)
    app.attachments.drawings[TABLES_DRAWING] = partial(tables.draw, store.read, app.costly)
