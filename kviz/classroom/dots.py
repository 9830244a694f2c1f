"""The whole class on one picture: each student's value of a setting, as a dot on the curves that follow it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from kviz.data.wording import counted
from kviz.experiment.settings import TAU
from kviz.stage.frame import is_flat
from kviz.stage.protocol import Figure, Scene, Trace
from kviz.stage.protocol.classroom import Tally
from kviz.stage.protocol.figures import Coordinates
from kviz.stage.style import TEAL
from kviz.stage.traces import marks_at

LEGEND = "the class (a larger dot is more students)"
_ONE_STUDENT, _LARGEST = 16, 48  # pixels across

Places = list[tuple[float, float]]


def _at_thresholds(mark: Trace, scene: Scene, taus: list[float]) -> Places:
    """Where a mark that follows τ would be at each of these."""
    columns = [_column_of(mark[name]) for name in ("x", "y")]
    return [(row[columns[0]], row[columns[1]]) for row in map(scene.row, taus)]


def _on_curve(curve: Trace, values: list[float], *, is_log: bool) -> Places:
    order = np.argsort(np.asarray(curve["x"]))
    x, y = np.asarray(curve["x"], float)[order], np.asarray(curve["y"], float)[order]
    if len(x) == 0:
        return []
    with np.errstate(all="ignore"):
        wanted, known = (np.log(values), np.log(x)) if is_log else (np.array(values), x)
    heights = np.interp(wanted.round(9), known.round(9), y, left=np.nan, right=np.nan)
    return list(zip(values, heights, strict=True))


def _column_of(coordinates: Coordinates | None) -> str:
    """The sweep's column, if these are the coordinates of one mark that follows τ."""
    match coordinates:
        case [{"$": str(column)}]:
            return column
    return ""


def _follows_tau(trace: Trace) -> bool:
    """Whether it is a mark that moves along a curve. One that moves along an axis would repeat the slider."""
    return trace.get("mode") == "markers" and all(_column_of(trace[name]) for name in ("x", "y"))


def _places(figure: Figure, scene: Scene, setting: str, values: list[float]) -> Iterator[Places]:
    for trace in figure["data"]:
        if setting == TAU.name and _follows_tau(trace):
            yield _at_thresholds(trace, scene, values)
        elif trace["meta"].get("setting") == setting:
            yield _on_curve(trace, values, is_log=figure["layout"]["xaxis"]["type"] == "log")


def _dots(places: Places, votes: list[int], *, name: str | None) -> Trace:
    """Students at the same place share one dot, whose area grows with their number."""
    students = Counter[tuple[float, float]]()
    for place, count in zip(places, votes, strict=False):
        students[place] += count
    counts = np.array(list(students.values()), float)
    unit = min(_ONE_STUDENT, _LARGEST / np.sqrt(counts.max(initial=1)))
    return marks_at(
        np.array(list(students), float),
        TEAL,
        size=np.maximum(unit * np.sqrt(counts), _ONE_STUDENT / 2),
        opacity=0.6,
        hover=[counted(int(count), "student") for count in counts],
        name=name,
    )


def with_dots(scene: Scene, setting: str, tally: Tally) -> Scene:
    """The first figure that has the dots names them in its legend."""
    values, votes = [float(value) for value, _ in tally], [count for _, count in tally]
    legends = iter([LEGEND])
    panels = []
    for panel in scene.panels:
        if tally and is_flat(figure := panel.figure):
            found = _places(figure, scene, setting, values)
            dots = [_dots(places, votes, name=next(legends, None)) for places in found]
            panel = replace(panel, figure=Figure(data=[*figure["data"], *dots], layout=figure["layout"]))
        panels.append(panel)
    return replace(scene, panels=panels)
