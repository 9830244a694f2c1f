"""Where to draw the letters of a string and the nodes of a tree or graph."""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil

import numpy as np
from scipy.sparse.csgraph import shortest_path

from kviz.arrays import Matrix
from kviz.kernels.graphs import parse_graph
from kviz.kernels.trees import parse_tree

LETTERS_IN_A_ROW = 12
MAX_ROWS = 4


@dataclass(frozen=True)
class Diagram:
    """Nodes in the order that the kernels number them. `xy` is nodes × 2, about one unit apart."""

    labels: tuple[str, ...]
    xy: Matrix
    edges: tuple[tuple[int, int], ...] = ()


def draw_string(text: str) -> Diagram:
    """Letters in rows, read like a page."""
    width = max(LETTERS_IN_A_ROW, ceil(len(text) / MAX_ROWS))
    row, column = np.divmod(np.arange(len(text)), width)
    return Diagram(tuple(text), np.column_stack([column, -row]).astype(float))


def draw_tree(text: str) -> Diagram:
    """Leaves side by side in their order, and each parent centred above its children."""
    tree = parse_tree(text)
    edges = tuple((node, child) for node, below in enumerate(tree.children) for child in below)
    xy = np.zeros((len(tree.labels), 2))
    xy[:, 0] = np.cumsum([not below for below in tree.children])
    for parent, child in edges:
        xy[child, 1] = xy[parent, 1] - 1
    for node, below in reversed(list(enumerate(tree.children))):
        if below:
            xy[node, 0] = (xy[below[0], 0] + xy[below[-1], 0]) / 2
    return Diagram(tree.labels, xy, edges)


@lru_cache(maxsize=64)
def draw_graph(text: str) -> Diagram:
    """Nodes about as far apart on the page as they are along the edges, with the long side across."""
    graph = parse_graph(text)
    n = len(graph.labels)
    adjacent = np.array([[other in others for other in range(n)] for others in graph.neighbours])
    wanted = shortest_path(adjacent, unweighted=True)
    wanted[np.isinf(wanted)] = wanted[np.isfinite(wanted)].max() + 1
    xy = _least_stress(wanted)
    xy = (xy - xy.mean(axis=0)) @ np.linalg.eigh(np.cov(xy.T, bias=True))[1][:, ::-1]
    return Diagram(graph.labels, xy, tuple((int(a), int(b)) for a, b in np.argwhere(np.triu(adjacent))))


def _least_stress(wanted: Matrix) -> Matrix:
    """Stress majorisation, from several starts at once. Near pairs weigh most."""
    n = len(wanted)
    weights = np.divide(1.0, wanted**2, out=np.zeros((n, n)), where=wanted > 0)
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    xy = np.random.RandomState(0).normal(size=(6, n, 2))
    for _ in range(60):
        apart = np.linalg.norm(xy[:, :, None] - xy[:, None], axis=-1)
        push = weights * wanted / np.maximum(apart, 1e-9)
        xy = inverse @ (push.sum(axis=-1, keepdims=True) * xy - push @ xy)
    return xy[(weights * (apart - wanted) ** 2).sum(axis=(1, 2)).argmin()]
