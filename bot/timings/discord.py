"""How long the Discord adapter waits for things, in seconds."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class DiscordTimings:
    pass
