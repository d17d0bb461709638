"""How long the Matrix adapter waits for things, in seconds."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class MatrixTimings:
    pass
