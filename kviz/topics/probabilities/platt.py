"""Platt by hand: drag A and B over the SVM's scores, watch the likelihood, then let it fit."""

from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data
from kviz.metrics.calibration import log_loss
from kviz.models.platt import can_cross_validate
from kviz.shared_panels.cautions import not_converged
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.measures import SPLIT_TAG, loss_value
from kviz.stage.controls import button, slider, toggle
from kviz.stage.nodes import divider, grid, row, span, text, tile, value
from kviz.stage.protocol import Node, PanelLayout, Patch, Scene
from kviz.stage.screen import Screen, simple_only, under_more
from kviz.stage.view import View
from kviz.topics.probabilities.common import NO_FOLDS, OTHER_FOLDS, machine_controls
from kviz.topics.probabilities.guides import PLATT_GUIDE
from kviz.topics.probabilities.maths.likelihood import flips, log_likelihood
from kviz.topics.probabilities.maths.probabilities import SIGMOID
from kviz.topics.probabilities.platt_panels import likelihood_panel, sigmoid_panel, surface_panel, ways_panel
from kviz.topics.probabilities.platt_state import (
    ACTIONS,
    FIT,
    FOLDS,
    SETTINGS,
    SMOOTH,
    A,
    B,
    PlattState,
    by_hand,
    platt_state,
)

NEAR = 0.002  # a mean log-likelihood this close to the highest counts as nearly fitted
DEMONSTRATIONS = Demonstrations(
    Demonstration(
        id="b_moves",
        title="B moves the boundary",
        watch="Here B is large, so many predictions change. The AUC stays the same.",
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
        id="folds",
        title="Why Platt cross-validates",
        watch="This SVM overfits. Switch on smoothed targets, then cross-validated scores.",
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


def _log_losses(state: PlattState, split: str, *, fitted: bool) -> list[Node]:
    """A sentence that sets the curve on screen against the fitted one, or the fitted one against θ(f)."""
    y, f = state.experiment.points.part(split).y, state.experiment.rankings[split].scores
    best = state.best.link
    loss, best_loss = log_loss(y, state.link.log_odds(f)), log_loss(y, best.log_odds(f))
    now = [f"The {SPLIT_TAG[split]} log loss is ", loss_value(loss, "log_loss")]
    if fitted:
        return [*now, ". With θ(f) it is ", loss_value(log_loss(y, f), "log_loss_sigmoid"), "."]
    return [
        *now,
        " with your A and B, and ",
        loss_value(best_loss, "best_log_loss"),
        " with the most likely ones.",
        _why_best_loses(split) if best_loss > loss else None,
    ]


def _why_best_loses(split: str) -> str:
    """Say why the most likely A and B can have a higher log loss than the user's own."""
    if split == "train":
        return " The loss is higher there because the fit uses cross-validated scores or smoothed targets."
    return " The loss is higher there because the fit sees only the training points."


def _about_own_a(a: float) -> str:
    """Explain an A of 0 or less that the user set by hand. It says nothing about the model."""
    effect = (
        "you set A below 0, so a higher score gets a lower probability."
        if a
        else "you set A to 0, so every point gets the same probability."
    )
    return f"{effect} Any A above 0 keeps the order of the scores."


def _best_pair(state: PlattState) -> tuple[Node, Node]:
    link = state.best.link
    return value(link.a, ".3g", metric="best_a"), value(link.b, ".3g", metric="best_b")


def _status(state: PlattState, split: str, *, shortfall: float, fitted: bool) -> list[Node]:
    link = state.link
    if stopped := not_converged(state.experiment.model.stop_reason_, "the SVM"):
        return stopped
    if link.warning:
        return [span("The order is lost: ", tone="bad"), link.warning if fitted else _about_own_a(link.a)]
    if not state.best.optimal:
        return [
            span("No finite optimum: ", tone="bad"),
            "these scores separate the classes, so a steeper sigmoid is always more likely. ",
            "The best A is infinite, so kviz shows a large one. " if fitted else None,
            simple_only("Press More, and switch on smoothed targets."),
            under_more("Switch on smoothed targets."),
        ]
    if fitted:
        a, b = _best_pair(state)
        opening = span("A = ", a, " and B = ", b, " have the highest likelihood. ", tone="good")
    elif shortfall <= NEAR:
        opening = span("The likelihood is close to its highest value. ", tone="good")
    else:
        opening = span("The likelihood can still rise. ", tone="warn")
    share = float(flips(state.experiment.rankings[split].scores, link).mean())
    return [
        opening,
        simple_only(*_log_losses(state, split, fitted=fitted)),
        under_more(
            "The boundary is at f = ",
            value(0.0 - link.b / link.a, ".2g"),
            ", so ",
            value(share, ".1%", metric="flip_share"),
            " of predictions change. The AUC stays the same.",
        ),
    ]


def _hand_controls(state: PlattState, *, fitted: bool) -> list[Node]:
    """Sliders for A and B, or the fitted numbers in their place."""
    link = state.link
    (left, right), (bottom, top) = state.window
    if fitted:
        first = button("Go on by hand", by_hand(link.a, link.b), id="by_hand")
        a_tile = tile("A", value(link.a, ".4g"), tone="accent")
        b_tile = tile("B", value(link.b, ".4g"), tone="accent")
        numbers = [grid(2, a_tile, b_tile)]
    else:
        first = button("Let it fit", Patch({FIT.name: True}), id="let_fit", primary=True)
        numbers = [slider(A, low=left, high=right), slider(B, low=bottom, high=top)]
    note = None
    train = state.experiment.points.train
    if not can_cross_validate(train.y, train.groups):
        note = text(NO_FOLDS, tone="warn")
    elif fitted and state.way.folds:
        note = under_more(text(OTHER_FOLDS, tone="muted"))
    back = button("Back to θ(f)", by_hand(SIGMOID.a, SIGMOID.b), id="to_sigmoid")
    return [row(first, back), *numbers, note]


def build(settings: Settings, data: Data) -> Scene:
    state = platt_state(settings, data)
    fitted = settings[FIT]
    points = state.experiment.points
    split = points.shown(settings)
    now = log_likelihood(state.scores, points.train.y, state.link, state.way.smooth)
    highest = log_likelihood(state.scores, points.train.y, state.best.link, state.way.smooth)
    return Scene(
        panels=[
            sigmoid_panel(state, shows_targets=settings[DETAIL]),
            surface_panel(state, split),
            likelihood_panel(state, now=now, highest=highest, fitted=fitted),
            ways_panel(state, split, fitted),
        ],
        areas=("sigmoid sigmoid surface", "likelihood ways surface"),
        columns="1.35fr 1fr 1.85fr",
        rows="1.12fr 1fr",
        main_layout=PanelLayout(
            areas=("sigmoid surface", "likelihood surface"), columns="1.25fr 1fr", rows="1.55fr 1fr"
        ),
        status=_status(state, split, shortfall=highest - now, fitted=fitted),
        controls=_hand_controls(state, fitted=fitted),
        held_back=_best_pair(state),
    )


def controls(settings: Settings, data: Data) -> list[Node]:
    return [
        *machine_controls(settings, data, klr=False),
        divider(),
        under_more(toggle(SMOOTH), toggle(FOLDS)),
    ]


VIEW = View(
    name="probabilities.platt",
    title="Platt by hand",
    screens=Screen(build=build, controls=controls, guide=PLATT_GUIDE),
    example={"n": 100, "n_test": 100, "seed": 2, "lam": 5.0},
    settings=SETTINGS,
    actions=ACTIONS | DEMONSTRATIONS.actions,
    demonstrations=DEMONSTRATIONS.buttons,
)
