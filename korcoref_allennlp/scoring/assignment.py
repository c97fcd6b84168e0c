"""Maximum-weight one-to-one matching on a sparse bipartite graph."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy
from scipy.optimize import linear_sum_assignment
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

Edge = tuple[int, int]


def solve(weights: numpy.ndarray) -> list[Edge]:
    """The pairs of positive weight in the best assignment of rows to columns."""
    rows, columns = linear_sum_assignment(weights, maximize=True)
    pairs = zip(rows.tolist(), columns.tolist(), strict=True)
    return [pair for pair in pairs if weights[pair] > 0]


def solve_sparse(weights: Mapping[Edge, float]) -> Iterator[Edge]:
    """The same for the listed edges only, one connected component at a time."""
    for edges in _components(list(weights)):
        rows, row_of = numpy.unique([row for row, _ in edges], return_inverse=True)
        columns, column_of = numpy.unique([column for _, column in edges], return_inverse=True)
        dense = numpy.zeros((len(rows), len(columns)))
        dense[row_of, column_of] = [weights[edge] for edge in edges]
        yield from ((int(rows[row]), int(columns[column])) for row, column in solve(dense))


def _components(edges: Sequence[Edge]) -> list[list[Edge]]:
    if not edges:
        return []
    rows, columns = numpy.array(edges).T
    columns = columns + rows.max() + 1
    size = columns.max() + 1
    graph = coo_matrix((numpy.ones(len(edges)), (rows, columns)), shape=(size, size))
    _, labels = connected_components(graph, directed=False)
    components = defaultdict(list)
    for edge, label in zip(edges, labels[rows].tolist(), strict=True):
        components[label].append(edge)
    return list(components.values())
