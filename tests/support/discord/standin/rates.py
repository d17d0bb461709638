"""Discord's rate limits: one for the whole bot, and one for each channel's messages, which headers report."""

import math
import re
import time
from collections import deque

from tests.support.discord.standin.world import DiscordHttpError

REQUESTS_A_SECOND = 50
MESSAGES_A_WINDOW = 5


class RateLimits:
    """Discord does not publish a channel's limit, so a test chooses its window, in seconds."""

    def __init__(self, window):
        self._window = window
        self._latest = deque(maxlen=REQUESTS_A_SECOND)
        self._buckets = {}

    def admit(self, route):
        """Count a request, "METHOD /path", and return the headers for its answer. Raises a 429."""
        # Discord does count probes of /users/@me, but tests send them twenty times as often as a real bot.
        if re.search("/(interactions|webhooks|attachments|gateway|users/@me$)", route):
            return {}
        now = time.monotonic()
        if len(self._latest) == REQUESTS_A_SECOND and now - self._latest[0] < 1:
            raise DiscordHttpError(429, 0, "over the global rate limit", retry_after=1, **{"global": True})
        self._latest.append(now)
        return self._spend(route, now) if route.endswith("/messages") else {}

    def _spend(self, route, now):
        resets_at, left = self._buckets.get(route, (now, 0))
        if resets_at <= now:
            resets_at, left = now + self._window, MESSAGES_A_WINDOW
        wait = math.ceil((resets_at - now) * 1000) / 1000
        if not left:
            raise DiscordHttpError(429, 0, f"over the rate limit of {route}", retry_after=wait)
        self._buckets[route] = resets_at, left - 1
        return {
            "X-RateLimit-Bucket": "messages",
            "X-RateLimit-Limit": str(MESSAGES_A_WINDOW),
            "X-RateLimit-Remaining": str(left - 1),
            "X-RateLimit-Reset-After": str(wait),
        }
