"""The four routes as measured, and the status line that each stage gives about them."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from kviz.arrays import Matrix, Vector
from kviz.experiment.sources import Points
from kviz.models.platt import Platt
from kviz.shared_panels.cautions import doubtful_platt, first_not_converged
from kviz.shared_panels.measures import SPLIT_TAG, loss_value
from kviz.stage.nodes import span, strong, value
from kviz.stage.protocol import Node
from kviz.topics.probabilities.maths.evidence import Finding, compare_with_sigmoid, largest_fault
from kviz.topics.probabilities.maths.probabilities import FourRoutes, Quality

ROUTES = {"sigmoid": "θ(f)", "logistic": "SVM → logistic", "platt": "Platt", "klr": "KLR"}
FAULTS = {
    Finding.TOO_NEAR_HALF: "too close to ½.",
    Finding.TOO_EXTREME: "too close to 0 and 1.",
    Finding.TOO_LOW: "too low on average.",
    Finding.TOO_HIGH: "too high on average.",
}
FINDINGS = {
    Finding.UNCLEAR: "These points do not show clearly whether Platt scaling helps.",
    Finding.PLATT_IS_WORSE: "Platt scaling makes the probabilities worse on these points.",
    Finding.SMALL_GAIN: "Platt scaling helps only a little here.",
}
SAME_OBJECTIVE = 1e-6  # as a share of the objective


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """The four routes, measured on one split of the points."""

    found: FourRoutes
    points: Points
    split: str
    y: Vector
    f: Vector  # the SVM's scores
    log_odds: dict[str, Matrix]  # of each route, over the plane
    qualities: dict[str, Quality]

    @property
    def tag(self) -> str:
        return SPLIT_TAG[self.split]

    @property
    def platt_link(self) -> Platt:
        return self.found.routes[2].link


def _about_sigmoid(routes: Comparison) -> list[Node]:
    y, f = routes.y, routes.f
    if routes.split == "train":
        return ["Training points cannot show whether θ(f) is accurate on new points."]
    fault = largest_fault(y, f)
    if fault in FAULTS:
        opening = span(f"No. The probabilities θ(f) are {FAULTS[fault]}", tone="warn")
    else:
        opening = strong("These points show no clear fault.")
    if fault in (Finding.TOO_LOW, Finding.TOO_HIGH):
        expected, observed, event = expit(f), y > 0, "points to be positive"
    else:
        expected, observed, event = expit(np.abs(f)), (f >= 0) == (y > 0), "predictions to be right"
    return [
        opening,
        " By these probabilities we expect ",
        value(float(expected.mean()), ".0%", metric="expected"),
        f" of the test {event}, and ",
        value(float(observed.mean()), ".0%", metric="observed"),
        " are.",
    ]


def _about_two_starts(routes: Comparison) -> list[Node]:
    warm, cold = routes.found.warm.objective[-1], routes.found.cold.objective[-1]
    if not np.isclose(warm, cold, rtol=SAME_OBJECTIVE):
        return [span("Rounding error keeps the two paths apart here. ", tone="warn"), "Try a larger λ."]
    return [
        strong("No. Both starts reach the same minimum, "),
        "where the loss plus the penalty is ",
        value(warm, ".4g"),
        ". The result does not depend on the SVM.",
    ]


def _about_platt(routes: Comparison) -> list[Node]:
    if doubt := doubtful_platt(routes.platt_link):
        return doubt
    bare, _, platt, _ = routes.qualities.values()
    finding = compare_with_sigmoid(routes.y, routes.f, routes.platt_link)
    if routes.split == "train":
        opening = span("Training points cannot show whether Platt scaling helps on new points. ", tone="warn")
    elif finding in FINDINGS:
        opening = span(f"{FINDINGS[finding]} ", tone="warn")
    else:
        fault = f"Without it, the probabilities are {FAULTS[finding]} " if finding in FAULTS else None
        opening = span(span("Platt scaling helps. ", tone="good"), fault)
    return [
        opening,
        f"The {routes.tag} log loss goes from ",
        loss_value(bare.log_loss),
        " to ",
        loss_value(platt.log_loss),
        ", and the AUC stays ",
        value(platt.auc),
        ".",
    ]


def _about_klr(routes: Comparison) -> list[Node]:
    bare, _, platt, klr = routes.qualities.values()
    return [
        strong(f"KLR's {routes.tag} log loss is ", loss_value(klr.log_loss), ". "),
        "With the same λ, θ(f) has ",
        loss_value(bare.log_loss),
        " and Platt scaling has ",
        loss_value(platt.log_loss),
        ". Lower is better.",
    ]


def _about_all(routes: Comparison) -> list[Node]:
    """The routes in the order of their log losses."""
    listed: list[Node] = []
    for name, quality in sorted(routes.qualities.items(), key=lambda item: item[1].log_loss):
        listed += [", " if listed else None, f"{ROUTES[name]} has ", loss_value(quality.log_loss)]
    if routes.split == "train":
        caution = span("Training points cannot show which route is best on new points.", tone="warn")
    else:
        caution = span("A small difference may be chance.")
    opening = strong(f"From the best {routes.tag} log loss to the worst: ")
    return [opening, *listed, ". ", caution, " ", *doubtful_platt(routes.platt_link)]


_ANSWERS = {
    "sigmoid": _about_sigmoid,
    "logistic": _about_two_starts,
    "platt": _about_platt,
    "klr": _about_klr,
    "all": _about_all,
}


def route_status(stage: str, routes: Comparison) -> list[Node]:
    svm, logistic, _, klr = (route.model for route in routes.found.routes)
    return first_not_converged({"the SVM": svm, "route 2": logistic, "KLR": klr}) or _ANSWERS[stage](routes)
