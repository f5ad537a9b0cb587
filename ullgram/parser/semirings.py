"""Arithmetic for kernels, chosen by the type of the numbers; on one number, or on 16 at once.

With int32, numbers are costs: `times` adds them and `plus` keeps the lower. With float64 they are
weights, and the two mean what they say. numba leaves loops as short as ours unvectorised, so the
16 lanes are one of LLVM's vectors, which it maps to whatever the processor has.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
NO_WAY = 1 << 29  # the cost of what cannot be; three of them still add up within an int32


def plus(a: Any, b: Any) -> Any:
    raise NotImplementedError("only in kernels")


def times(a: Any, b: Any) -> Any:
    raise NotImplementedError("only in kernels")


def nothing(like: Any) -> Any:
    """The sum of no terms, for an array's type."""
    raise NotImplementedError("only in kernels")


@overload(plus)
def _plus(a, b):  # type: ignore[no-untyped-def]
    return (lambda a, b: a + b) if isinstance(a, types.Float) else (lambda a, b: min(a, b))


@overload(times)
def _times(a, b):  # type: ignore[no-untyped-def]
    return (lambda a, b: a * b) if isinstance(a, types.Float) else (lambda a, b: np.int32(a + b))


@overload(nothing)
def _nothing(like):  # type: ignore[no-untyped-def]
    is_weight = isinstance(like.dtype, types.Float)
    return (lambda like: 0.0) if is_weight else (lambda like: np.int32(NO_WAY))


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Vector({dtype})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, LANES))


def _spread(builder: Any, number: Any) -> Any:
    lane = ir.IntType(32)
    one = builder.insert_element(ir.VectorType(number.type, LANES)(None), number, lane(0))
    return builder.shuffle_vector(one, one, ir.VectorType(lane, LANES)(None))


def _address(context: Any, builder: Any, array_type: Any, array: Any, place: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    vector = context.get_value_type(_Vector(array_type.dtype))
    return builder.bitcast(builder.gep(data, [place]), vector.as_pointer())


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """The number in every lane."""
    return _Vector(number)(number), lambda _, builder, __, values: _spread(builder, values[0])


@intrinsic
def accumulate(_: Any, total: Any, array: Any, place: Any, factor: Any) -> Any:
    """`total` plus the lanes of `array` from `place` on, each times `factor`."""

    def write(context: Any, builder: Any, _: Any, values: Any) -> Any:
        lanes = builder.load(_address(context, builder, array, *values[1:3]), align=4)
        factors = _spread(builder, values[3])
        if isinstance(array.dtype, types.Float):
            return builder.fadd(values[0], builder.fmul(lanes, factors))
        term = builder.add(lanes, factors)
        return builder.select(builder.icmp_signed("<", term, values[0]), term, values[0])

    return total(total, array, types.int64, array.dtype), write


@intrinsic
def store(_: Any, array: Any, place: Any, lanes: Any) -> Any:
    def write(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=4)

    return types.void(array, types.int64, lanes), write
