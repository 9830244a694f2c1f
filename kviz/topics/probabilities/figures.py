"""Pictures of probabilities: reliability, Newton's paths, Platt's sigmoid and its likelihood."""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit

from kviz.arrays import Matrix, Vector
from kviz.data.wording import counted
from kviz.experiment.sources import Points
from kviz.metrics.calibration import Reliability
from kviz.models.platt import Platt
from kviz.shared_panels.plane import class_marks, mark_size, thinned
from kviz.shared_panels.ranking_figures import UNIT_TICKS
from kviz.stage.frame import axis, figure
from kviz.stage.protocol import Figure, Trace
from kviz.stage.protocol.figures import Colour, ColourScale, Dash, Symbol
from kviz.stage.style import ACCENT, FAINT, GOLD, GOOD, INK, MUTED, PAPER, SERIES, translucent
from kviz.stage.sweep import round_up
from kviz.stage.traces import contour, heatmap, labels, line, markers, rule, segments
from kviz.topics.probabilities.maths.likelihood import flips, observed_shares
from kviz.topics.probabilities.maths.probabilities import NewtonPath

Span = tuple[float, float]
STEEPNESS_HANDLE = 1.4  # the log-odds at which the handle for A stands


def probability_shading(
    xs: Vector, ys: Vector, log_odds: Matrix, *, bar: bool = True, title: str = "probability p"
) -> Trace:
    return heatmap(xs, ys, expit(log_odds), low=0, high=1, title=title, bar=bar)


def flip_rings(X: Matrix, flipped: Vector, size: float, name: str | None = None) -> Trace:
    """Draw a ring around each `flipped` point that `class_marks` draws."""
    kept = thinned(len(flipped))
    x, y = X[kept[flipped[kept]]].T
    return markers(x, y, INK, symbol="circle-open", size=1.85 * size, width=1.3, name=name)


def _reliability_frame(traces: list[Trace], *, is_small: bool) -> Figure:
    ends = (-0.05, 1.05)
    name = None if is_small else "accurate probabilities"
    x, y = (
        ("predicted p", "observed") if is_small else ("predicted probability", "observed share of positives")
    )
    return figure(
        [line([0, 1], [0, 1], MUTED, width=1.2, dash="dash", name=name), *traces],
        axis(x, ends, ticks=UNIT_TICKS),
        axis(y, ends, ticks=UNIT_TICKS),
    )


def reliability_figure(bins: Reliability, *, is_small: bool) -> Figure:
    hover = [f"{counted(count, 'point')}, share positive" for count in bins.sizes.tolist()]
    name = None if is_small else "a group of points"
    traces = [
        segments(bins.predicted, bins.low, bins.predicted, bins.high, translucent(ACCENT, 0.3), width=2),
        line(bins.predicted, bins.observed, ACCENT, width=1.8),
        markers(bins.predicted, bins.observed, ACCENT, size=8, hover=hover, values=bins.observed, name=name),
    ]
    return _reliability_frame(traces, is_small=is_small)


def overlaid_reliability(named: Mapping[str, Reliability]) -> Figure:
    symbols: tuple[Symbol, ...] = ("circle", "square", "diamond", "x")
    traces = []
    for (name, bins), colour, symbol in zip(named.items(), SERIES, symbols, strict=False):
        traces += [
            line(bins.predicted, bins.observed, colour, width=1.8),
            markers(bins.predicted, bins.observed, colour, symbol=symbol, name=name),
        ]
    return _reliability_frame(traces, is_small=False)


def _newton_steps(path: NewtonPath, start: str, colour: Colour, dash: Dash, symbol: Symbol) -> list[Trace]:
    steps = len(path.loss) - 1
    hover = [f"step {step}, objective" for step in range(steps + 1)]
    name = f"from {start}: {counted(steps, 'Newton step')}"
    return [
        line(path.squared_norm, path.loss, colour, width=2.2, dash=dash, name=name),
        markers(path.squared_norm, path.loss, colour, symbol=symbol, hover=hover, values=path.objective),
    ]


def path_figure(warm: NewtonPath, cold: NewtonPath) -> Figure:
    traces = [
        *_newton_steps(warm, start="the SVM", colour=ACCENT, dash="solid", symbol="square"),
        *_newton_steps(cold, start="w = 0", colour=GOOD, dash="dash", symbol="circle"),
        markers(warm.squared_norm[-1:], warm.loss[-1:], GOLD, symbol="star", size=15, name="minimum"),
    ]
    top = 1.12 * max(warm.loss.max(), cold.loss.max())
    return figure(traces, axis("‖w‖²"), axis("loss", (-0.05 * top, top)))


def score_span(scores: Vector, limit: float = np.inf) -> Span:
    """Round ends that hold f = 0 and all but far outliers, and reach little beyond ± `limit`."""
    reach = min(np.abs(scores).max(), 4 * np.quantile(np.abs(scores), 0.9), limit)
    low, high = (round_up(float(np.clip(end, reach / 2, reach))) for end in (-scores.min(), scores.max()))
    return -low, high


def pivot_of(link: Platt, span: Span) -> float:
    """The boundary, or the score on the axis that is nearest to it."""
    return float(np.clip(link.boundary or 0.0, *span))


def _handles(link: Platt, span: Span) -> list[Trace]:
    """The handles: B on the boundary, and A on the upper bend, or on the lower one if it has more room."""
    pivot = pivot_of(link, span)
    width = span[1] - span[0]
    reach = float(np.clip(STEEPNESS_HANDLE / abs(link.a) if link.a else np.inf, 0.01 * width, 0.4 * width))
    upper = pivot + (reach if link.a >= 0 else -reach)
    beside = upper if span[0] <= upper <= span[1] else 2 * pivot - upper
    handles = (
        ("A", beside, "steepen", "Drag to make the curve steeper or flatter"),
        ("B", pivot, "shift", "Drag to move the curve sideways"),
    )
    traces = []
    for name, x, action, hover in handles:
        y = float(link.probability(x))
        traces += [
            markers([x], [y], ACCENT, size=23, width=1.5, handle=action, hover=hover),
            labels([x], [y], [name], PAPER, size=15),
        ]
    return traces


def _target_lines(targets: Vector) -> list[Trace]:
    low, high = targets.min(), targets.max()
    name = f"targets {low:.2g} and {high:.3g}"
    return [rule(y=low, colour=MUTED, width=1), rule(y=high, colour=MUTED, width=1, name=name)]


def sigmoid_figure(
    points: Points, scores: Vector, targets: Vector | None, link: Platt, span: Span, title: str
) -> Figure:
    """Positives above the sigmoid's range and negatives below it, each at its score."""
    y, ids = points.train.y, points.ids("train")
    scatter = 0.56 + 0.13 * (ids * 0.618034 % 1)
    X = np.column_stack([np.clip(scores, *span), 0.5 + y * scatter])
    size = 0.75 * mark_size(len(y))
    f = np.linspace(*span, 400)
    pivot = pivot_of(link, span)
    middles, shares = observed_shares(scores, y)
    traces = [
        line([0, pivot, pivot, 0], [-1, -1, 2, 2], ACCENT, width=0, inside=translucent(ACCENT, 0.1)),
        *([] if targets is None else _target_lines(targets)),
        rule(x=0, width=1.6, dash="dash"),
        rule(x=link.boundary, colour=ACCENT, width=1.6) if link.boundary == pivot else None,
        line(f, expit(f), MUTED, width=2, dash="dot", name="θ(f)"),
        *class_marks(points.train, ids, scores, legend=False, size=size, X=X, width=0.6),
        flip_rings(X, flips(scores, link), size),
        line(f, link.probability(f), ACCENT, width=3.5, name="θ(A·f + B)"),
        markers(
            middles, shares, GOOD, symbol="diamond", name="share of positives", hover="share", values=shares
        ),
        *_handles(link, span),
    ]
    pad = 0.02 * (span[1] - span[0])
    x_axis = axis(title, (span[0] - pad, span[1] + pad))
    return figure(traces, x_axis, axis("probability p", (-0.24, 1.24), ticks=UNIT_TICKS, grid=False))


def _likelihood_shading(a: Vector, b: Vector, heights: Matrix, top: float) -> Trace:
    """All heights from `top` upwards get the same colour."""
    scale: ColourScale = [(0, PAPER), (1, translucent(ACCENT, 0.6))]
    return heatmap(
        a, b, heights, low=top - 0.5, high=top, scale=scale, title="mean log-likelihood", bar=False
    )


def likelihood_up_to(a: Vector, b: Vector, heights: Matrix, level: float) -> list[Trace]:
    """The log-likelihood, with one line around all that is above `level`. It does not show the maximum."""
    return [_likelihood_shading(a, b, heights, level), contour(a, b, heights, level, INK, width=1.5)]


def whole_likelihood(a: Vector, b: Vector, heights: Matrix, best: Platt | None) -> list[Trace]:
    """The log-likelihood with its contours, and a star at its maximum if it has one."""
    top = float(heights.max())
    traces = [
        _likelihood_shading(a, b, heights, top),
        *(contour(a, b, heights, top - drop, PAPER, width=1) for drop in (0.01, 0.04, 0.1, 0.2)),
        *(contour(a, b, heights, top - drop, FAINT, width=1) for drop in (0.4, 0.8, 1.6)),
    ]
    if best is not None:
        traces.append(
            markers([best.a], [best.b], PAPER, symbol="star", size=28, outline=INK, hover="most likely")
        )
    return traces


def likelihood_figure(a: Vector, b: Vector, traces: list[Trace], link: Platt) -> Figure:
    """A dot at the present A and B, over these traces. A dot beyond the axes is drawn at their edge."""
    here = np.clip([link.a], a[0], a[-1]), np.clip([link.b], b[0], b[-1])
    x, y = axis("steepness A", (a[0], a[-1]), grid=False), axis("shift B", (b[0], b[-1]), grid=False)
    return figure([*traces, markers(*here, INK, size=11, width=1.5, handle="place")], x, y, plane="place")
