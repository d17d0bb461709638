"""How long the bot waits for things, in seconds. One value holds them all, so a test can shorten them."""

from dataclasses import dataclass

from bot.backoff import Backoff
from bot.timings.discord import DiscordTimings
from bot.timings.matrix import MatrixTimings


@dataclass(frozen=True, slots=True)
class Timings:
    delivery_retry: Backoff = Backoff(1, 600)
    """Between the tries at sending one announcement."""
    send_timeout: float = 900
    """For one try. Under a homeserver's rate limit, a healthy send can queue for minutes."""
    receipts: Backoff = Backoff(0.25, 60)
    """How long receipts are collected before they are written together. It grows while writing fails."""
    timer_retry: float = 15
    write_retry: float = 15
    """Before trying again to store something that a platform reports only once."""
    delivery_at_stop: float = 3
    """How long a stopping bot goes on sending announcements. The rest go out at the next start."""
    cancel_again: float = 6
    """Longer than any task takes to clean up, and shorter than Docker's wait before it kills the bot."""
    discord: DiscordTimings = DiscordTimings()
    matrix: MatrixTimings = MatrixTimings()
