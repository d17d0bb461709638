"""The `tournament` commands. Each changes the stored event, and the scheduler does whatever follows."""

from bot.commands.tournament import (
    clocks,
    control,
    create,
    entries,
    export,
    messages,
    pairing,
    people,
    result,
    seed,
    standings,
)
from bot.dispatch import Registry

registry = Registry().including(
    module.registry
    for module in (
        create,
        entries,
        standings,
        export,
        seed,
        control,
        result,
        clocks,
        pairing,
        people,
        messages,
    )
)
