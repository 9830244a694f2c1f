"""The panels of Platt by hand."""

import numpy as np

from kviz.arrays import Vector
from kviz.experiment.cache import cached
from kviz.metrics.calibration import log_loss
from kviz.metrics.ranking import Ranking
from kviz.models.platt import Platt, platt_targets
from kviz.shared_panels.measures import SPLIT_TAG, loss_value
from kviz.shared_panels.plane import class_marks, mark_size
from kviz.shared_panels.surface import data_notes, plane_panel
from kviz.stage.controls import button
from kviz.stage.nodes import equation, grid, span, strong, table, text, tile, value
from kviz.stage.protocol import Node, Panel, Patch
from kviz.stage.screen import simple_only, under_more
from kviz.stage.style import ACCENT, INK
from kviz.stage.traces import contour
from kviz.topics.probabilities import figures
from kviz.topics.probabilities.maths.likelihood import flips, log_likelihood_grid
from kviz.topics.probabilities.maths.probabilities import SIGMOID, quality
from kviz.topics.probabilities.platt_state import FIT, FOLDS, SMOOTH, PlattState, Way

GRID_SIZE = 41

_log_likelihood_grid = cached(log_likelihood_grid)


def sigmoid_panel(state: PlattState, *, shows_targets: bool) -> Panel:
    points = state.experiment.points
    link = state.link
    targets = platt_targets(points.train.y > 0, state.way.smooth) if shows_targets else None
    title = "cross-validated score f" if state.way.folds else "the SVM's own score f"
    if beyond := np.count_nonzero(state.scores != np.clip(state.scores, *state.f_span)):
        title += f" ({beyond:,} points lie further out)"
    figure = figures.sigmoid_figure(
        points, scores=state.scores, targets=targets, link=link, span=state.f_span, title=title
    )
    a, b = value(link.a, ".3g", metric="a"), value(link.b, ".3g", metric="b")
    return Panel(
        name="sigmoid",
        title="From score to probability",
        figure=figure,
        headline=["A = ", strong(a), ",  B = ", strong(b)],
        tag="training",
        alt="The sigmoid over the training scores, with a handle A for its steepness and a handle B to shift it.",
    )


def likelihood_panel(state: PlattState, *, now: float, highest: float, fitted: bool) -> Panel:
    """The map of the likelihood. It shows where the maximum is only once the user lets it fit."""
    a_values, b_values = (np.linspace(*ends, GRID_SIZE) for ends in state.window)
    heights = _log_likelihood_grid(
        state.scores, state.experiment.points.train.y, a_values, b_values, state.way.smooth
    )
    best = state.best.link if state.best.optimal else None
    top = [", highest ", value(highest, metric="best_log_likelihood")] if best else [", no maximum"]
    if fitted:
        key = "☆ the most likely A and B" if best else "● your A and B"
        traces = figures.whole_likelihood(a_values, b_values, heights, best)
    else:
        key = "● your A and B. Inside the line is better."
        traces = figures.likelihood_up_to(a_values, b_values, heights, now)
    return Panel(
        name="likelihood",
        title="Likelihood",
        figure=figures.likelihood_figure(a_values, b_values, traces, state.link),
        headline=[simple_only(span(key, tone="muted"))],
        body=[under_more(text("mean log-likelihood ", strong(loss_value(now, "log_likelihood")), *top))],
        tag="training",
        alt="The mean log-likelihood at each A and B. Click or drag to choose both.",
    )


def ways_panel(state: PlattState, split: str, fitted: bool) -> Panel:
    """The log loss of each way of fitting, as a button that chooses it."""
    y = state.experiment.points.part(split).y
    f = state.experiment.rankings[split].scores

    def cell(way: Way) -> Node:
        if way not in state.fits:
            return span("too few points", tone="muted")
        link, optimal = state.fits[way]
        name = f"log_loss_{'cv' if way.folds else 'own'}_{'smooth' if way.smooth else 'plain'}"
        label = loss_value(log_loss(y, link.log_odds(f)), name) if optimal else "no fit"
        chosen = Patch({FIT.name: True, FOLDS.name: way.folds, SMOOTH.name: way.smooth})
        return button(
            label, chosen, id=name, pressed=fitted and way == state.way, help="Fit A and B this way."
        )

    now, bare = (log_loss(y, link.log_odds(f)) for link in (state.link, SIGMOID))
    body = [
        grid(
            2,
            tile("θ(f)", loss_value(bare, "log_loss_sigmoid")),
            tile("θ(A·f + B)", loss_value(now, "log_loss"), tone="accent"),
        ),
        grid(
            "auto 1fr 1fr",
            span("targets:", tone="muted"),
            span("plain", tone="muted"),
            span("smoothed", tone="muted"),
            span("own scores", tone="muted"),
            cell(Way(folds=False, smooth=False)),
            cell(Way(folds=False, smooth=True)),
            span("five folds", tone="muted"),
            cell(Way(folds=True, smooth=False)),
            cell(Way(folds=True, smooth=True)),
        ),
    ]
    return Panel(name="ways", title="Log loss", body=body, tag=SPLIT_TAG[split])


def surface_panel(state: PlattState, split: str) -> Panel:
    points = state.experiment.points
    link = state.link
    xs, ys, z = state.experiment.grid
    part = points.part(split)
    ranking = state.experiment.rankings[split]
    flipped = flips(ranking.scores, link)
    log_odds = link.log_odds(z)
    size = 0.85 * mark_size(len(part.y))
    traces = [
        figures.probability_shading(xs, ys, log_odds),
        *class_marks(part, points.ids(split), ranking.scores, size=size),
        contour(xs, ys, log_odds, 0, ACCENT, width=3.5, name="Platt: p = ½"),
        contour(xs, ys, z, 0, INK, width=1.8, dash="dash", name="SVM: f = 0"),
        figures.flip_rings(part.X, flipped, size, "prediction changes"),
    ]
    body = [
        equation(r"p = \theta \, \Big( \sum_n A \alpha_n y_n K(x_n, x) + A b + B \Big)"),
        _boundaries_table(part.y, ranking, link),
    ]
    headline = [
        strong(value(int(flipped.sum()), "d", metric="flips")),
        f" of {len(flipped):,} predictions change  ",
        *data_notes(points, split),
    ]
    alt = "Platt's probability over the plane, both boundaries, and a ring on each point whose prediction changes."
    return plane_panel(
        points,
        traces,
        title="Two boundaries",
        body=[under_more(*body)],
        headline=headline,
        split=split,
        alt=alt,
    )


def _boundaries_table(y: Vector, ranking: Ranking, link: Platt) -> Node:
    def cells(name: str, boundary: float | None, predicted: Vector, auc: float) -> list[Node]:
        return [
            value(None if boundary is None else boundary + 0.0, ".3g", metric=f"{name}_boundary"),
            value(int(predicted.sum()), "d", metric=f"{name}_positives"),
            value(float(np.mean(predicted == ranking.positive)), metric=f"{name}_accuracy"),
            value(auc, metric=f"{name}_auc"),
        ]

    f = ranking.scores
    svm = cells("svm", boundary=0.0, predicted=f >= 0, auc=ranking.auc)
    platt = cells(
        "platt", boundary=link.boundary, predicted=link.log_odds(f) >= 0, auc=quality(y, f, link).auc
    )
    return table(
        ["", "boundary at f", "predicted positive", "accuracy", "AUC"], [["SVM", *svm], ["Platt", *platt]]
    )
