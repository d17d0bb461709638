"""How long to wait before trying something again."""

from typing import NamedTuple


class Backoff(NamedTuple):
    """Pauses in seconds that double with each failure, from `first` up to `longest`."""

    first: float
    longest: float

    def pause(self, earlier_failures: int) -> float:
        return min(self.longest, self.first * 2.0 ** min(earlier_failures, 30))
