"""Cuts a scene down to what a screen can show and a pointer can tell apart. Every number that stays is exact."""

from dataclasses import replace
from typing import Any

import numpy as np

from kviz.arrays import Vector
from kviz.stage.frame import is_flat
from kviz.stage.protocol import Axis, Figure, Panel, Scene, Sweep, Trace
from kviz.stage.protocol.figures import Cells
from kviz.stage.protocol.sweep import Gaps

MOST_WHOLE = 1000  # a sweep or a line with no more rows or vertices is sent whole
STOPS = 400  # at most so many rows are kept along τ's slider, and as many along the ROC curve
PASSING_STOPS = 100  # along the slider, while something else is dragged
NEIGHBOURS = 12  # scores on each side of τ, for steps that pass one score at a time
PIXELS = 800  # a line keeps a vertex whenever it has gone this share of an axis
MOST_WHOLE_CELLS = 5000  # along one side of a grid of items


def thinned_scene(scene: Scene, tau: float, *, is_settled: bool) -> Scene:
    sweep = scene.sweep and _thinned_sweep(scene.sweep, tau, is_settled=is_settled)
    return replace(scene, panels=[_thinned_panel(panel) for panel in scene.panels], sweep=sweep)


def _thinned_sweep(sweep: Sweep, tau: float, *, is_settled: bool) -> Sweep:
    """While something else is dragged, τ stands still. It needs a few stops only until the next answer."""
    last = len(sweep.thresholds)
    if is_settled and last <= MOST_WHOLE:
        return sweep
    wanted = [np.array([0, last]), _neighbours(sweep, sweep.row(tau))]
    if is_settled:
        wanted += [_along_slider(sweep, STOPS), _along_curve(sweep)]
    else:
        wanted.append(_along_slider(sweep, PASSING_STOPS))
    rows = np.unique(np.clip(np.concatenate(wanted), 0, last))
    return replace(
        sweep,
        thresholds=sweep.thresholds[rows[1:] - 1],
        columns={name: column[rows] for name, column in sweep.columns.items()},
        gaps=Gaps(next_scores=sweep.thresholds[rows[:-1]], tau=tau),
    )


def _neighbours(sweep: Sweep, row: int) -> Vector:
    """This row, and those on both sides of the nearest changes in the counts. Other points' scores make rows too."""
    if "tp" not in sweep.columns:
        return row + np.arange(-NEIGHBOURS, NEIGHBOURS + 1)
    changes = np.flatnonzero(np.diff(sweep.columns["tp"] + sweep.columns["fp"]))
    place = int(np.searchsorted(changes, row))
    nearest = changes[max(place - NEIGHBOURS, 0) : place + NEIGHBOURS]
    return np.concatenate([[row], nearest, nearest + 1])


def _along_slider(sweep: Sweep, stops: int) -> Vector:
    """The rows of evenly spaced values of τ, which are round numbers unless the slider is logarithmic."""
    low, high = sweep.range
    if sweep.log:
        taus = np.geomspace(low, high, stops)
    else:
        least = max(high / stops - low / stops, 1e-300)
        unit = 10.0 ** np.floor(np.log10(least))
        step = unit * next(factor for factor in (1, 2, 5, 10, 20) if factor * unit >= least)
        taus = (np.floor(low / step) + np.arange(stops + 2)) * step
    return np.searchsorted(-sweep.sign * sweep.thresholds, -sweep.sign * taus, side="right")


def _along_curve(sweep: Sweep) -> Vector:
    """Rows that are evenly spaced along the ROC curve, or among all rows if the sweep has no counts."""
    if "tp" in sweep.columns:
        tp, fp = sweep.columns["tp"], sweep.columns["fp"]
        length = tp / tp[-1] + fp / fp[-1]
    else:
        length = np.arange(len(sweep.thresholds) + 1)
    return np.searchsorted(length, np.linspace(0, length[-1], STOPS))


def _thinned_panel(panel: Panel) -> Panel:
    if not is_flat(panel.figure):
        return panel
    layout = panel.figure["layout"]
    traces = [_thinned_line(trace, layout["xaxis"], layout["yaxis"]) for trace in panel.figure["data"]]
    if cells := layout["meta"].get("cells"):
        layout = {**layout, "meta": {**layout["meta"], "cells": _thinned_cells(cells)}}
    return replace(panel, figure=Figure(data=traces, layout=layout))


def _thinned_line(trace: Trace, x_axis: Axis, y_axis: Axis) -> Trace:
    """Keeps both ends of every segment that can be seen, and every break."""
    x, y = trace["x"], trace["y"]
    if not (isinstance(x, np.ndarray) and isinstance(y, np.ndarray)):
        return trace
    if trace.get("mode") != "lines" or len(x) <= MOST_WHOLE:
        return trace
    lengths = _steps_in_pixels(x, x_axis) + _steps_in_pixels(y, y_axis)
    is_long = ~(lengths < 1)  # or broken
    kept = np.r_[True, np.diff(np.floor(np.cumsum(np.where(is_long, 1, lengths))), prepend=0) > 0]
    kept[:-1] |= is_long
    kept[-1] = True
    meta = trace["meta"].copy()
    if (taus := meta.get("taus")) is not None:
        meta["taus"] = np.asarray(taus)[kept]
    if when := meta.get("when"):
        meta["when"] = np.asarray(when[0])[kept], when[1]
    return {**trace, "x": x[kept], "y": y[kept], "meta": meta}


def _steps_in_pixels(values: Any, axis: Axis) -> Vector:
    start, end = axis["range"]
    with np.errstate(all="ignore"):
        places = np.log10(values) if axis["type"] == "log" else values
        return np.abs(np.diff(places) * (PIXELS / np.float64(end - start)))


def _thinned_cells(cells: Cells) -> Cells:
    """Keeps the item in the middle of each pixel, so a cell under the pointer is still a real pair."""

    def thinned(values: Vector) -> Vector:
        if len(values) <= MOST_WHOLE_CELLS:
            return values
        return values[((np.arange(PIXELS) + 0.5) * len(values) / PIXELS).astype(int)]

    scores = cells["scores"] and (thinned(cells["scores"][0]), thinned(cells["scores"][1]))
    return {**cells, "x": thinned(cells["x"]), "y": thinned(cells["y"]), "scores": scores}
