"""Two operations for which Numba has no words, written in LLVM's. Only compiled code can call them."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from engine.compiled.encoding import NEURONS


def _row(context: Any, builder: Any, kind: Any, table: Any, number: Any) -> Any:
    """The address of a row of a table."""
    view = context.make_array(kind)(context, builder, table)
    indices = [number, number.type(0)][: kind.ndim]
    return cgutils.get_item_pointer(
        context, builder, kind, view, indices, boundscheck=context.enable_boundscheck
    )


def _sum_rows(_: Any, sums: Any, table: Any, chosen: Any, which: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        row_type = ir.VectorType(context.get_value_type(table.dtype), NEURONS)
        add = builder.fadd if isinstance(table.dtype, types.Float) else builder.add
        numbers = _row(context, builder, chosen, arguments[2], arguments[3])
        total = cgutils.alloca_once_value(builder, row_type(None))
        with cgutils.for_range(builder, arguments[4]) as loop:
            number = builder.zext(builder.load(builder.gep(numbers, [loop.index])), loop.index.type)
            row = builder.bitcast(_row(context, builder, table, arguments[1], number), row_type.as_pointer())
            builder.store(add(builder.load(total), builder.load(row, align=1)), total)
        target = _row(context, builder, sums, arguments[0], arguments[3])
        builder.store(builder.load(total), builder.bitcast(target, row_type.as_pointer()), align=1)

    return types.void(sums, table, chosen, types.intp, types.intp), generate


def _prefetch(_: Any, table: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        address = builder.bitcast(_row(context, builder, table, *arguments), cgutils.voidptr_t)
        for_reading, keep_close, of_data = map(cgutils.int32_t, (0, 3, 1))
        shape = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(function, [address, for_reading, keep_close, of_data])

    return types.void(table, types.intp), generate


sum_rows = cast(Callable[[Any, Any, Any, int, int], None], intrinsic(_sum_rows))
"""`sums[which] = table[chosen[which, :count]].sum(0)`, for rows of `NEURONS`, added up in registers."""
prefetch = cast(Callable[[Any, int], None], intrinsic(_prefetch))
"""Begin to bring a table's row into the CPU's cache."""
