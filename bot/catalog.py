"""A dictionary for things that are registered by name: commands, timers and drawings."""

from collections import UserDict
from typing import TypeVar

T = TypeVar("T")


class Catalog(UserDict[str, T]):
    """Refuses a second entry under one name, which would otherwise silently replace the first."""

    def __setitem__(self, name: str, entry: T) -> None:
        if name in self:
            raise ValueError(f"{name!r} is registered twice.")
        super().__setitem__(name, entry)
