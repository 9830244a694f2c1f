"""The subtree kernel, on trees in brackets such as (S (NP this dog) (VP barks))."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from kviz.errors import KvizError
from kviz.kernels.counting import CountingKernel, Part, check_size

MAX_NODES = 40
_FORM = "Write a tree as (label child child), as in (S (NP this dog) (VP barks))."


@dataclass(frozen=True)
class Tree:
    """Nodes are numbered in the order written, so the root is 0 and children follow their parent."""

    labels: tuple[str, ...]
    children: tuple[tuple[int, ...], ...]


@lru_cache(maxsize=1024)
def parse_tree(text: str) -> Tree:
    """Read one bracketed tree, or raise a KvizError that says what is wrong with it."""
    labels: list[str] = []
    children: list[list[int]] = []
    open_nodes: list[int] = []
    for token in re.finditer(r"(?P<open>\(\s*)?(?P<label>[^\s()]+)|[()]", text):
        if token[0] == "(":
            raise KvizError(f"An opening bracket has no label after it. {_FORM}")
        if token[0] == ")":
            if not open_nodes:
                raise KvizError("A closing bracket has no opening one. Remove it.")
            open_nodes.pop()
            continue
        if labels and not open_nodes:
            raise KvizError(f"The tree has ended before {token['label'][:20]!r}. {_FORM}")
        if len(labels) == MAX_NODES:
            raise KvizError(f"The tree has more than {MAX_NODES} nodes. Make it smaller.")
        if open_nodes:
            children[open_nodes[-1]].append(len(labels))
        if token["open"]:
            open_nodes.append(len(labels))
        labels.append(token["label"])
        children.append([])
    if not labels:
        raise KvizError(f"The tree is empty. {_FORM}")
    if open_nodes:
        raise KvizError(f"The bracket before {labels[open_nodes[-1]][:20]!r} is never closed. Add a ).")
    return Tree(tuple(labels), tuple(map(tuple, children)))


class Subtree(CountingKernel):
    """K(s, t) counts the pairs of equal subtrees: a node with all that is below it, in order.

    Only subtrees up to `height` count. A leaf has height 0, so height 0 is a bag of words.
    """

    def __init__(self, height: int = 2) -> None:
        self.height = height

    def check(self) -> None:
        check_size("height", self.height, least=0)

    def parts(self, text: str) -> Iterator[Part]:
        tree = parse_tree(text)
        written = list(tree.labels)
        heights, sizes = [0] * len(written), [1] * len(written)
        for node in reversed(range(len(written))):
            if below := tree.children[node]:
                written[node] = f"({written[node]} {' '.join(written[child] for child in below)})"
                heights[node] += 1 + max(heights[child] for child in below)
                sizes[node] += sum(sizes[child] for child in below)
            if heights[node] <= self.height:
                yield written[node], range(node, node + sizes[node])

    def formula(self) -> str:
        return f"K = pairs of equal subtrees of height ≤ {self.height}"
