"""What the tabs on the plane share: a classifier that takes the sign of a score on explicit features."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.experiment import settings as shared
from kviz.experiment.cache import cached
from kviz.experiment.evidence import is_constant
from kviz.experiment.findings import accuracy_findings
from kviz.experiment.penalty import LAM
from kviz.experiment.setting_types import Setting, Settings, SettingValue
from kviz.experiment.sources import Points
from kviz.experiment.threshold_advice import is_zero_badly_placed
from kviz.experiment.verdict import Judgement, Verdict, judge
from kviz.kernels.transforms import TRANSFORMS
from kviz.metrics.ranking import Ranking
from kviz.shared_panels import fit_sentences
from kviz.shared_panels.cautions import not_converged
from kviz.shared_panels.experiment_controls import split_choice
from kviz.shared_panels.fit_sentences import Advice, about_fit
from kviz.shared_panels.measures import SPLIT_TAG
from kviz.shared_panels.plane import class_marks, mistake_rings, shading
from kviz.shared_panels.surface import data_notes, plane_panel
from kviz.stage.controls import choice, slider, toggle
from kviz.stage.nodes import row, span, strong, value
from kviz.stage.protocol import Node, Panel, Trace
from kviz.stage.traces import contour
from kviz.topics.features.maths.chosen_features import FeatureModel, fit_features
from kviz.topics.features.maths.cross_terms import Quadratic

LOSS = Setting(
    "phi.loss",
    label="loss",
    default="logistic",
    help="Ridge regression uses the squared loss. Logistic regression uses the cross-entropy loss.",
    options={"ridge": "ridge", "logistic": "logistic"},
)
BIAS = Setting("phi.bias", label="bias", default=True, help="Add a constant b, which is not penalised.")
CIRCLES: dict[str, SettingValue] = {"data": "circles", "noise": 0.1}
XOR: dict[str, SettingValue] = {"data": "xor", "noise": 0}
FEW_CIRCLES: dict[str, SettingValue] = {"data": "circles", "noise": 0.06, "n": 80, "n_test": 80}
NEARLY_ALL = 0.95  # of each class


@dataclass(frozen=True)
class Classifier:
    """A model of `points.inputs` that predicts positive where f ≥ 0."""

    points: Points
    model: FeatureModel | Quadratic

    @cached_property
    def scores(self) -> dict[str, Vector]:
        """The scores of each split. They are NaN where a feature is undefined."""
        splits = ("train",) if self.points.test is None else ("train", "test")
        return {split: self.model.scores(self.points.inputs(self.points.part(split).X)) for split in splits}

    @cached_property
    def rankings(self) -> dict[str, Ranking]:
        """The ranking of each split. Every point must have a score: see `caution`."""
        return {split: Ranking(self.points.part(split).y, scores) for split, scores in self.scores.items()}

    @cached_property
    def judgement(self) -> Judgement | None:
        """How well the model fits. It is None unless the points are generated."""
        points = self.points
        if points.distribution is None:
            return None
        new_error = points.true_error(self.model.scores, gridded=self.model)
        return judge(points.distribution, points.train, self.rankings["train"], new_error=new_error)

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict if self.judgement else Verdict.NONE

    @cached_property
    def grid(self) -> tuple[Vector, Vector, Matrix]:
        return *self.points.grid(), self.points.surface(self.model)

    def is_correct(self, split: str) -> Vector:
        """Whether each point is predicted correctly. A point without a score is a mistake."""
        return np.where(self.points.part(split).y > 0, self.scores[split] >= 0, self.scores[split] < 0)

    @property
    def is_perfect(self) -> bool:
        return all(self.is_correct(split).all() for split in self.scores)

    def accuracy(self, split: str) -> float:
        return float(self.is_correct(split).mean())

    def accuracies(self, prefix: str | None = None) -> list[Node]:
        """Such as "training accuracy 0.950, test 0.940". With a `prefix`, the numbers are named metrics."""

        def number(split: str) -> Node:
            metric = None if prefix is None else f"{prefix}{split}_accuracy"
            return strong(value(self.accuracy(split), metric=metric))

        words: list[Node] = ["training accuracy ", number("train")]
        return [*words, ", test ", number("test")] if "test" in self.scores else words

    def panel(self, name: str, title: str, split: str, extra: Iterable[Trace] = ()) -> Panel:
        part = self.points.part(split)
        xs, ys, z = self.grid
        # Infinite stand-ins keep the rings at f = 0, wherever τ was left on another page.
        sides = np.where(self.is_correct(split), np.inf, -np.inf) * part.y
        traces = [
            shading(xs, ys, z, self.scores["train"]),
            *class_marks(part, self.points.ids(split), self.scores[split]),
            *mistake_rings(part, sides),
            *extra,
            contour(xs, ys, z, name="boundary f = 0"),
        ]
        alt = f"The {len(part.y):,} {SPLIT_TAG[split]} points over the shaded scores, and the boundary f = 0."
        notes = data_notes(self.points, split)
        return plane_panel(self.points, traces, name=name, title=title, headline=notes, split=split, alt=alt)


def linear_controls() -> list[Node]:
    return [choice(LOSS), slider(LAM), row(toggle(BIAS), toggle(shared.STANDARDIZE)), split_choice()]


def fit_linear(points: Points, names: Sequence[str], settings: Settings) -> FeatureModel:
    X, y = points.inputs(points.train.X), points.train.y
    return cached(fit_features)(
        tuple(names), X, y, loss=settings[LOSS], lam=settings[LAM], bias=settings[BIAS]
    )


def undefined_words(points: Points, model: FeatureModel) -> str:
    """Which features are undefined, where, and at how many training points."""
    count = len(np.unique(np.concatenate(list(model.undefined.values()))))
    labels = " and ".join(TRANSFORMS[name].label for name in model.undefined)
    faults = " or ".join(dict.fromkeys(TRANSFORMS[name].fault for name in model.undefined))
    verb = "is" if len(model.undefined) == 1 else "are"
    if points.standardize:
        faults += " after standardising"
    return (
        f"{labels} {verb} undefined where {faults}: at {count:,} of {len(points.train.y):,} training points."
    )


def caution(classifier: Classifier) -> list[Node]:
    """A sentence on whatever makes the figures doubtful. Empty if nothing does."""
    if not classifier.model.converged:
        return not_converged("standardise the inputs, or raise λ.")
    if unscored := int(np.isnan(classifier.scores.get("test", [])).sum()):
        words = f" at {unscored:,} of the test points. They have no score, and count as mistakes."
        return [span("A feature is undefined", tone="warn"), words]
    return []


def separates(classifier: Classifier) -> bool:
    """Whether the fit is good, and f = 0 has nearly all of each class on its own side in every split."""
    shares_correct = (
        classifier.is_correct(split)[members].mean()
        for split, ranking in classifier.rankings.items()
        for members in (ranking.positive, ~ranking.positive)
    )
    return classifier.verdict is Verdict.GOOD and bool(min(shares_correct) >= NEARLY_ALL)


def verdict_sentence(classifier: Classifier, advice: Advice, *, subject: str = "accuracy") -> Node:
    points, judgement = classifier.points, classifier.judgement
    if is_constant(classifier.rankings["train"]):
        return fit_sentences.constant_sentence(points, advice)
    if judgement and (judgement.verdict is not Verdict.NONE or not judgement.has_pattern):
        return fit_sentences.judged_sentence(judgement, advice, subject=subject)
    ranking = classifier.rankings.get("test", classifier.rankings["train"])
    if is_zero_badly_placed(ranking):
        reason = f" AUC is {ranking.auc:.2f}, and a threshold other than f = 0 makes fewer mistakes."
        return about_fit(span("Poor threshold: ", tone="warn"), *classifier.accuracies(), ".", reason)
    if judgement:
        return fit_sentences.judged_sentence(judgement, advice, subject=subject)
    if points.test is None:
        return about_fit(*fit_sentences.untested_sentence(value(classifier.accuracy("train"))))
    findings = accuracy_findings(
        points.train,
        points.test,
        train_accuracy=classifier.accuracy("train"),
        test_accuracy=classifier.accuracy("test"),
    )
    return about_fit(*fit_sentences.findings_sentence(findings, points), fit_sentences.scale_hint(points))
