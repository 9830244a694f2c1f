"""The band along the bottom of every tab: the scores on one axis or as two normal curves, with τ to drag."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from kviz.metrics.ranking import Ranking
from kviz.shared_panels import measures
from kviz.stage.frame import axis, figure
from kviz.stage.nodes import span, strong, value
from kviz.stage.protocol import Figure, Node, Panel, Sweep, Trace
from kviz.stage.protocol.figures import Symbol
from kviz.stage.style import CLASS_COLOUR, INK, PAPER, translucent
from kviz.stage.sweep import AT_TAU, TAU_SHOWN
from kviz.stage.traces import labels, line, markers, rule
from kviz.topics.thresholds.maths.score_lists import Bell
from kviz.topics.thresholds.measure_figures import with_traces
from kviz.topics.thresholds.phrases import shortened
from kviz.topics.thresholds.scores import Scores

CLASS_NAMES = {1: "positives", -1: "negatives"}
HEADROOM = 1.2
MOST_RATIO = 5  # of two peaks that are drawn to scale. Beyond it, the lower curve would be too flat to see


def band_panel(
    scores: Scores,
    sweep: Sweep,
    *,
    changed: Ranking | None = None,
    extra: Iterable[Trace] = (),
    share: float | None = None,
    names: Mapping[int, str] = CLASS_NAMES,
) -> Panel:
    """The page's scores, or those that a tab has `changed`.

    With a `share` of positives, the area under each normal curve is in proportion to its class.
    """
    panel = measures.scores_panel(changed or scores.ranking, scores.ids, sweep, scores.tag)
    if scores.bells and not scores.is_edited and changed is None:
        hint = "Drag ◆ to move a curve, and ■ to widen it."
        if share is not None:
            cut = " The taller curve is cut off." if _is_cut_off(scores.bells, share) else ""
            hint = f"Each area is the size of its class.{cut}"
        panel = replace(
            panel,
            figure=_bells_figure(scores.bells, sweep.range, share=share, names=names),
            headline=[
                f"{hint} Predicted positive if score {scores.direction.symbol} τ = ",
                strong(value(TAU_SHOWN, metric="tau")),
            ],
            alt="Two normal curves of scores, with handles for their separation and spread, and for τ.",
        )
    if column := scores.column:
        title = f"Scores in “{shortened(column.score_name)}”, with ▲ = {shortened(column.class_names[1])}"
        panel = replace(panel, title=title)
    headline = [*band_remarks(scores), *panel.headline]
    return replace(with_traces(panel, above=extra), headline=headline)


def band_remarks(scores: Scores) -> list[Node]:
    """Only the warnings and the notes, for a band with no room for more."""
    warnings = []
    if scores.is_edited:
        warnings.append("Edited by you. ")
    if scores.experiment and not scores.experiment.model.converged_:
        warnings.append("Not converged. ")
    return [span(*warnings, tone="bad"), *(span(f"{note} ", tone="muted") for note in scores.notes)]


def band_height(scores: Scores, *, to_scale: bool = False) -> str:
    if not scores.bells:
        return "7.4em"
    return "11em" if to_scale else "9.5em"


def _areas(share: float | None) -> dict[int, float]:
    return {1: 1.0, -1: 1.0} if share is None else {1: share, -1: 1 - share}


def _peaks(bells: Mapping[int, Bell], share: float | None) -> list[float]:
    return [_areas(share)[sign] * float(bell.density(bell.mean)) for sign, bell in bells.items()]


def _is_cut_off(bells: Mapping[int, Bell], share: float | None) -> bool:
    peaks = _peaks(bells, share)
    return share is not None and max(peaks) > HEADROOM * MOST_RATIO * min(peaks)


def _bells_figure(
    bells: Mapping[int, Bell], ends: Sequence[float], *, share: float | None, names: Mapping[int, str]
) -> Figure:
    """A curve for each label, 1 and then −1, to scale if there is a `share` of positives.

    The part that is predicted positive is filled.
    """
    xs = np.linspace(ends[0], ends[1], 1401)
    areas, peaks = _areas(share), _peaks(bells, share)
    top = HEADROOM * (max(peaks) if share is None else min(max(peaks), MOST_RATIO * min(peaks)))
    traces = []
    for sign, bell in bells.items():
        colour, heights = CLASS_COLOUR[sign], areas[sign] * bell.density(xs)
        traces += [
            line(xs, heights, colour, under=translucent(colour, 0.06)),
            line(xs, heights, colour, width=0, under=translucent(colour, 0.3), when=(xs, True)),
            _class_label(sign, names[sign], ends, height=0.8 * top),
        ]
    knob = (0.15 if share is None else 0.75) * top
    traces += [
        _handles(bells, areas=areas, highest=top),
        rule(x=AT_TAU, width=2.5),
        markers([AT_TAU], [knob], INK, size=21),
        labels([AT_TAU], [knob], ["τ"], PAPER, size=15),
    ]
    return figure(traces, axis("", ends), axis("", (0, top), ticks={}), tau="x")


def _class_label(sign: int, name: str, ends: Sequence[float], height: float) -> Trace:
    colour = CLASS_COLOUR[sign]
    if sign == 1:
        return labels([0.97 * ends[1]], [height], [f"▲ {name}"], colour, size=15, position="middle left")
    return labels([0.97 * ends[0]], [height], [f"● {name}"], colour, size=15, position="middle right")


def _handles(bells: Mapping[int, Bell], *, areas: Mapping[int, float], highest: float) -> Trace:
    """The two peaks, then the two outer shoulders. Those above `highest` are left out."""
    peaks = [(sign, bell.mean) for sign, bell in bells.items()]
    shoulders = [(sign, bell.mean + sign * bell.spread) for sign, bell in bells.items()]
    handles = peaks + shoulders
    heights = np.array([areas[sign] * bells[sign].density(x) for sign, x in handles])
    symbols: list[Symbol] = ["diamond", "diamond", "square", "square"]
    return markers(
        [x for _, x in handles],
        np.where(heights < highest, heights, np.nan),
        [CLASS_COLOUR[sign] for sign, _ in handles],
        symbol=symbols,
        size=12,
        handle="bell",
        hover=["distance", "distance", "spread", "spread"],
    )
