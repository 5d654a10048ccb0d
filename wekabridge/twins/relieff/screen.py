"""A cheap lower bound on ReliefF's distances, from copies of the values as 16-bit integers.

One vector holds four times as many of those as of doubles. The bound only ever passes over rows that
are certainly too far, so it changes no answer.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from wekabridge.data import Floats, Ints
from wekabridge.twins.box_tree import WIDTH
from wekabridge.twins.compiling import inlined
from wekabridge.twins.lanes import spread

LARGEST = np.iinfo(np.int16).max


class Screen(NamedTuple):
    levels: NDArray[np.int16]  # By row and feature.
    steps: int  # The levels of a difference of 1. A sum over all the features still fits.

    @classmethod
    def of(cls, scaled: Floats, label_counts: Ints) -> Self:
        """Labels are spread over [0, 1] and a missing value is put half way, which overstates no difference."""
        positions = np.where(label_counts == 1, 0.5, scaled / (label_counts - 1).clip(1))
        steps = LARGEST // scaled.shape[1]
        return cls(np.ascontiguousarray(np.nan_to_num(positions, nan=0.5) * steps, dtype=np.int16), steps)


@inlined
def may_be_within(screen: Screen, query: np.uint64, tiles: NDArray[np.int16], tile: int, distance: float) -> bool:
    """Whether any row in a tile of levels could be that near to the query."""
    n_features = screen.levels.shape[1]
    # Cutting off the fractions adds less than one step to each feature's difference.
    least = _least_sum_of_gaps(screen.levels, np.intp(query) * n_features, tiles, tile, n_features) - n_features
    return bool(least <= 0 or least <= distance * screen.steps + 1)


@intrinsic
def _least_sum_of_gaps(typing: Any, rows: Any, row: Any, tiles: Any, tile: Any, n_features: Any) -> Any:
    """The smallest sum of absolute differences between the row at one offset and the tile's at another."""
    vector = ir.VectorType(ir.IntType(16), WIDTH)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        query = builder.gep(context.make_array(rows)(context, builder, values[0]).data, [values[1]])
        others = builder.gep(context.make_array(tiles)(context, builder, values[2]).data, [values[3]])
        others, sums = builder.bitcast(others, vector.as_pointer()), cgutils.alloca_once_value(builder, vector(None))
        with cgutils.for_range(builder, values[4]) as feature:
            own = spread(builder, builder.load(builder.gep(query, [feature.index])), WIDTH)
            gaps = builder.sub(builder.load(builder.gep(others, [feature.index]), align=2), own)
            gaps = builder.select(builder.icmp_signed("<", gaps, vector(None)), builder.neg(gaps), gaps)
            builder.store(builder.add(builder.load(sums), gaps), sums)
        least = ir.FunctionType(vector.element, [vector])
        least = cgutils.get_or_insert_function(builder.module, least, f"llvm.vector.reduce.umin.v{WIDTH}i16")
        return builder.call(least, [builder.load(sums)])

    return types.int16(rows, types.intp, tiles, types.intp, types.intp), emit
