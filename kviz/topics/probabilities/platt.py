"""Platt by hand: drag A and B over the SVM's scores, watch the likelihood, then let it fit."""

import numpy as np

from kviz.arrays import Vector
from kviz.experiment.cache import cached
from kviz.experiment.settings import Settings
from kviz.experiment.userdata import Data
from kviz.metrics.calibration import log_loss
from kviz.metrics.ranking import Ranking
from kviz.models.platt import can_cross_validate, platt_targets
from kviz.shared_panels.cautions import not_converged
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.measures import SPLIT_TAG, loss_value
from kviz.shared_panels.plane import class_marks, mark_size, plane
from kviz.shared_panels.surface import data_notes
from kviz.stage.controls import button, slider, toggle, undo
from kviz.stage.nodes import divider, grid, row, span, strong, table, text, tile, value
from kviz.stage.style import ACCENT, INK
from kviz.stage.traces import contour
from kviz.stage.view import Node, Panel, Patch, Scene, View
from kviz.topics.probabilities.common import NO_FOLDS, machine_controls
from kviz.topics.probabilities.figures import (
    flip_rings,
    likelihood_figure,
    probability_shading,
    sigmoid_figure,
)
from kviz.topics.probabilities.maths.likelihood import flips, landscape, log_likelihood
from kviz.topics.probabilities.maths.probabilities import SIGMOID, quality
from kviz.topics.probabilities.platt_state import (
    ACTIONS,
    FIT,
    FOLDS,
    SETTINGS,
    SMOOTH,
    A,
    B,
    Tuner,
    Way,
    by_hand,
    tuner_of,
)

AREAS = ("sigmoid sigmoid surface", "likelihood ways surface")
GRID_SIZE = 41
NEAR = 0.002  # a mean log-likelihood this close to the highest counts as fitted
DEMONSTRATIONS = Demonstrations(
    Demonstration(
        "B moves the boundary",
        "With 20% positives and a small C, Platt's B is large. Many predictions flip, and the AUC stays.",
        {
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
        "Why Platt cross-validates",
        "This SVM has memorised its points. Switch on smoothed targets, then cross-validated scores.",
        {
            "model": "platt",
            "sigma": 0.02,
            "lam": 0.005,
            FIT.name: True,
            SMOOTH.name: False,
            FOLDS.name: False,
        },
    ),
    own=(FIT, SMOOTH, FOLDS),
)

_landscape = cached(landscape)


def _sigmoid_panel(tuner: Tuner) -> Panel:
    points, link = tuner.experiment.points, tuner.link
    targets = platt_targets(points.train.y > 0, tuner.way.smooth)
    title = "cross-validated score f" if tuner.way.folds else "the SVM's own score f"
    if beyond := np.count_nonzero(tuner.scores != np.clip(tuner.scores, *tuner.f_span)):
        title += f" ({beyond:,} off the scale, drawn at its ends)"
    figure = sigmoid_figure(points, tuner.scores, targets, link, tuner.f_span, title)
    headline = ["A = ", strong(value(link.a, ".3g", "a")), ",  B = ", strong(value(link.b, ".3g", "b"))]
    alt = (
        "The sigmoid over the training scores, with a handle A for its steepness and a handle B to shift it."
    )
    return Panel("sigmoid", "θ(A·f + B)", figure, headline=headline, tag="training", alt=alt)


def _likelihood_panel(tuner: Tuner, now: float, highest: float) -> Panel:
    a_values, b_values = (np.linspace(*ends, GRID_SIZE) for ends in tuner.window)
    heights = _landscape(tuner.scores, tuner.experiment.points.train.y, a_values, b_values, tuner.way.smooth)
    best = tuner.best.link if tuner.best.optimal else None
    figure = likelihood_figure(a_values, b_values, heights, tuner.link, best)
    top = [", highest ", value(highest, metric="best_log_likelihood")] if best else [", no highest"]
    body = [text("mean log ", strong(loss_value(now, "log_likelihood")), *top)]
    alt = "The mean log-likelihood at each A and B. Click or drag to choose both."
    return Panel("likelihood", "Likelihood", figure, body, tag="training", alt=alt)


def _ways_panel(tuner: Tuner, split: str, fitted: bool) -> Panel:
    """The log loss of each way of fitting, as a button that chooses it."""
    y, f = tuner.experiment.points.part(split).y, tuner.experiment.rankings[split].scores

    def cell(way: Way) -> Node:
        if way not in tuner.fits:
            return span("too few points", tone="muted")
        link, optimal = tuner.fits[way]
        name = f"log_loss_{'cv' if way.folds else 'own'}_{'smooth' if way.smooth else 'plain'}"
        label = loss_value(log_loss(y, link.log_odds(f)), name) if optimal else "no fit"
        chosen = Patch({FIT.name: True, FOLDS.name: way.folds, SMOOTH.name: way.smooth})
        return button(label, chosen, pressed=fitted and way == tuner.way, help="Fit A and B this way.")

    now, bare = (log_loss(y, link.log_odds(f)) for link in (tuner.link, SIGMOID))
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
            cell(Way(False, False)),
            cell(Way(False, True)),
            span("five folds", tone="muted"),
            cell(Way(True, False)),
            cell(Way(True, True)),
        ),
    ]
    return Panel("ways", "Log loss", body=body, tag=SPLIT_TAG[split])


def _surface_panel(tuner: Tuner, split: str) -> Panel:
    points, link, (xs, ys, z) = tuner.experiment.points, tuner.link, tuner.experiment.grid
    part, ranking = points.part(split), tuner.experiment.rankings[split]
    flipped, log_odds = flips(ranking.scores, link), link.log_odds(z)
    size = 0.85 * mark_size(len(part.y))
    traces = [
        probability_shading(xs, ys, log_odds),
        *class_marks(part, points.ids(split), ranking.scores, size=size),
        contour(xs, ys, log_odds, 0, ACCENT, 3.5, name="Platt: p = ½"),
        contour(xs, ys, z, 0, INK, 1.8, "dash", name="SVM: f = 0"),
        flip_rings(part.X, flipped, size, "prediction flips"),
    ]
    rows = [
        _boundary_row("SVM", "svm", 0.0, ranking, ranking.scores >= 0, ranking.auc),
        _boundary_row(
            "Platt",
            "platt",
            link.boundary,
            ranking,
            link.log_odds(ranking.scores) >= 0,
            quality(part.y, ranking.scores, link).auc,
        ),
    ]
    body = [
        text("p = θ(Σₙ A·αₙyₙK(xₙ, x) + A·b + B)", tone="formula"),
        table(["", "boundary at f", "predicted +", "accuracy", "AUC"], rows),
    ]
    headline = [
        strong(value(int(flipped.sum()), "d", "flips")),
        f" of {len(flipped):,} flip.  ",
        *data_notes(points, split),
    ]
    alt = "Platt's probability over the plane, both boundaries, and a ring on each point whose prediction flips."
    return Panel("surface", "Two boundaries", plane(points, traces), body, headline, SPLIT_TAG[split], alt)


def _boundary_row(
    title: str, name: str, boundary: float | None, ranking: Ranking, predicted: Vector, auc: float
) -> list[Node]:
    return [
        title,
        value(None if boundary is None else boundary + 0.0, ".3g", f"{name}_boundary"),
        value(int(predicted.sum()), "d", f"{name}_positives"),
        value(float(np.mean(predicted == ranking.positive)), metric=f"{name}_accuracy"),
        value(auc, metric=f"{name}_auc"),
    ]


def _status(tuner: Tuner, split: str, shortfall: float, fitted: bool) -> list[Node]:
    link = tuner.link
    if stopped := not_converged(tuner.experiment.model.stop_reason_, "the SVM"):
        return stopped
    if link.warning:
        return [span("The order is lost: ", tone="bad"), link.warning]
    if not tuner.best.optimal:
        return [
            span("No finite optimum: ", tone="bad"),
            "these scores separate the classes, so a steeper sigmoid is always more likely. ",
            "This A only stands in for ∞. " if fitted else None,
            "Smooth the targets.",
        ]
    opening = [span("The most likely A and B: ", tone="good")]
    if shortfall > NEAR:
        opening = [span("Drag A and B: ", tone="warn"), "the likelihood can rise. Now "]
    share = float(flips(tuner.experiment.rankings[split].scores, link).mean())
    return [
        *opening,
        "the boundary is at f = −B/A = ",
        value(0.0 - link.b / link.a, ".2g"),
        ", ",
        value(share, ".1%", "flip_share"),
        " of predictions flip, and the AUC stays.",
    ]


def _hand_controls(tuner: Tuner, fitted: bool) -> list[Node]:
    """Sliders for A and B, or the fitted numbers in their place."""
    link, ((left, right), (bottom, top)) = tuner.link, tuner.window
    if fitted:
        first = button("Go on by hand", by_hand(link.a, link.b))
        numbers = [
            grid(2, *(tile(n, value(x, ".4g"), tone="accent") for n, x in (("A", link.a), ("B", link.b))))
        ]
    else:
        first = button("Let it fit", Patch({FIT.name: True}), primary=True)
        numbers = [slider(A, low=left, high=right), slider(B, low=bottom, high=top)]
    note = None if can_cross_validate(tuner.experiment.points.train.y) else text(NO_FOLDS, tone="warn")
    return [row(first, button("Back to θ(f)", by_hand(SIGMOID.a, SIGMOID.b))), *numbers, note, undo()]


def build(settings: Settings, data: Data) -> Scene:
    tuner, fitted = tuner_of(settings, data), settings[FIT.name]
    points = tuner.experiment.points
    split = points.shown(settings)
    now, highest = (
        log_likelihood(tuner.scores, points.train.y, link, tuner.way.smooth)
        for link in (tuner.link, tuner.best.link)
    )
    panels = [
        _sigmoid_panel(tuner),
        _surface_panel(tuner, split),
        _likelihood_panel(tuner, now, highest),
        _ways_panel(tuner, split, fitted),
    ]
    status, hand = _status(tuner, split, highest - now, fitted), _hand_controls(tuner, fitted)
    return Scene(panels, AREAS, "1.3fr 1fr 1.85fr", "1.12fr 1fr", status=status, controls=hand)


def controls(settings: Settings, data: Data) -> list[Node]:
    return [*machine_controls(settings, data, klr=False), divider(), toggle(SMOOTH), toggle(FOLDS)]


VIEW = View(
    "probabilities.platt",
    "Platt by hand",
    build,
    controls,
    SETTINGS,
    ACTIONS | DEMONSTRATIONS.actions,
    tools=DEMONSTRATIONS.tools,
)
