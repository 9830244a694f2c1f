"""The stages of the Losses tab. Each adds one loss, and the model that is trained with it."""

from typing import NamedTuple

from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Setting, Settings
from kviz.stage.guide import Guide
from kviz.topics.margins.guides import SIDE_BY_SIDE, losses_explanation

# The tab compares these three models of the catalogue, one for each loss.
NAMES = {"ridge": "ridge", "svm": "SVM", "klr": "logistic"}
OWN_LOSS = {"ridge": "squared", "svm": "hinge", "klr": "cross-entropy"}


class LossStage(NamedTuple):
    loss: str
    model: str  # the one that the simple screen shows
    question: str
    answer: str
    first_step: str
    keywords: str


STAGES = {
    "zero_one": LossStage(
        loss="0/1",
        model="svm",
        question="Why is the number of mistakes hard to minimise?",
        answer="The 0/1 loss is flat on both sides of 0, so its slope does not show how to improve.",
        first_step="Drag a point across the line. Then choose hinge.",
        keywords="zero-one 0/1 loss function error rate misclassification surrogate not convex",
    ),
    "hinge": LossStage(
        loss="hinge",
        model="svm",
        question="What does the SVM minimise in place of the 0/1 loss?",
        answer="The SVM minimises the hinge loss, which falls until y·f reaches 1.",
        first_step="Drag a point. Then choose cross-entropy.",
        keywords="hinge loss function SVM convex upper bound",
    ),
    "cross_entropy": LossStage(
        loss="cross-entropy",
        model="klr",
        question="How does the loss of logistic regression compare with the hinge loss?",
        answer="The cross-entropy is close to the hinge loss, but it never reaches 0.",
        first_step="Drag a point. Then choose squared.",
        keywords="cross-entropy logistic loss function logistic regression versus SVM",
    ),
    "squared": LossStage(
        loss="squared",
        model="ridge",
        question="How does the squared loss treat points that are easy to classify?",
        answer="The squared loss grows again when y·f is above 1, where points are correct.",
        first_step="Press Add far-away positives.",
        keywords="squared error least squares loss function ridge outliers robust",
    ),
}
STAGE = Setting(
    "loss.stage",
    label="losses",
    title="show the losses up to",
    default="squared",
    help="This loss is drawn together with those before it.",
    options={name: stage.loss for name, stage in STAGES.items()},
)
MODEL = Setting(
    "loss.model",
    label="model",
    default="svm",
    help="The model that gives each point its margin y·f.",
    options=NAMES,
)
FAR = Setting(
    "loss.far",
    label="far points",
    default=False,
    help="Add a group of positives far from the boundary, on the positive side.",
)
COMPARE = Setting(
    "loss.compare",
    label="side by side",
    default=False,
    help="Show the perceptron, the SVM and logistic regression side by side.",
)


def shown_losses(settings: Settings) -> list[str]:
    in_order = [stage.loss for stage in STAGES.values()]
    return in_order[: in_order.index(STAGES[settings[STAGE]].loss) + 1]


def chosen_model(settings: Settings) -> str:
    """The model whose margins are drawn: the stage's own, or under More the one that the user chose."""
    return settings[MODEL] if settings[DETAIL] else STAGES[settings[STAGE]].model


def main_loss(settings: Settings) -> str:
    """The loss that is shaded: the chosen model's own, once it is shown."""
    own, shown = OWN_LOSS[chosen_model(settings)], shown_losses(settings)
    return own if own in shown else shown[-1]


def shown_models(settings: Settings) -> list[str]:
    """The models whose boundaries are drawn. Far points are there to compare all three."""
    shown, chosen = shown_losses(settings), chosen_model(settings)
    return [name for name in NAMES if settings[FAR] or name == chosen or OWN_LOSS[name] in shown]


def guide(stage: LossStage, settings: Settings) -> Guide:
    if settings[COMPARE]:
        return SIDE_BY_SIDE
    if settings[FAR]:
        question, first_step = "Which boundary moves when we add positives far from it?", "Drag the distance."
    else:
        question, first_step = stage.question, stage.first_step
    return Guide(
        question=question,
        first_step=first_step,
        explanation=losses_explanation(shown_losses(settings)),
        lesson="losses",
        keywords=stage.keywords,
    )
