"""Platt by hand: drag A and B over the SVM's scores, watch the likelihood, then let it fit."""

import numpy as np

from kviz.arrays import Vector
from kviz.experiment.cache import cached
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data
from kviz.metrics.calibration import log_loss
from kviz.metrics.ranking import Ranking
from kviz.models.platt import Platt, can_cross_validate, platt_targets
from kviz.shared_panels.cautions import not_converged
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.measures import SPLIT_TAG, loss_value
from kviz.shared_panels.plane import class_marks, mark_size, plane
from kviz.shared_panels.surface import data_notes
from kviz.stage.controls import button, slider, toggle
from kviz.stage.nodes import divider, grid, row, span, strong, table, text, tile, value
from kviz.stage.protocol import Node, Panel, Patch, Scene
from kviz.stage.style import ACCENT, INK
from kviz.stage.traces import contour
from kviz.stage.view import View
from kviz.topics.probabilities.common import NO_FOLDS, OTHER_FOLDS, machine_controls
from kviz.topics.probabilities.figures import (
    flip_rings,
    likelihood_figure,
    probability_shading,
    sigmoid_figure,
)
from kviz.topics.probabilities.maths.likelihood import flips, log_likelihood, log_likelihood_grid
from kviz.topics.probabilities.maths.probabilities import SIGMOID, quality
from kviz.topics.probabilities.platt_state import (
    ACTIONS,
    FIT,
    FOLDS,
    SETTINGS,
    SMOOTH,
    A,
    B,
    PlattState,
    Way,
    by_hand,
    platt_state,
)

AREAS = ("sigmoid sigmoid surface", "likelihood ways surface")
GRID_SIZE = 41
NEAR = 0.002  # a mean log-likelihood this close to the highest counts as nearly fitted
DEMONSTRATIONS = Demonstrations(
    Demonstration(
        title="B moves the boundary",
        watch="With 20% positives and a small C, Platt's B is large. Many predictions flip, and the AUC stays.",
        settings={
            "data": "blobs",
            "noise": 0.38,
            "positive_share": 0.2,
            "model": "platt",
            "kernel": "linear",
            "lam": 7,
            FIT.name: True,
        },
    ),
    Demonstration(
        title="Why Platt cross-validates",
        watch="This SVM has memorised its points. Switch on smoothed targets, then cross-validated scores.",
        settings={
            "model": "platt",
            "sigma": 0.02,
            "lam": 0.005,
            FIT.name: True,
            SMOOTH.name: False,
            FOLDS.name: False,
        },
    ),
)

_log_likelihood_grid = cached(log_likelihood_grid)


def _sigmoid_panel(state: PlattState) -> Panel:
    points = state.experiment.points
    link = state.link
    targets = platt_targets(points.train.y > 0, state.way.smooth)
    title = "cross-validated score f" if state.way.folds else "the SVM's own score f"
    if beyond := np.count_nonzero(state.scores != np.clip(state.scores, *state.f_span)):
        title += f" ({beyond:,} off the scale, drawn at its ends)"
    figure = sigmoid_figure(
        points, scores=state.scores, targets=targets, link=link, span=state.f_span, title=title
    )
    headline = [
        "A = ",
        strong(value(link.a, ".3g", metric="a")),
        ",  B = ",
        strong(value(link.b, ".3g", metric="b")),
    ]
    alt = (
        "The sigmoid over the training scores, with a handle A for its steepness and a handle B to shift it."
    )
    return Panel(
        name="sigmoid", title="θ(A·f + B)", figure=figure, headline=headline, tag="training", alt=alt
    )


def _likelihood_panel(state: PlattState, now: float, highest: float) -> Panel:
    a_values, b_values = (np.linspace(*ends, GRID_SIZE) for ends in state.window)
    heights = _log_likelihood_grid(
        state.scores, state.experiment.points.train.y, a_values, b_values, state.way.smooth
    )
    best = state.best.link if state.best.optimal else None
    figure = likelihood_figure(a_values, b_values, heights, link=state.link, best=best)
    top = [", highest ", value(highest, metric="best_log_likelihood")] if best else [", no highest"]
    body = [text("mean log ", strong(loss_value(now, "log_likelihood")), *top)]
    alt = "The mean log-likelihood at each A and B. Click or drag to choose both."
    return Panel(name="likelihood", title="Likelihood", figure=figure, body=body, tag="training", alt=alt)


def _ways_panel(state: PlattState, split: str, fitted: bool) -> Panel:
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
        return button(label, chosen, pressed=fitted and way == state.way, help="Fit A and B this way.")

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


def _surface_panel(state: PlattState, split: str) -> Panel:
    points = state.experiment.points
    link = state.link
    xs, ys, z = state.experiment.grid
    part = points.part(split)
    ranking = state.experiment.rankings[split]
    flipped = flips(ranking.scores, link)
    log_odds = link.log_odds(z)
    size = 0.85 * mark_size(len(part.y))
    traces = [
        probability_shading(xs, ys, log_odds),
        *class_marks(part, points.ids(split), ranking.scores, size=size),
        contour(xs, ys, log_odds, 0, ACCENT, width=3.5, name="Platt: p = ½"),
        contour(xs, ys, z, 0, INK, width=1.8, dash="dash", name="SVM: f = 0"),
        flip_rings(part.X, flipped, size, "prediction flips"),
    ]
    body = [
        text("p = θ(Σₙ A·αₙyₙK(xₙ, x) + A·b + B)", tone="formula"),
        _boundaries_table(part.y, ranking, link),
    ]
    headline = [
        strong(value(int(flipped.sum()), "d", metric="flips")),
        f" of {len(flipped):,} flip.  ",
        *data_notes(points, split),
    ]
    alt = "Platt's probability over the plane, both boundaries, and a ring on each point whose prediction flips."
    return Panel(
        name="surface",
        title="Two boundaries",
        figure=plane(points, traces),
        body=body,
        headline=headline,
        tag=SPLIT_TAG[split],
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
    return table(["", "boundary at f", "predicted +", "accuracy", "AUC"], [["SVM", *svm], ["Platt", *platt]])


def _status(state: PlattState, split: str, shortfall: float, fitted: bool) -> list[Node]:
    link = state.link
    if stopped := not_converged(state.experiment.model.stop_reason_, "the SVM"):
        return stopped
    if link.warning:
        return [span("The order is lost: ", tone="bad"), link.warning]
    if not state.best.optimal:
        return [
            span("No finite optimum: ", tone="bad"),
            "these scores separate the classes, so a steeper sigmoid is always more likely. ",
            "The best A is infinite, so kviz shows a large one. " if fitted else None,
            "Smooth the targets.",
        ]
    if fitted:
        opening = span("These A and B have the highest likelihood. ", tone="good")
    elif shortfall <= NEAR:
        opening = span("The likelihood is close to its highest value. ", tone="good")
    else:
        opening = span("The likelihood can still rise, so drag A and B. ", tone="warn")
    share = float(flips(state.experiment.rankings[split].scores, link).mean())
    return [
        opening,
        "The boundary is at f = −B/A = ",
        value(0.0 - link.b / link.a, ".2g"),
        ", ",
        value(share, ".1%", metric="flip_share"),
        " of predictions flip, and the AUC stays.",
    ]


def _hand_controls(state: PlattState, fitted: bool) -> list[Node]:
    """Sliders for A and B, or the fitted numbers in their place."""
    link = state.link
    (left, right), (bottom, top) = state.window
    if fitted:
        first = button("Go on by hand", by_hand(link.a, link.b))
        a_tile = tile("A", value(link.a, ".4g"), tone="accent")
        b_tile = tile("B", value(link.b, ".4g"), tone="accent")
        numbers = [grid(2, a_tile, b_tile)]
    else:
        first = button("Let it fit", Patch({FIT.name: True}), primary=True)
        numbers = [slider(A, low=left, high=right), slider(B, low=bottom, high=top)]
    note = None
    if not can_cross_validate(state.experiment.points.train.y):
        note = text(NO_FOLDS, tone="warn")
    elif fitted and state.way.folds:
        note = text(OTHER_FOLDS, tone="muted")
    return [row(first, button("Back to θ(f)", by_hand(SIGMOID.a, SIGMOID.b))), *numbers, note]


def build(settings: Settings, data: Data) -> Scene:
    state = platt_state(settings, data)
    fitted = settings[FIT]
    points = state.experiment.points
    split = points.shown(settings)
    now = log_likelihood(state.scores, points.train.y, state.link, state.way.smooth)
    highest = log_likelihood(state.scores, points.train.y, state.best.link, state.way.smooth)
    panels = [
        _sigmoid_panel(state),
        _surface_panel(state, split),
        _likelihood_panel(state, now, highest),
        _ways_panel(state, split, fitted),
    ]
    return Scene(
        panels=panels,
        areas=AREAS,
        columns="1.3fr 1fr 1.85fr",
        rows="1.12fr 1fr",
        status=_status(state, split, shortfall=highest - now, fitted=fitted),
        controls=_hand_controls(state, fitted),
    )


def controls(settings: Settings, data: Data) -> list[Node]:
    return [*machine_controls(settings, data, klr=False), divider(), toggle(SMOOTH), toggle(FOLDS)]


VIEW = View(
    name="probabilities.platt",
    title="Platt by hand",
    build=build,
    controls=controls,
    settings=SETTINGS,
    actions=ACTIONS | DEMONSTRATIONS.actions,
    tools=DEMONSTRATIONS.tools,
)
