"""Maximum-weight one-to-one matching on a sparse bipartite graph."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy
from lap import lapjv

Edge = tuple[int, int]


def solve(weights: numpy.ndarray) -> list[Edge]:
    """The pairs of positive weight in the best assignment of rows to columns."""
    _, columns, _ = lapjv(-weights, extend_cost=True)
    return [pair for pair in enumerate(columns.tolist()) if pair[1] >= 0 and weights[pair] > 0]


def solve_sparse(weights: Mapping[Edge, float]) -> Iterator[Edge]:
    """The same for the listed edges only, one connected component at a time."""
    for edges in _components(list(weights)):
        rows, row_of = numpy.unique([row for row, _ in edges], return_inverse=True)
        columns, column_of = numpy.unique([column for _, column in edges], return_inverse=True)
        dense = numpy.zeros((len(rows), len(columns)))
        dense[row_of, column_of] = [weights[edge] for edge in edges]
        yield from ((int(rows[row]), int(columns[column])) for row, column in solve(dense))


def _components(edges: Sequence[Edge]) -> Iterator[list[Edge]]:
    columns_of, rows_of = defaultdict(list), defaultdict(list)
    for row, column in edges:
        columns_of[row].append(column)
        rows_of[column].append(row)
    while columns_of:
        row, columns = columns_of.popitem()
        component = [(row, column) for column in columns]
        for _, column in component:  # it grows as it is read
            for row in rows_of.pop(column, ()):
                component += [(row, other) for other in columns_of.pop(row, ())]
        yield component
