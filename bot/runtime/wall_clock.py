"""The bot's time, which never runs backward although the machine's date can be set back."""

import math
import threading
from collections.abc import Callable


class WallClock:
    """Call it for the time.

    If the machine's date is set back, it goes on from where it was, `ahead` of the machine. Once the stored
    times have been moved to the new date, `follow` brings it back.
    """

    def __init__(self, machine: Callable[[], float]) -> None:
        self.ahead = 0.0
        self._machine = machine
        self._latest = -math.inf
        self._lock = threading.Lock()  # The Matrix adapter reads it from its own thread.

    def __call__(self) -> float:
        with self._lock:
            reading = self._machine()
            self.ahead = max(self.ahead, self._latest - reading)
            self._latest = max(self._latest, reading + self.ahead)
            return self._latest

    def has_reached(self, at: float) -> None:
        """Give no time before this one, which an earlier run has stored."""
        with self._lock:
            self._latest = max(self._latest, at)

    def follow(self, by: float) -> None:
        """Step back by this many seconds, towards the machine's date."""
        with self._lock:
            self.ahead -= by
            self._latest -= by
