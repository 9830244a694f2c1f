"""The Losses tab adds one loss at a time: what each stage shows and asks, and the model that it brings."""

from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Setting, Settings
from kviz.stage.guide import Guide
from kviz.topics.margins.guides import LOSSES_EXPLANATION, SIDE_BY_SIDE

# The tab compares these three models of the catalogue, one for each loss.
NAMES = {"ridge": "ridge", "svm": "SVM", "klr": "logistic"}
OWN_LOSS = {"ridge": "squared", "svm": "hinge", "klr": "cross-entropy"}
_MODEL_OF = {"0/1": "svm"} | {loss: model for model, loss in OWN_LOSS.items()}
_LOSS_OF_STAGE = {"zero_one": "0/1", "hinge": "hinge", "cross_entropy": "cross-entropy", "squared": "squared"}

STAGE = Setting(
    "loss.stage",
    label="losses",
    title="show the losses up to",
    default="squared",
    help="This loss is drawn together with those before it.",
    options=_LOSS_OF_STAGE,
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

_QUESTIONS = {
    "0/1": "Why is the number of mistakes hard to minimise?",
    "hinge": "What does the SVM minimise in place of the 0/1 loss?",
    "cross-entropy": "How does the loss of logistic regression compare with the hinge loss?",
    "squared": "How does the squared loss treat points that are easy to classify?",
}
ANSWERS = {
    "0/1": "The 0/1 loss is flat on both sides of 0, so its slope does not show how to improve.",
    "hinge": "The SVM minimises the hinge loss, which falls until y·f reaches 1.",
    "cross-entropy": "The cross-entropy is close to the hinge loss, but it never reaches 0.",
    "squared": "The squared loss grows again when y·f is above 1, where points are correct.",
}
_FAR_QUESTION = "Which boundary moves when we add positives far from it?"
_FIRST_STEPS = {
    "0/1": "Drag a point across the line. Then choose hinge.",
    "hinge": "Drag a point. Then choose cross-entropy.",
    "cross-entropy": "Drag a point. Then choose squared.",
    "squared": "Press Add far-away positives.",
}


def shown_losses(settings: Settings) -> list[str]:
    in_order = list(_LOSS_OF_STAGE.values())
    return in_order[: in_order.index(_LOSS_OF_STAGE[settings[STAGE]]) + 1]


def chosen_model(settings: Settings) -> str:
    """The simple screen shows the model of the newest loss."""
    return settings[MODEL] if settings[DETAIL] else _MODEL_OF[shown_losses(settings)[-1]]


def main_loss(settings: Settings) -> str:
    """The loss that the screen is about: the chosen model's own, once it is shown."""
    own, shown = OWN_LOSS[chosen_model(settings)], shown_losses(settings)
    return own if own in shown else shown[-1]


def shown_models(settings: Settings) -> list[str]:
    """The models whose boundaries are drawn. Far points are there to compare all three."""
    shown, chosen = shown_losses(settings), chosen_model(settings)
    return [name for name in NAMES if settings[FAR] or name == chosen or OWN_LOSS[name] in shown]


def guide(settings: Settings) -> Guide:
    if settings[COMPARE]:
        return SIDE_BY_SIDE
    if settings[FAR]:
        question, first_step = _FAR_QUESTION, "Drag the distance."
    else:
        question, first_step = _QUESTIONS[main_loss(settings)], _FIRST_STEPS[shown_losses(settings)[-1]]
    return Guide(question=question, first_step=first_step, explanation=LOSSES_EXPLANATION, lesson="losses")
