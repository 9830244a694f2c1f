"""The Weisfeiler–Lehman kernel, on labelled graphs written as paths such as C1-C2-O3 C2-N4."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from kviz.errors import KvizError
from kviz.kernels.counting import CountingKernel, Part, check_size

MAX_NODES = 20
MAX_EDGES = 30
_FORM = (
    "Name each node by a label of up to 8 letters and a number, and join nodes by -, as in C1-C2-O3 C2-N4."
)
_NODE = re.compile(r"([^\W\d_]{1,8})[0-9]*")


@dataclass(frozen=True)
class Graph:
    """An undirected graph. Nodes are numbered in the order of their first mention."""

    labels: tuple[str, ...]
    neighbours: tuple[tuple[int, ...], ...]


@lru_cache(maxsize=1024)
def parse_graph(text: str) -> Graph:
    """Read one graph, or raise a KvizError that says what is wrong with it.

    C1 and C2 are two nodes with the label C. A name that is written again is the same node.
    """
    paths = [path.split("-") for path in "-".join(map(str.strip, text.split("-"))).replace(",", " ").split()]
    neighbours: dict[str, set[str]] = {name: set() for path in paths for name in path}
    if not neighbours:
        raise KvizError(f"The graph is empty. {_FORM}")
    for name in neighbours:
        if not _NODE.fullmatch(name):
            fault = f"{name[:20]!r} is not a node" if name else "An edge has only one end"
            raise KvizError(f"{fault}. {_FORM}")
    for a, b in (edge for path in paths for edge in pairwise(path)):
        if a == b:
            raise KvizError(f"{a[:20]} is joined to itself. Give two nodes different numbers, as in C1-C2.")
        neighbours[a].add(b)
        neighbours[b].add(a)
    if len(neighbours) > MAX_NODES or sum(map(len, neighbours.values())) > 2 * MAX_EDGES:
        raise KvizError(f"The graph is too large. Use at most {MAX_NODES} nodes and {MAX_EDGES} edges.")
    number = {name: node for node, name in enumerate(neighbours)}
    return Graph(
        tuple(name.rstrip("0123456789") for name in neighbours),
        tuple(tuple(sorted(number[other] for other in others)) for others in neighbours.values()),
    )


class WeisfeilerLehman(CountingKernel):
    """K(g, h) counts the pairs of nodes with equal colours, in round 0 and in each of `rounds` more.

    A node's first colour is its label. Each round describes it by its neighbours' last colours too.
    """

    def __init__(self, rounds: int = 1) -> None:
        self.rounds = rounds

    def check(self) -> None:
        check_size("rounds", self.rounds, least=0)

    def parts(self, text: str) -> Iterator[Part]:
        graph = parse_graph(text)
        colours = list(graph.labels)
        reach = [{node} for node in range(len(colours))]
        for round_ in range(self.rounds + 1):
            if round_:
                colours = [
                    f"{label}({' '.join(sorted(colours[other] for other in others))})"
                    for label, others in zip(graph.labels, graph.neighbours, strict=True)
                ]
                reach = [seen.union(*(graph.neighbours[node] for node in seen)) for seen in reach]
            for colour, seen in zip(colours, reach, strict=True):
                yield f"{round_}: {colour}", seen

    def formula(self) -> str:
        return f"K = pairs of nodes that look alike, up to {self.rounds} edges away"
