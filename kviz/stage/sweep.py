"""Makes the sweep of a ranking, and the stand-ins for numbers that follow τ."""

from dataclasses import replace
from typing import Literal

import numpy as np

from kviz.metrics.confusion import CellName, MeasureName
from kviz.metrics.direction import direction_of
from kviz.metrics.operating import tau_of
from kviz.metrics.ranking import Ranking
from kviz.stage.frame import is_flat
from kviz.stage.protocol import Figure, Live, Panel, Scene, Sweep, Trace


def at(column: CellName | MeasureName | Literal["tau", "tau_shown"]) -> Live:
    """Stands for a count or a measure at the current τ. Use it for a coordinate, a level or a number.

    For a column that a view has added, use `sweep.at`.
    """
    return {"$": column}


AT_TAU = at("tau")  # τ itself
TAU_SHOWN = at("tau_shown")  # τ as the screen gives it: a probability if the sweep has a sigmoid
# `value` prints either of them as the slider's box does, whatever its form.


def round_up(size: float) -> float:
    """The next of 1, 1.5, 2, 3, 5, 7, 10, 15, …, so that a scale holds still under small changes."""
    if not 1e-300 < size < 1e300:
        return 1.0
    unit = 10.0 ** np.floor(np.log10(size))
    return float(f"{unit * next(s for s in (1, 1.5, 2, 3, 5, 7, 10, 15) if s * unit >= size):.2g}")


def sweep_of(shown: Ranking, *others: Ranking, centred: bool = True) -> Sweep:
    """The columns of `shown.table`, with a row for each distinct score of any of the rankings.

    A model's scores are `centred` on zero. Anyone else's scores get a range that just holds them.
    """
    sign, thresholds = direction_of(shown).sign, shown.thresholds
    if others:
        thresholds = np.unique(np.concatenate([r.thresholds for r in (shown, *others)]))[::-sign]
    finite = shown.thresholds[np.isfinite(shown.thresholds)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)
    if centred:
        limit = round_up(1.02 * max(-low, high))
        span, home = (-limit, limit), 0.0
    else:
        pad = 0.06 * (high - low) or 0.5
        span, home = (low - pad, high + pad), _off_the_scores(shown, _usual_threshold(shown, low, high))
    rows = np.r_[0, shown.rows(thresholds)] if others else slice(None)
    columns = {name: column[rows] for name, column in shown.table.items()}
    return Sweep(thresholds=thresholds, columns=columns, range=span, home=home, sign=sign)


def fits_log_axis(ranking: Ranking) -> bool:
    """No score is negative, and some can be placed. Zeros stand at the end of the axis."""
    scores = ranking.thresholds
    return bool(scores.min() >= 0 and ((scores > 1e-280) & (scores < 1e280)).any())


def on_log_axis(sweep: Sweep) -> Sweep:
    """The sweep of a ranking that `fits_log_axis`, with a logarithmic range that just holds its scores."""
    placed = sweep.thresholds[(sweep.thresholds > 1e-280) & (sweep.thresholds < 1e280)]
    low, high = np.log10([placed.min(), placed.max()])
    pad = min(0.06 * (high - low), 1.0) or 0.5
    return replace(sweep, range=(float(10 ** (low - pad)), float(10 ** (high + pad))), log=True)


def following_direction(scene: Scene) -> Scene:
    """Makes the `when` and `outcomes` of the scene's traces mean "predicted positive", in either direction."""
    if scene.sweep is None or scene.sweep.sign == 1:
        return scene
    return replace(scene, panels=[_low_first_panel(panel) for panel in scene.panels])


def _low_first_panel(panel: Panel) -> Panel:
    if not is_flat(panel.figure):
        return panel
    traces = [turned for trace in panel.figure["data"] for turned in _low_first_traces(trace)]
    return replace(panel, figure=Figure(data=traces, layout=panel.figure["layout"]))


def _low_first_traces(trace: Trace) -> list[Trace]:
    """The stage asks whether a number is ≥ τ. A score is ≤ τ exactly when the float just below it is not."""
    meta = trace["meta"].copy()
    if when := meta.get("when"):
        meta["when"] = np.nextafter(when[0], -np.inf), not when[1]
    outcomes, scores = meta.pop("outcomes", None), trace.get("customdata")
    if outcomes is None or scores is None:
        return [{**trace, "meta": meta}]
    lit: Trace = {**trace, "customdata": np.nextafter(scores, -np.inf)}
    lit["meta"] = {**meta, "outcomes": (outcomes[1], outcomes[0])}
    if lit.pop("hovertext", None) is None:
        return [lit]
    lit["meta"].pop("ids", None)
    return [lit, {**trace, "meta": meta}]  # a tooltip must give the score itself


def _usual_threshold(ranking: Ranking, low: float, high: float) -> float:
    """0 for signed scores, ½ for probabilities, and otherwise the median score."""
    if low < 0 < high:
        return 0.0
    if 0 <= low < 0.5 < high <= 1:
        return 0.5
    return float(np.clip(ranking.scores[ranking.order[len(ranking.order) // 2 - 1]], low, high))


def _off_the_scores(ranking: Ranking, tau: float) -> float:
    """τ itself, or if it equals a score, a τ between two scores that gives the same counts."""
    return tau_of(ranking, int(ranking.rows(tau))) if tau in ranking.thresholds else tau
