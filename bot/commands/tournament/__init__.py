"""The `tournament` commands. Each changes the stored event, and the scheduler does whatever follows."""

from bot.commands.tournament import control, create, entries, export, result, seed, standings
from bot.dispatch.registry import Registry

registry = Registry(module.registry for module in (create, entries, standings, export, seed, control, result))
