"""SciPy's sparse matrices as plain columns."""

from typing import Any

from librt.vecs import vec
from mypy_extensions import i32, i64

from subgoal.model.errors import SubgoalError


def is_sparse(source: object) -> bool:
    return hasattr(source, "tocsr")


def sparse_rows(matrix: Any) -> tuple[vec[i64], vec[i32], vec[float]]:
    """Row starts, targets and costs. Every stored entry is a move, a stored zero too."""
    import numpy

    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise SubgoalError(f"a matrix of moves must be square, but its shape is {matrix.shape}")
    if matrix.dtype.kind not in "biuf":
        raise SubgoalError(f"a matrix of moves must hold real numbers, not {matrix.dtype}")
    rows = matrix.tocsr()
    if not rows.has_canonical_format:  # SciPy means entries for the same cell to add up
        rows = rows.copy()
        rows.sum_duplicates()
    costs = numpy.ascontiguousarray(rows.data, dtype="float64")
    if not numpy.isfinite(costs).all():
        arc = numpy.flatnonzero(~numpy.isfinite(costs))[0]
        row = numpy.searchsorted(rows.indptr, arc, side="right") - 1
        raise SubgoalError(
            f"the move from {row} to {rows.indices[arc]}: "
            f"its cost must be a finite number, not {costs[arc]}"
        )
    targets = rows.indices.astype("int32", copy=False)
    return vec[i64](rows.indptr.astype("int64", copy=False)), vec[i32](targets), vec[float](costs)
