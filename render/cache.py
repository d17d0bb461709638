"""One LRU cache, limited in bytes, for all the parts that pictures are composed of.

Cached images are shared between threads, so callers must never draw on them.
"""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import ParamSpec, TypeVar

import cachetools
from PIL import Image

MAX_BYTES = 24 * 2**20
_OVERHEAD = 2560
"""The bytes that an image costs beyond its pixels: its palette, its objects and its key."""

_Arguments = ParamSpec("_Arguments")
_Part = TypeVar("_Part")


def _size_of(part: object) -> int:
    if isinstance(part, Image.Image):
        return _OVERHEAD + part.width * part.height * (1 if part.mode in ("P", "L") else 4)
    return sum(map(_size_of, part)) if isinstance(part, tuple) else 0


CACHE = cachetools.LRUCache[Hashable, object](MAX_BYTES, getsizeof=_size_of)
_LOCK = Lock()


def cached(draw: Callable[_Arguments, _Part]) -> Callable[_Arguments, _Part]:
    """Cache the results of a function that returns an image, or tuples that hold images."""
    return cachetools.cached(CACHE, lambda *args, **named: (draw, args, *named.items()), _LOCK)(draw)
