"""What each tab of the Probabilities page asks, and its Explain text."""

from kviz.stage.guide import Guide
from kviz.stage.nodes import equation, math, strong, text
from kviz.stage.protocol import Node

_PLATT_PROBABILITY = r"p = \theta(A\, f(x) + B)"
_SCORES = text(
    "An SVM gives a score f, which can be any number. The sigmoid ",
    math(r"\theta(s) = 1 / (1 + e^{-s})"),
    " turns any number into one between 0 and 1.",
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
    "keeps the SVM, and fits two numbers A and B to make the probability accurate.",
)
_KLR = text(
    strong("4. Kernel logistic regression (KLR) "),
    "needs no SVM. It minimises the log loss plus a penalty. It differs from route 2 only in the bias b, "
    "which route 2 does not penalise. A large λ pulls the probabilities of both towards ½.",
)


def _route_guide(question: str, first_step: str, *explanation: Node, keywords: str) -> Guide:
    return Guide(
        question=question,
        first_step=first_step,
        explanation=explanation,
        lesson="probabilities",
        keywords=keywords,
    )


ROUTE_GUIDES = {
    "sigmoid": _route_guide(
        "Is the sigmoid of an SVM's score, θ(f), an accurate probability?",
        "Compare the dots with the diagonal, then go to route 2.",
        _SCORES,
        _SIGMOID,
        equation(r"p = \theta(f(x))"),
        _RELIABILITY,
        _LOG_LOSS,
        keywords="calibration curve calibrated reliability diagram confidence logistic function",
    ),
    "logistic": _route_guide(
        "Does logistic regression give a different model if it starts from the SVM?",
        "Follow both paths to the star.",
        _LOGISTIC,
        equation(r"\min_{w, b}\ \sum_n \ln(1 + e^{-y_n f(x_n)}) + \lambda \|w\|^2"),
        text(
            strong("Two starts. "),
            "Each mark is one step of Newton's method. The axes show the sum of the losses, and ",
            math(r"\|w\|^2"),
            ".",
        ),
        _LOG_LOSS,
        keywords="warm start initialisation Newton method convex unique minimum",
    ),
    "platt": _route_guide(
        "Does Platt scaling, θ(A·f + B), give better probabilities than θ(f)?",
        "Switch between routes 1 and 3.",
        _SCORES,
        _PLATT,
        equation(_PLATT_PROBABILITY),
        _RELIABILITY,
        _LOG_LOSS,
        keywords="calibrate calibration probabilistic SVM predict_proba",
    ),
    "klr": _route_guide(
        "How good are the probabilities of kernel logistic regression (KLR), which needs no SVM?",
        "Drag λ.",
        _KLR,
        equation(r"p = \theta \, \Big( \sum_n \beta_n K(x_n, x) \Big)"),
        _RELIABILITY,
        _LOG_LOSS,
        keywords="KLR kernelised logistic regression log odds",
    ),
    "all": _route_guide(
        "How can we get accurate probabilities from an SVM's scores?",
        "Drag λ, and compare the log losses.",
        _SCORES,
        _SIGMOID,
        _LOGISTIC,
        _PLATT,
        _KLR,
        _LOG_LOSS,
        keywords="convert score to probability log loss Brier score soft classification",
    ),
}
PLATT_GUIDE = Guide(
    question="Which A and B turn the SVM's scores into accurate probabilities?",
    first_step="Drag A until the curve follows the green diamonds.",
    explanation=[
        _SCORES,
        equation(_PLATT_PROBABILITY),
        text(
            "A sets how steep the curve is, and B moves it sideways. Platt scaling chooses the A and B that "
            "make the training labels most likely."
        ),
        text(
            strong("From score to probability. "),
            "A diamond is the share of positives among points with similar scores. A cross-validated score "
            "comes from an SVM that was trained without that point.",
        ),
        text(
            strong("Likelihood. "),
            "The dot is your A and B. Every place inside the line is more likely. "
            "“Let it fit” shows the best A and B as a star.",
        ),
        text(
            strong("Two boundaries. "),
            "The SVM's is at f = 0, and Platt's is at ",
            math("f = {-}B / A"),
            ". With A > 0 the order of the points stays, and so does the AUC.",
        ),
        _LOG_LOSS,
    ],
    lesson="probabilities",
    keywords="Platt scaling fit sigmoid maximum likelihood two-level learning smoothed targets exercise",
)
SPARSE_GUIDE = Guide(
    question="How many training points do the SVM and kernel logistic regression (KLR) need to keep?",
    first_step="Drag λ, and watch the grey points.",
    explanation=[
        text("Both models have one coefficient for each training point:"),
        equation(r"\text{SVM:} \quad f(x) = \sum_n \alpha_n y_n K(x_n, x) + b"),
        equation(r"\text{KLR:} \quad f(x) = \sum_n \beta_n K(x_n, x) + b"),
        text(
            strong("The SVM is sparse. "),
            "Its hinge loss is 0 beyond the margin, so a point there has α = 0, and is grey. "
            "The others are the support vectors.",
        ),
        text(
            strong("KLR is dense. "),
            "Its logistic loss is never 0. Each β is y·C times the probability given to the wrong label. "
            "That is small for an easy point, but it is not 0.",
        ),
        text(
            strong("Under More, "),
            "KLR is a linear model with the N features ",
            math("K(x_n, x)"),
            " and the penalty ",
            math(r"\beta^\top K \beta"),
            ". Ordinary logistic regression on them penalises ",
            math(r"\beta^\top \beta"),
            ", so it is a different model.",
        ),
    ],
    lesson="representer",
    keywords="sparsity sparse dense zero coefficients alpha beta memory SVM versus KLR",
)
