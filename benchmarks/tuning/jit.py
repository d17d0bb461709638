"""The decorator for the tuning's own compiled functions. They take arrays, and are compiled at each run."""

from typing import cast

import numba

from engine.compiled.jit import F


def helper(function: F) -> F:
    return cast(F, numba.njit(fastmath=True, error_model="numpy", _nrt=False)(function))
