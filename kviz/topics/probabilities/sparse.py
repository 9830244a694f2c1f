"""Sparse and dense: the SVM's α beside KLR's β, and KLR as a linear model on N kernel features."""

import numpy as np
from scipy.special import expit

from kviz.arrays import Vector
from kviz.experiment.fit import Experiment, run
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.sources import load
from kviz.experiment.userdata import Data
from kviz.shared_panels.cautions import first_not_converged
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.measures import SPLIT_TAG
from kviz.shared_panels.plane import plane, shading
from kviz.shared_panels.surface import data_notes
from kviz.stage.controls import undo
from kviz.stage.nodes import divider, grid, more, span, strong, text, tile, value
from kviz.stage.style import GOOD, INK
from kviz.stage.sweep import round_up
from kviz.stage.traces import contour, markers
from kviz.stage.view import Event, Node, Panel, Patch, Scene, View
from kviz.topics.probabilities.common import machine_controls
from kviz.topics.probabilities.sparse_figures import agreement_figure, point_bars, sized_marks

ACROSS = Setting("sparse.x", "x across", 0.68, "Where the point x is, as a share of the plane's width.", 0, 1)
UP = Setting("sparse.y", "x up", 0.33, "Where the point x is, as a share of the plane's height.", 0, 1)
AREAS = ("svm klr agreement", "alpha beta agreement", "features terms sum")
DEMONSTRATIONS = Demonstrations(
    Demonstration(
        "SVM ≈ KLR",
        "At C = 1 the two predict almost alike, but KLR needs every training point.",
        {"model": "svm", "lam": 0.5},
    )
)
EXPLANATION = more(
    "Why is only one sparse?",
    text("The hinge loss is flat beyond the margin, so a point there has α = 0 and can be thrown away."),
    text(
        "The logistic loss is never flat. Each β is y·C times the probability given to the wrong label, "
        "which is small for an easy point but not zero."
    ),
    text(
        "KLR is a linear model twice over: in w, on the features φ(x), and in β, on the N features "
        "K(x₁, x), K(x₂, x), … Its penalty is βᵀKβ. Ordinary logistic regression on those features would "
        "penalise βᵀβ, and is a different model."
    ),
)


def _surface_panel(name: str, title: str, experiment: Experiment, probe: Vector, largest: float) -> Panel:
    points, scores = experiment.points, experiment.rankings["train"].scores
    traces = [
        shading(*experiment.grid, scores),
        *sized_marks(points, experiment.model.dual_coef_, largest),
        contour(*experiment.grid, 0, INK, 2),
        markers(probe[:1], probe[1:], GOOD, "star", 19, width=1.5, handle="probe", hover="x: drag it"),
    ]
    alt = f"The scores of {title}, with each training point's size growing with its coefficient."
    headline = [span("size shows α; grey is 0" if name == "svm" else "size shows |β|", tone="muted")]
    figure = plane(points, traces, axes=False, plane="probe")
    return Panel(name, title, figure, (), headline, "training", alt)


def _bars_panel(name: str, symbol: str, experiment: Experiment, largest: float) -> Panel:
    coef, y = experiment.model.dual_coef_, experiment.points.train.y
    count = strong(value(int(np.count_nonzero(coef)), "d", f"{name}_nonzero"))
    figure = point_bars(coef, y, np.argsort(-coef), symbol, largest)
    alt = f"Each training point's {symbol}, from the highest to the lowest."
    return Panel(name, f"{symbol}, sorted", figure, headline=[count, f" of {len(y):,} are not 0"], alt=alt)


def _agreement_panel(svm: Experiment, klr: Experiment, split: str, share: float) -> Panel:
    points = svm.points
    figure = agreement_figure(points, split, svm.rankings[split].scores, klr.rankings[split].scores)
    accuracies = [
        tile(f"{name} accuracy", value(one.rankings[split].at(0).accuracy, metric=f"{name.lower()}_accuracy"))
        for name, one in (("SVM", svm), ("KLR", klr))
    ]
    body = [grid(3, tile("agree", value(share, ".1%", "agreement"), tone="accent"), *accuracies)]
    alt = "Each point's KLR score against its SVM score. The two disagree in the shaded quarters."
    return Panel("agreement", "Predictions", figure, body, data_notes(points, split), SPLIT_TAG[split], alt)


def _linear_panels(klr: Experiment, probe: Vector) -> list[Panel]:
    """The N features of x, and their sum weighted by β. Both keep the order of β's own bars."""
    model, y, x = klr.model, klr.points.train.y, klr.points.inputs(probe[None])
    with np.errstate(all="ignore"):  # a kernel that overflows is reported in the status
        features = np.nan_to_num(model.kernel_(model.X_fit_, x)[:, 0])
    order = np.argsort(-model.dual_coef_)
    terms, score = model.dual_coef_ * features, float(model.decision_function(x)[0])
    parts = [
        span("▲ ", value(terms[y > 0].sum(), "+.3g", "positive_terms"), tone="positive"),
        span(" and ● ", value(terms[y < 0].sum(), "+.3g", "negative_terms"), tone="negative"),
        span(", bias ", value(model.intercept_, "+.3g", "klr_bias")) if model.bias else None,
    ]
    total = [
        text("f(x) = Σₙ βₙ·K(xₙ, x)" + " + b" * model.bias, tone="formula"),
        text("The terms sum to ", *parts)
        if np.isclose(terms.sum() + model.intercept_, score, rtol=1e-3, atol=1e-3)
        else text("They cancel to rounding, so f comes from w.", tone="warn"),
        grid(
            2,
            tile("f(x)", value(score, ".3g", "probe_score"), tone="good"),
            tile("p = θ(f)", value(float(expit(score)), metric="probe_probability"), tone="good"),
        ),
    ]
    return [
        Panel(
            "features",
            "N features K(xₙ, x)",
            point_bars(features, y, order, "K(xₙ, x)"),
            headline=[span("drag x ★", tone="good")],
            alt="The kernel between x and each training point, in the order of β.",
        ),
        Panel(
            "terms",
            "Each feature × its weight βₙ",
            point_bars(terms, y, order, "βₙ·K(xₙ, x)"),
            alt="Each feature times its weight β. These terms add up to the score of x.",
        ),
        Panel("sum", "KLR as a linear model", body=total),
    ]


def build(settings: Settings, data: Data) -> Scene:
    svm, klr = (run({**settings, "model": model}, data) for model in ("svm", "klr"))
    split, (low, high) = svm.points.shown(settings), np.transpose(svm.points.box)
    probe = low + (high - low) * [settings[ACROSS.name], settings[UP.name]]
    coefs = svm.model.dual_coef_, klr.model.dual_coef_
    largest = round_up(0.9999 * float(np.abs(coefs).max()))
    share = float(np.mean((svm.rankings[split].scores >= 0) == (klr.rankings[split].scores >= 0)))
    panels = [
        _surface_panel("svm", "SVM", svm, probe, largest),
        _surface_panel("klr", "KLR", klr, probe, largest),
        _agreement_panel(svm, klr, split, share),
        _bars_panel("alpha", "α·y", svm, largest),
        _bars_panel("beta", "β", klr, largest),
        *_linear_panels(klr, probe),
    ]
    kept = [value(int(np.count_nonzero(coef)), "d") for coef in coefs]
    alike = share >= 0.95
    status = first_not_converged({"the SVM": svm.model, "KLR": klr.model}) or [
        span(
            "Much the same classifier: " if alike else "They differ here: ", tone="good" if alike else "warn"
        ),
        value(share, ".1%"),
        f" of {SPLIT_TAG[split]} predictions agree. The SVM keeps ",
        kept[0],
        " training points, and KLR ",
        kept[1],
        "." if alike or settings["bias"] else ". Only the SVM has a bias: try giving KLR one.",
    ]
    return Scene(panels, AREAS, "1fr 1fr 0.95fr", "2.05fr 0.95fr 1.15fr", status=status)


def controls(settings: Settings, data: Data) -> list[Node]:
    return [*machine_controls(settings, data, klr=True), divider(), EXPLANATION, undo()]


def _move_probe(event: Event, settings: Settings, data: Data) -> Patch:
    low, high = np.transpose(load(settings, data).box)
    across, up = np.clip(([event.x, event.y] - low) / (high - low), 0, 1).round(4).tolist()
    return Patch({ACROSS.name: across, UP.name: up}, checkpoint=event.phase == "start")


VIEW = View(
    "probabilities.sparse",
    "Sparse and dense",
    build,
    controls,
    (ACROSS, UP),
    {"probe": _move_probe, **DEMONSTRATIONS.actions},
    tools=DEMONSTRATIONS.tools,
)
