"""How long the Discord adapter waits for things, in seconds."""

from dataclasses import dataclass

from bot.backoff import Backoff


@dataclass(frozen=True, slots=True)
class DiscordTimings:
    reconnect: Backoff = Backoff(1, 120)
    """Between attempts to connect. Discord resets the token of a bot that starts 1,000 sessions in a day."""
    connect_timeout: float = 60
    resume_within: float = 300
    """How long a lost gateway session is worth resuming. Discord keeps it for "a few minutes"."""
    guild_arrival: float = 3
    """In a new session, the guilds still missing count as unavailable once none has arrived for this long."""
    command_sync_retry: Backoff = Backoff(1, 3600)
    command_sync_wait: float = 5
    """How long connecting waits for the commands' ids, which messages need in order to mention a command."""
    report_every: float = 1
    """Between checks that Discord is up. Each may send a heartbeat, and the gateway allows 120 a minute."""
    probe_every: float = 15
    """The longest gap between two probes of the REST API."""
    outage_after: float = 10
    """Discord counts as down when a heartbeat or a probe has had no answer for this long."""
    defer_after: float = 1.5
    """From the sending of an interaction to its deferral. Discord allows 3, network time included."""
    autocomplete_timeout: float = 2
    download_timeout: float = 10
    retry_rejected: float = 60
    """Before repeating a send that got a 401, 408 or 429. Discord bans bots that get many 401s or 429s."""
    finish_at_stop: float = 5
    """How long a stopping bot goes on with the interactions that it has begun."""
