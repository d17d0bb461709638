"""The `tournament` commands, and the timer that runs an event between them.

A command changes the stored event in one short transaction (`amending`). Whatever follows from that, or from
a game's end, is left to `director`, which may run at any time and any number of times.
"""

from bot.commands.tournament import control, create, entries, export, result, seed, select, standings
from bot.dispatch.registry import Registry
from bot.tournaments import scheduler

features = Registry(
    module.features
    for module in (create, entries, standings, export, seed, control, result, select, scheduler)
)
