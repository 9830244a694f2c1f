"""The judge's sentence for a classifier whose threshold is fixed at f = 0."""

from kviz.experiment.diagnosis import Verdict
from kviz.experiment.threshold_advice import Placement, best_tau, placements
from kviz.shared_panels.diagnosis import Advice, fit_sentence
from kviz.stage.nodes import span
from kviz.stage.protocol import Node
from kviz.topics.features.boundary import Classifier

NEARLY_ALL = 0.95  # of each class


def separates(classifier: Classifier) -> bool:
    """Whether the fit is good, and f = 0 has nearly all of each class on its own side in every split."""
    shares_correct = (
        classifier.is_correct(split)[members].mean()
        for split, ranking in classifier.rankings.items()
        for members in (ranking.positive, ~ranking.positive)
    )
    return classifier.judgement.verdict is Verdict.GOOD and bool(min(shares_correct) >= NEARLY_ALL)


def verdict_sentence(classifier: Classifier, facts: list[Node], advice: Advice) -> list[Node]:
    judgement = classifier.judgement
    if not judgement.is_poor and _is_badly_placed(classifier):
        reason = f" AUC is {judgement.auc:.2f}, and a threshold other than f = 0 makes fewer mistakes."
        return [span("Poor threshold: ", tone="warn"), *facts, reason]
    return fit_sentence(judgement, facts, advice)


def _is_badly_placed(classifier: Classifier) -> bool:
    ranking = classifier.rankings.get("test", classifier.rankings["train"])
    best = best_tau(ranking)
    return best is not None and placements(ranking, ranking.table, best)[ranking.rows(0.0)] != Placement.FINE
