"""A record: numbers and fixed-size arrays in one block of memory, which Python and compiled code share."""

import mmap
import operator
from typing import Any, Protocol, get_type_hints

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin


class Numbers(Protocol):
    """An array of integers. Compiled code takes one at a time; in Python it is a NumPy array."""

    def __getitem__(self, index: int | tuple[int, ...]) -> int: ...
    def __setitem__(self, index: Any, value: Any) -> None: ...


class NumbaRecord:
    """A subclass declares each field as `int`, or as `Annotated[Numbers, dtype, *shape]`. All start as zero.

    A NumPy record would do as well, but takes a hundred times as long to pass to a compiled function.
    Memory is taken only where it is written to.
    """

    _dtype = np.dtype([])
    _numba_type_ = numba.void

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        shapes = {name: getattr(hint, "__metadata__", ("i8",)) for name, hint in hints.items()}
        dtype = np.dtype([(name, kind, tuple(shape)) for name, (kind, *shape) in shapes.items()], align=True)
        cls._dtype, cls._numba_type_ = dtype, numba.from_dtype(dtype)
        for name in (name for name, hint in hints.items() if hint is int):
            setattr(cls, name, _number_field(name))

    def __init__(self) -> None:
        self.data = mmap.mmap(-1, self._dtype.itemsize, access=mmap.ACCESS_COPY)
        """Numba looks here for a record's memory, and in `_numba_type_` for its layout."""
        fields = np.frombuffer(self.data, self._dtype)
        for name in self._dtype.names or ():
            vars(self)[name] = fields[name][0] if fields[name].ndim > 1 else fields[name]


def _number_field(name: str) -> property:
    return property(
        lambda record: vars(record)[name].item(), lambda record, value: vars(record)[name].fill(value)
    )


def _element(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """The address of an array's element. Numba's own code would first test each index for being negative."""
    array, index = signature.args[:2]
    many = isinstance(index, types.BaseTuple)
    given = (
        zip(cgutils.unpack_tuple(builder, arguments[1]), index, strict=True)
        if many
        else [(arguments[1], index)]
    )
    indices = [context.cast(builder, value, kind, types.intp) for value, kind in given]
    view = context.make_array(array)(context, builder, arguments[0])
    return cgutils.get_item_pointer(
        context, builder, array, view, indices, boundscheck=context.enable_boundscheck
    )


def _get(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(_element(context, builder, signature, arguments))


def _set(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    value = context.cast(builder, arguments[2], signature.args[2], signature.args[0].dtype)
    builder.store(value, _element(context, builder, signature, arguments))
    return context.get_dummy_value()


for _index in (types.Integer, types.BaseTuple):
    lower_builtin(operator.getitem, types.NestedArray, _index)(_get)
    lower_builtin(operator.setitem, types.NestedArray, _index, types.Any)(_set)
