"""Sparse and dense: the SVM's α beside KLR's β, and KLR as a linear model on N kernel features."""

import numpy as np
from scipy.special import expit

from kviz.arrays import Vector
from kviz.experiment.fit import Experiment, run
from kviz.experiment.penalty import BIAS
from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.settings import MODEL
from kviz.experiment.sources import load
from kviz.experiment.userdata import Data
from kviz.models.logistic import KernelLogistic
from kviz.shared_panels.cautions import first_not_converged
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.measures import SPLIT_TAG
from kviz.shared_panels.plane import MOVE_STAR, place_at, shading, shares_of, star
from kviz.shared_panels.surface import data_notes, plane_panel
from kviz.stage.nodes import equation, grid, span, strong, text, tile, value
from kviz.stage.protocol import Event, Node, Panel, PanelLayout, Patch, Scene
from kviz.stage.screen import Screen
from kviz.stage.style import GOOD, INK
from kviz.stage.sweep import round_up
from kviz.stage.traces import contour
from kviz.stage.view import View
from kviz.topics.probabilities.common import machine_controls, run_svm
from kviz.topics.probabilities.guides import SPARSE_GUIDE
from kviz.topics.probabilities.sparse_figures import agreement_figure, point_bars, sized_marks

ACROSS = Setting(
    "sparse.x",
    label="x across",
    default=0.68,
    help="Where the point x is, as a share of the plane's width.",
    low=0,
    high=1,
)
UP = Setting(
    "sparse.y",
    label="x up",
    default=0.33,
    help="Where the point x is, as a share of the plane's height.",
    low=0,
    high=1,
)
ALIKE = 0.95  # the share of all predictions that must agree
ALIKE_IN_CLASS = 0.9  # and of those for each class, so that a rare class counts too
AREAS = ("svm klr agreement", "alpha beta agreement", "features terms sum")
DEMONSTRATIONS = Demonstrations(
    Demonstration(
        id="linear",
        title="KLR as a linear model",
        watch="Drag the star. The bottom row adds up its score.",
        settings={"model": "svm", "lam": 0.5},
    )
)


def _kept(experiment: Experiment, metric: str | None = None) -> Node:
    """How many training points have a coefficient other than 0."""
    return value(int(np.count_nonzero(experiment.model.dual_coef_)), "d", metric=metric)


def _kept_points_panel(
    name: str, title: str, experiment: Experiment, *, largest: float, metric: str
) -> Panel:
    """A surface for the simple screen, which counts the points that the model keeps."""
    points, coef = experiment.points, experiment.model.dual_coef_
    traces = [
        shading(*experiment.grid, experiment.rankings["train"].scores, bar=False),
        *sized_marks(points, coef, largest, is_small=False),
        contour(*experiment.grid, 0, INK, width=2, name="boundary"),
    ]
    kept = strong(_kept(experiment, metric))
    return plane_panel(
        points,
        traces,
        name=name,
        title=title,
        headline=["keeps ", kept, f" of {len(coef):,} points  ", *data_notes(points, "train")],
        body=[text("A larger mark has a larger coefficient.", tone="muted")],
        alt=f"The scores of {title}. The training points that it does not need are grey.",
    )


def _surface_panel(name: str, title: str, experiment: Experiment, probe: Vector, largest: float) -> Panel:
    points = experiment.points
    scores = experiment.rankings["train"].scores
    traces = [
        shading(*experiment.grid, scores),
        *sized_marks(points, experiment.model.dual_coef_, largest, is_small=True),
        contour(*experiment.grid, 0, INK, width=2),
        star(probe, GOOD, size=19, hover="Drag the point x"),
    ]
    alt = f"The scores of {title}, with each training point's size growing with its coefficient."
    headline = [span("size shows α; grey is 0" if name == "svm" else "size shows |β|", tone="muted")]
    return plane_panel(
        points, traces, name=name, title=title, headline=headline, alt=alt, axes=False, plane=MOVE_STAR
    )


def _bars_panel(name: str, symbol: str, experiment: Experiment, largest: float) -> Panel:
    coef = experiment.model.dual_coef_
    y = experiment.points.train.y
    count = strong(_kept(experiment, f"{name}_nonzero"))
    return Panel(
        name=name,
        title=f"Coefficients {symbol}",
        figure=point_bars(coef, y, order=np.argsort(-coef), name=symbol, reach=largest),
        headline=[count, f" of {len(y):,} are not 0"],
        alt=f"Each training point's {symbol}, from the highest to the lowest.",
    )


def _agreement_panel(svm: Experiment, klr: Experiment, split: str, share: float) -> Panel:
    points = svm.points
    accuracies = [
        tile(f"{name} accuracy", value(one.rankings[split].at(0).accuracy, metric=f"{name.lower()}_accuracy"))
        for name, one in (("SVM", svm), ("KLR", klr))
    ]
    return Panel(
        name="agreement",
        title="Predictions",
        figure=agreement_figure(points, split, svm.rankings[split].scores, klr.rankings[split].scores),
        body=[grid(3, tile("agree", value(share, ".1%", metric="agreement"), tone="accent"), *accuracies)],
        headline=data_notes(points, split),
        tag=SPLIT_TAG[split],
        alt="Each point's KLR score against its SVM score. The two disagree in the shaded quarters.",
    )


def _linear_panels(klr: Experiment, probe: Vector) -> list[Panel]:
    """The N features of x, and their sum weighted by β. Both keep the order of β's own bars."""
    model = klr.model
    assert isinstance(model, KernelLogistic)
    y = klr.points.train.y
    x = klr.points.inputs(probe[None])
    with np.errstate(all="ignore"):  # a kernel that overflows is reported in the status
        features = np.nan_to_num(model.kernel_(model.X_fit_, x)[:, 0])
    order = np.argsort(-model.dual_coef_)
    terms = model.dual_coef_ * features
    score = float(model.decision_function(x)[0])
    parts = [
        span("▲ ", value(terms[y > 0].sum(), "+.3g", metric="positive_terms"), tone="positive"),
        span(" and ● ", value(terms[y < 0].sum(), "+.3g", metric="negative_terms"), tone="negative"),
        span(", bias ", value(model.intercept_, "+.3g", metric="klr_bias")) if model.bias else None,
    ]
    if np.isclose(terms.sum() + model.intercept_, score, rtol=1e-3, atol=1e-3):
        summary = text("The terms sum to ", *parts)
    else:
        summary = text("This sum has a large rounding error, so kviz computes f from w.", tone="warn")
    total = [
        equation(r"f(x) = \sum_n \beta_n K(x_n, x)" + (" + b" if model.bias else "")),
        summary,
        grid(
            2,
            tile("f(x)", value(score, ".3g", metric="probe_score"), tone="good"),
            tile("p = θ(f)", value(float(expit(score)), metric="probe_probability"), tone="good"),
        ),
    ]
    return [
        Panel(
            name="features",
            title="N features K(xₙ, x)",
            figure=point_bars(features, y, order, "K(xₙ, x)"),
            headline=[span("drag x ★", tone="good")],
            alt="The kernel between x and each training point, in the order of β.",
        ),
        Panel(
            name="terms",
            title="Each feature × its weight βₙ",
            figure=point_bars(terms, y, order, "βₙ·K(xₙ, x)"),
            alt="Each feature times its weight β. These terms add up to the score of x.",
        ),
        Panel(name="sum", title="KLR as a linear model", body=total),
    ]


def _comparison(svm: Experiment, klr: Experiment, split: str, share: float) -> tuple[str, bool]:
    """A sentence on the two models' predictions, and whether they are alike."""
    by_svm, by_klr = (one.rankings[split].scores >= 0 for one in (svm, klr))
    y = svm.points.part(split).y
    if share < ALIKE:
        return "The two models differ here. ", False
    if share == 1 and len(np.unique(by_svm)) == 1:
        return "Both models predict one class for all these points. ", True
    for label, name in ((1, "positives"), (-1, "negatives")):
        agree = (by_svm == by_klr)[y == label]
        if agree.sum() < ALIKE_IN_CLASS * len(agree):
            return f"The two models differ on {np.sum(~agree):,} of the {len(agree):,} {name}. ", False
    return "The two models predict almost the same classes. ", True


def _status(svm: Experiment, klr: Experiment, split: str, share: float, klr_bias: bool) -> list[Node]:
    if doubt := first_not_converged({"the SVM": svm.model, "KLR": klr.model}):
        return doubt
    sentence, alike = _comparison(svm, klr, split, share)
    return [
        strong("The SVM keeps ", _kept(svm), " training points, and KLR keeps ", _kept(klr), ". "),
        span(sentence, tone=None if alike else "warn"),
        value(share, ".1%"),
        f" of {SPLIT_TAG[split]} predictions agree",
        "." if alike or klr_bias else ". One possible cause is that only the SVM has a bias.",
    ]


def build(settings: Settings, data: Data) -> Scene:
    svm = run_svm(settings, data)
    klr = run(settings.changed({MODEL.name: "klr"}), data)
    split = svm.points.shown(settings)
    probe = place_at(svm.points, across=settings[ACROSS], up=settings[UP])
    coefs = svm.model.dual_coef_, klr.model.dual_coef_
    largest = round_up(0.9999 * float(np.abs(coefs).max()))
    share = float(np.mean((svm.rankings[split].scores >= 0) == (klr.rankings[split].scores >= 0)))
    if settings[DETAIL]:
        surfaces = [
            _surface_panel("svm", "SVM", svm, probe, largest),
            _surface_panel("klr", "KLR", klr, probe, largest),
        ]
    else:
        surfaces = [
            _kept_points_panel("svm", "SVM", svm, largest=largest, metric="alpha_nonzero"),
            _kept_points_panel("klr", "KLR", klr, largest=largest, metric="beta_nonzero"),
        ]
    panels = [
        *surfaces,
        _agreement_panel(svm, klr, split, share),
        _bars_panel("alpha", "α·y", svm, largest),
        _bars_panel("beta", "β", klr, largest),
        *_linear_panels(klr, probe),
    ]
    return Scene(
        panels=panels,
        areas=AREAS,
        columns="1fr 1fr 0.95fr",
        rows="2.05fr 0.95fr 1.3fr",
        main_layout=PanelLayout(areas=("svm klr",), columns="1fr 1fr"),
        status=_status(svm, klr, split, share, klr_bias=settings[BIAS]),
    )


def controls(settings: Settings, data: Data) -> list[Node]:
    return machine_controls(settings, data, klr=True, shows_flexibility=True)


def _move_probe(event: Event, settings: Settings, data: Data) -> Patch:
    shares = shares_of(load(settings, data), np.array([event.x, event.y]))
    across, up = np.clip(shares, 0, 1).round(4).tolist()
    return Patch({ACROSS.name: across, UP.name: up})


VIEW = View(
    name="probabilities.sparse",
    title="Sparse and dense",
    screens=Screen(build=build, controls=controls, guide=SPARSE_GUIDE),
    example={"n": 60, "noise": 0.15, "sigma": 1.0},
    settings=(ACROSS, UP),
    actions={MOVE_STAR: _move_probe, **DEMONSTRATIONS.actions},
    demonstrations=DEMONSTRATIONS.buttons,
)
