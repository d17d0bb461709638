"""Every chat command, each declared once. The order here is the order of `help` and of the reference."""

from bot.commands import (
    admin,
    answers,
    challenges,
    computer,
    drawing,
    endings,
    holidays,
    learning,
    looking,
    menu,
    moving,
    overview,
    people,
    questions,
    ratings,
    records,
    rulings,
    settings,
    timekeeping,
    tournament,
    unreached,
)
from bot.features import Features

FEATURES = Features(
    module.features
    for module in (
        challenges,
        answers,
        moving,
        menu,
        questions,
        looking,
        overview,
        computer,
        endings,
        holidays,
        timekeeping,
        unreached,
        learning,
        drawing,
        records,
        tournament,
        ratings,
        settings,
        people,
        rulings,
        admin,
    )
)
