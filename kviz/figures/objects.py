"""A string, a tree or a graph, with the parts that it shares with another one lit."""

from collections.abc import Mapping, Sequence

import numpy as np

from kviz.arrays import Matrix
from kviz.figures.frame import Figure, axis, figure
from kviz.figures.style import ACCENT, FAINT, INK, PAPER, translucent
from kviz.figures.traces import labels, markers, segments
from kviz.studies.drawings import Drawing

Occurrences = Sequence[tuple[int, ...]]
ROOM = (340, 200)  # about the pixels that a drawing gets


def object_figure(drawing: Drawing, parts: Mapping[int, Occurrences], chosen: int, equal: bool) -> Figure:
    """`parts` gives the places of each shared part by its id. They are tinted, and the `chosen` one is solid."""
    xy, texts = drawing.xy, np.array(drawing.labels, dtype=object)
    x, y = xy.T
    found = [set(places) for occurrences in parts.values() for places in occurrences]
    picked = [set(places) for places in parts.get(chosen, ())]
    shared, solid = (np.isin(np.arange(len(xy)), list(set().union(*sets))) for sets in (found, picked))
    edges = np.array(drawing.edges, dtype=int).reshape(-1, 2)
    lit = np.array([any({a, b} <= places for places in picked) for a, b in drawing.edges], dtype=bool)
    low, high = xy.min(axis=0) - 0.55, xy.max(axis=0) + 0.55
    size = float(np.clip(0.9 * (ROOM / (high - low)).min(), 12, 35))
    symbol = "circle" if equal and len(edges) else "square"
    font = min(0.55 * size, 17) if max(map(len, texts)) < 3 else 12.5
    traces = [
        segments(*_ends(xy, edges[rows]), colour, width)
        for rows, colour, width in ((~lit, FAINT, 1.5), (lit, ACCENT, 3.5))
    ]
    traces += [
        markers(*xy.T, PAPER, symbol, size, outline=FAINT),
        markers(x[shared & ~solid], y[shared & ~solid], translucent(ACCENT, 0.3), symbol, size, width=0),
        markers(x[solid], y[solid], ACCENT, symbol, size, width=0),
        labels(x[~solid], y[~solid], list(texts[~solid]), INK, font),
        labels(x[solid], y[solid], list(texts[solid]), PAPER, font),
    ]
    # Unseen marks carry the ids, so that pointing at a part rings its nodes. The largest part is on top.
    pairs = [(id_, node) for id_ in reversed(parts) for places in parts[id_] for node in places]
    ids, nodes = np.array(list(dict.fromkeys(pairs)), dtype=int).reshape(-1, 2).T
    traces.append(markers(x[nodes], y[nodes], size=size - 8, opacity=0, ids=ids))
    across, up = (axis("", span, visible=False) for span in zip(low, high, strict=True))
    return figure(traces, across, up, equal=equal)


def _ends(xy: Matrix, edges: Matrix) -> Matrix:
    return xy[edges].reshape(-1, 4).T
