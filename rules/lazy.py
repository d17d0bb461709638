"""Values computed on first use. There is no lock: two threads may both compute one, with equal results."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

K = TypeVar("K")
V = TypeVar("V")

if TYPE_CHECKING:

    def lazy(compute: Callable[[Any], V]) -> V:
        """A type checker sees a plain attribute, so it can implement one that a base class declares."""

else:

    class lazy:
        """`functools.cached_property` without Python 3.11's lock, which all instances share."""

        def __init__(self, compute):
            self.compute = compute
            self.name = compute.__name__
            self.__doc__ = compute.__doc__

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = instance.__dict__[self.name] = self.compute(instance)
            return value


class LazyTable(dict[K, V]):
    """A table that computes each entry when it is first looked up."""

    def __init__(self, compute: Callable[[K], V]) -> None:
        self._compute = compute

    def __missing__(self, key: K) -> V:
        value = self[key] = self._compute(key)
        return value
