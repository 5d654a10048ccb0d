"""A numba type for several doubles side by side in vector registers.

The twins may not reorder a sum, so they vectorise across independent sums instead: training rows for
the neighbour searches, units of a layer for the network. LLVM won't find that form on its own. `Lanes`
states it, and LLVM maps it onto whatever vectors the processor has. Every lane rounds exactly as a
scalar would.

Inside a kernel, lanes take ``+ - * /`` and `abs`, with each other and with floats. Offsets count doubles
from the start of a C-contiguous array, and are not checked.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from wekabridge.data import Floats

DOUBLE, INT32, INT64 = ir.DoubleType(), ir.IntType(32), ir.IntType(64)
CACHE_LINE_DOUBLES = 8


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(name=f"Lanes({width})")


@register_model(Lanes)
class _InRegisters(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(DOUBLE, lanes.width))


def aligned_zeros(*shape: int) -> Floats:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = math.prod(shape)
    padded = np.zeros(size + CACHE_LINE_DOUBLES)
    start = -(padded.ctypes.data // padded.itemsize) % CACHE_LINE_DOUBLES
    return padded[start : start + size].reshape(shape)


def aligned(values: Floats) -> Floats:
    copy = aligned_zeros(*values.shape)
    copy[...] = values
    return copy


def _lanes_among(*operands: Any) -> Lanes | None:
    return next((operand for operand in operands if isinstance(operand, Lanes)), None)


def _shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(INT32, len(picks)), picks))


def spread(builder: Any, value: Any, width: int) -> Any:
    single = builder.insert_element(ir.Constant(ir.VectorType(value.type, 1), None), value, INT32(0))
    return _shuffle(builder, single, single, [0] * width)


def _vectors(builder: Any, signature: Any, values: Any) -> list[Any]:
    """The operands as vectors, with each float repeated in every lane."""
    lanes = _lanes_among(*signature.args)
    assert lanes is not None
    return [value if value.type != DOUBLE else spread(builder, value, lanes.width) for value in values]


def address(context: Any, builder: Any, array_type: Any, array: Any, offset: Any, width: int) -> Any:
    start = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(start, [offset]), ir.VectorType(DOUBLE, width).as_pointer())


def load_pairs(builder: Any, addresses: list[Any]) -> list[Any]:
    """Read two neighbouring doubles at each address, and give the firsts and the seconds as two vectors."""

    def joined(parts: list[Any]) -> Any:
        while len(parts) > 1:
            picks = list(range(2 * parts[0].type.count))
            parts = [_shuffle(builder, parts[at], parts[at + 1], picks) for at in range(0, len(parts), 2)]
        return parts[0]

    # Joining even and odd addresses apart leaves one cheap interleaving step for each result.
    pairs = [builder.load(pair, align=8) for pair in addresses]
    even, odd, width = joined(pairs[0::2]), joined(pairs[1::2]), len(pairs)
    firsts = [lane + side for lane in range(0, width, 2) for side in (0, width)]
    return [_shuffle(builder, even, odd, [pick + member for pick in firsts]) for member in (0, 1)]


def _define_arithmetic(operation: Callable[..., Any], instruction: str) -> None:
    type_callable(operation)(lambda context: lambda left, right: _lanes_among(left, right))

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*_vectors(builder, signature, values))

    for operands in ((Lanes, Lanes), (Lanes, types.Float), (types.Float, Lanes)):
        lower_builtin(operation, *operands)(emit)


_define_arithmetic(operator.add, "fadd")
_define_arithmetic(operator.iadd, "fadd")
_define_arithmetic(operator.sub, "fsub")
_define_arithmetic(operator.mul, "fmul")
_define_arithmetic(operator.truediv, "fdiv")
type_callable(abs)(lambda context: lambda value: _lanes_among(value))


@lower_builtin(abs, Lanes)
def _clear_signs(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    width = signature.return_type.width
    bits = ir.VectorType(INT64, width)
    unsigned = builder.and_(builder.bitcast(values[0], bits), ir.Constant(bits, [2**63 - 1] * width))
    return builder.bitcast(unsigned, values[0].type)


@intrinsic(prefer_literal=True)
def filled(typing: Any, value: Any, width: Any) -> Any:
    """`filled(value, width)`: the value in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return spread(builder, values[0], width.literal_value)

    return Lanes(width.literal_value)(types.float64, width), emit


@intrinsic(prefer_literal=True)
def load(typing: Any, array: Any, offset: Any, width: Any) -> Any:
    """`load(array, offset, width)`: that many neighbouring doubles."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(address(context, builder, array, values[0], values[1], width.literal_value), align=8)

    return Lanes(width.literal_value)(array, types.intp, width), emit


@intrinsic(prefer_literal=True)
def load_two_columns(typing: Any, array: Any, offset: Any, stride: Any, width: Any) -> Any:
    """`load_two_columns(array, offset, stride, width)`: two neighbouring columns of rows `stride` apart."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rows = [builder.add(values[1], builder.mul(values[2], INT64(row))) for row in range(width.literal_value)]
        columns = load_pairs(builder, [address(context, builder, array, values[0], row, 2) for row in rows])
        return context.make_tuple(builder, signature.return_type, columns)

    return types.UniTuple(Lanes(width.literal_value), 2)(array, types.intp, types.intp, width), emit


@intrinsic
def store(typing: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """`store(array, offset, lanes)`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], address(context, builder, array, values[0], values[1], lanes.width), align=8)

    return types.void(array, types.intp, lanes), emit


@intrinsic
def if_less(typing: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """`if_less(left, right, then, otherwise)`, lane by lane. A NaN on either side gives `otherwise`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vectors = _vectors(builder, signature, values)
        return builder.select(builder.fcmp_ordered("<", *vectors[:2]), *vectors[2:])

    return types.Type.__call__(_lanes_among(left, right), left, right, then, otherwise), emit


@intrinsic
def lanes_at_most(typing: Any, lanes: Any, limit: Any) -> Any:
    """`lanes_at_most(lanes, limit)`: an integer with a bit set for each lane that is within the limit."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        within = builder.fcmp_ordered("<=", *_vectors(builder, signature, values))
        return builder.zext(builder.bitcast(within, ir.IntType(lanes.width)), INT64)

    return types.int64(lanes, types.float64), emit


@intrinsic
def first_lane(typing: Any, bits: Any) -> Any:
    """`first_lane(bits)`: the position of the lowest set bit."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(True))

    return types.int64(types.int64), emit


@intrinsic
def lane_sum(typing: Any, lanes: Any) -> Any:
    """`lane_sum(lanes)`: their total. It is in an order of its own, so no answer may depend on it."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        parts = [builder.extract_element(values[0], INT32(lane)) for lane in range(lanes.width)]
        while len(parts) > 1:
            parts = [builder.fadd(*parts[at : at + 2]) for at in range(0, len(parts), 2)]
        return parts[0]

    return types.float64(lanes), emit
