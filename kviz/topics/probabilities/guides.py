"""What each tab of the Probabilities page asks, and its Explain text."""

from kviz.stage.guide import Guide
from kviz.stage.nodes import strong, text
from kviz.stage.protocol import Node

_SCORES = text(
    "An SVM gives a score f, which can be any number. The sigmoid θ(s) = 1/(1 + exp(−s)) turns any number "
    "into one between 0 and 1."
)
_RELIABILITY = text(
    strong("Reliability. "),
    "The points are put in up to ten groups, by their predicted probability. Each dot is one group, and "
    "its bar is a 95% interval. If the probabilities are accurate, the dots lie near the diagonal.",
)
_LOG_LOSS = text(
    strong("Log loss. "),
    "It is the mean of −ln(the probability given to the true class). Lower is better. "
    "Always answering ½ gives 0.693.",
)
_SIGMOID = text(
    strong("1. θ(f) "), "puts the score through the sigmoid. Nothing is fitted to make the result accurate."
)
_LOGISTIC = text(
    strong("2. SVM → logistic "),
    "runs logistic regression, starting from the SVM's w and b. The problem is convex, so it has only one "
    "minimum. A start from w = 0 reaches the same model.",
)
_PLATT = text(
    strong("3. Platt scaling "),
    "keeps the SVM, and fits two numbers A and B so that θ(A·f + B) is accurate.",
)
_KLR = text(
    strong("4. Kernel logistic regression (KLR) "),
    "needs no SVM. It minimises the log loss plus a penalty. It differs from route 2 only in the bias b, "
    "which route 2 does not penalise. A large λ pulls the probabilities of both towards ½.",
)


def _route_guide(question: str, first_step: str, *explanation: Node) -> Guide:
    return Guide(question=question, first_step=first_step, explanation=explanation, lesson="probabilities")


ROUTE_GUIDES = {
    "sigmoid": _route_guide(
        "Is the sigmoid of an SVM's score, θ(f), an accurate probability?",
        "Compare the dots with the diagonal, then go to route 2.",
        _SCORES,
        _SIGMOID,
        text("p = θ(f(x))", tone="formula"),
        _RELIABILITY,
        _LOG_LOSS,
    ),
    "logistic": _route_guide(
        "Does logistic regression give a different model if it starts from the SVM?",
        "Follow both paths to the star.",
        _LOGISTIC,
        text("minimise Σₙ ln(1 + exp(−yₙf(xₙ))) + λ‖w‖²", tone="formula"),
        text(
            strong("Two starts. "),
            "Each mark is one step of Newton's method. The axes show the sum of the losses, and ‖w‖².",
        ),
        _LOG_LOSS,
    ),
    "platt": _route_guide(
        "Does Platt scaling, θ(A·f + B), give better probabilities than θ(f)?",
        "Switch between routes 1 and 3.",
        _SCORES,
        _PLATT,
        text("p = θ(A·f(x) + B)", tone="formula"),
        _RELIABILITY,
        _LOG_LOSS,
    ),
    "klr": _route_guide(
        "How good are the probabilities of kernel logistic regression (KLR), which needs no SVM?",
        "Drag λ.",
        _KLR,
        text("p = θ(Σₙ βₙ·K(xₙ, x))", tone="formula"),
        _RELIABILITY,
        _LOG_LOSS,
    ),
    "all": _route_guide(
        "How can we get accurate probabilities from an SVM's scores?",
        "Drag λ, and compare the log losses.",
        _SCORES,
        _SIGMOID,
        _LOGISTIC,
        _PLATT,
        _KLR,
        _RELIABILITY,
        _LOG_LOSS,
    ),
}
PLATT_GUIDE = Guide(
    question="Which A and B turn the SVM's scores into accurate probabilities?",
    first_step="Drag A until the curve follows the green diamonds.",
    explanation=[
        _SCORES,
        text("p = θ(A·f + B)", tone="formula"),
        text(
            "A sets how steep the curve is, and B moves it sideways. Platt scaling chooses the A and B that "
            "make the training labels most likely."
        ),
        text(
            strong("From score to probability. "),
            "Each training point stands at its score, with positives above and negatives below. A diamond is "
            "the share of positives among points with similar scores. A cross-validated score comes from an "
            "SVM that was trained without that point.",
        ),
        text(
            strong("Likelihood. "),
            "Darker is more likely. The dot is your A and B, and the star is the best.",
        ),
        text(
            strong("Two boundaries. "),
            "The SVM's is at f = 0, and Platt's is at f = −B/A. Between them the prediction changes. "
            "With A > 0 the order of the points stays, and so does the AUC.",
        ),
        _LOG_LOSS,
    ],
    lesson="probabilities",
)
SPARSE_GUIDE = Guide(
    question="How many training points do the SVM and kernel logistic regression (KLR) need to keep?",
    first_step="Drag λ, and watch the grey points.",
    explanation=[
        text("Both models have one coefficient for each training point: αₙyₙ in the SVM, and βₙ in KLR."),
        text("f(x) = Σₙ coefficientₙ·K(xₙ, x) + b", tone="formula"),
        text("A larger mark has a larger coefficient. A grey point has coefficient 0, so it is not needed."),
        text(
            strong("The SVM is sparse. "),
            "Its hinge loss is 0 beyond the margin, so a point there has α = 0. The others are the support vectors.",
        ),
        text(
            strong("KLR is dense. "),
            "Its logistic loss is never 0. Each β is y·C times the probability given to the wrong label. "
            "That is small for an easy point, but it is not 0.",
        ),
        text(
            strong("Under More, "),
            "KLR is shown as a linear model with weights β and N features K(x₁, x), K(x₂, x), … Its penalty is "
            "βᵀKβ. Ordinary logistic regression on those features penalises βᵀβ, so it is a different model.",
        ),
    ],
    lesson="representer",
)
