"""The computer player. A bot asks `engine.pool`, whose worker processes think.

Importing `engine.player`, or anything that it needs, loads Numba and compiles the engine. Only workers may.
"""

from engine.levels import LEVELS
from engine.scores import Thought

__all__ = ["LEVELS", "Thought"]
