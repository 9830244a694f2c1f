"""A string, a tree or a graph, with the parts that it shares with another one lit."""

from collections.abc import Mapping, Sequence

import numpy as np

from kviz.arrays import Vector
from kviz.stage.frame import axis, figure
from kviz.stage.protocol import Figure, Trace
from kviz.stage.style import ACCENT, FAINT, INK, PAPER, translucent
from kviz.stage.traces import labels, line, markers, segments
from kviz.topics.kernels.maths.diagrams import Diagram

Occurrences = Sequence[tuple[int, ...]]
LEAST_SPAN = np.array([6.0, 3.4])  # so that a small object is not blown up

# Outlines are in the diagram's own units, so nodes stay apart in a panel of any size. NaN ends each one.
_BOX = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [np.nan, np.nan]])
_TURN = np.append(np.linspace(0, 2 * np.pi, 24), np.nan)
OUTLINES = {
    "strings": _BOX * (0.45, 0.45),
    "trees": _BOX * (0.47, 0.32),
    "graphs": 0.33 * np.column_stack([np.cos(_TURN), np.sin(_TURN)]),
}


def _edge_lines(diagram: Diagram, picked: list[set[int]]) -> list[Trace]:
    """Faint edges, then bold ones: those that lie within one of the `picked` sets of nodes."""
    x, y = diagram.xy.T
    a, b = np.array(diagram.edges, dtype=int).reshape(-1, 2).T
    lit = np.array([any(set(edge) <= places for places in picked) for edge in diagram.edges], dtype=bool)
    return [
        segments(x[a[~lit]], y[a[~lit]], x[b[~lit]], y[b[~lit]], FAINT, width=1.5),
        segments(x[a[lit]], y[a[lit]], x[b[lit]], y[b[lit]], ACCENT, width=3.5),
    ]


def _is_in_any(count: int, sets: list[set[int]]) -> Vector:
    """For each of so many nodes, whether one of the sets holds it."""
    return np.isin(np.arange(count), [node for nodes in sets for node in nodes])


def object_figure(
    kind: str, diagram: Diagram, parts: Mapping[int, Occurrences], chosen: int, *, zoom: float = 1
) -> Figure:
    """`parts` gives the places of each shared part by its id. They are tinted, and the `chosen` one is solid.

    `zoom` enlarges the text, for a larger panel.
    """
    xy = diagram.xy
    texts = np.array(diagram.labels, dtype=object)
    x, y = xy.T
    found = [set(places) for occurrences in parts.values() for places in occurrences]
    picked = [set(places) for places in parts.get(chosen, ())]
    shared, solid = _is_in_any(len(xy), found), _is_in_any(len(xy), picked)
    centre = (xy.min(axis=0) + xy.max(axis=0)) / 2
    span = np.maximum(np.ptp(xy, axis=0) + 1, LEAST_SPAN)
    largest_font = 17 if max(map(len, texts)) < 3 else 12.5
    font = zoom * float(np.clip(min(220 / span[0], 90 / span[1]), 7, largest_font))

    def nodes(rows: Vector, fill: str, border: str) -> Trace:
        corners = (xy[rows, None] + OUTLINES[kind]).reshape(-1, 2)
        return line(corners[:, 0], corners[:, 1], border, width=1, inside=fill)

    # Unseen marks carry the ids, so that pointing at a part rings its nodes. The first part is on top.
    pairs = [(id_, node) for id_ in list(parts)[::-1] for places in parts[id_] for node in places]
    ids, places = np.array(list(dict.fromkeys(pairs)), dtype=int).reshape(-1, 2).T
    traces = [
        *_edge_lines(diagram, picked),
        nodes(~solid, PAPER, FAINT),
        nodes(shared & ~solid, translucent(ACCENT, 0.3), FAINT),
        nodes(solid, ACCENT, ACCENT),
        labels(x[~solid], y[~solid], list(texts[~solid]), INK, size=font),
        labels(x[solid], y[solid], list(texts[solid]), PAPER, size=font),
        markers(x[places], y[places], size=font + 4, opacity=0, ids=ids),
    ]
    across, up = (
        axis("", ends, visible=False) for ends in zip(centre - span / 2, centre + span / 2, strict=True)
    )
    return figure(traces, across, up, equal=kind != "trees")
