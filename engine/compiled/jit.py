"""The decorator that compiles a function, with the signature that its annotations give."""

from collections.abc import Callable
from typing import Any, TypeVar, cast, get_type_hints

import numba

from engine.cache import cache_folder
from engine.compiled.state import FastBoard, Search

F = TypeVar("F", bound=Callable[..., Any])

_TYPES = {int: numba.int64, bool: numba.boolean, type(None): numba.void}
_TYPES |= {record: record._numba_type_ for record in (FastBoard, Search)}

numba.config.CACHE_DIR = str(cache_folder() or "")


def compiled(function: F) -> F:
    hints = get_type_hints(function)
    signature = _TYPES[hints.pop("return")](*(_TYPES[hint] for hint in hints.values()))
    # Nothing is allocated, so `_nrt` turns off the counting of references to the records' arrays.
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
    options["no_cpython_wrapper"] = function.__name__.startswith("_")  # Python must then never call it.
    return cast(F, numba.njit(signature, cache=bool(cache_folder()), **options)(function))
