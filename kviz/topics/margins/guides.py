"""Each tab's question, its first step, and its Explain text."""

from collections.abc import Sequence

from kviz.stage.guide import Guide
from kviz.stage.nodes import equation, math, strong, text
from kviz.stage.protocol import Node
from kviz.topics.margins import latex


def _problem(goal: str, objective: str, constraints: str) -> Node:
    """An optimisation problem, with its constraints under its objective."""
    return equation(
        rf"\begin{{array}}{{cl}} \displaystyle {goal} \;\; & \displaystyle {objective} \\ "
        rf"\text{{subject to}} \;\; & {constraints} \end{{array}}"
    )


def _dual(bounds: str) -> Node:
    objective = r"\sum_n \alpha_n - \frac{1}{2} \, \sum_{n, m} \alpha_n \alpha_m y_n y_m K(x_n, x_m)"
    return _problem(r"\max_\alpha", objective, rf"\sum_n y_n \alpha_n = 0, \quad {bounds}")


_MARGIN = ["The margin is the band between f = −1 and f = +1. Its width is ", math(latex.WIDTH), ". "]
_SCALED_SCORE = r"y_n (w^\top \phi(x_n) + b)"
_SUPPORT_VECTORS = text("The support vectors have α > 0, and are marked. The boundary depends only on them.")

SOFT = Guide(
    question="How does C change the margin of an SVM?",
    first_step="Drag C, then drag a point.",
    explanation=[
        text(
            *_MARGIN,
            "A point on the wrong side of its own edge has a slack ξ, drawn in red. The ",
            strong("primal problem"),
            " asks for a wide margin and little slack:",
        ),
        _problem(
            r"\min_{w, b, \xi}",
            latex.NORM_TERM + r" + C \, \sum_n \xi_n",
            rf"{_SCALED_SCORE} \ge 1 - \xi_n, \quad \xi_n \ge 0",
        ),
        text("The ", strong("dual problem"), " gives the same w, and needs only the kernel:"),
        _dual(r"0 \le \alpha_n \le C"),
        _SUPPORT_VECTORS,
        text("A point outside the margin has α = 0, and a point with slack has α = C. More shows every α."),
    ],
    lesson="margins",
    keywords="support vector machine soft hard maximum margin slack primal dual quadratic program Lagrange KKT",
)

HARD = Guide(
    question="Which points decide the boundary of a hard-margin SVM?",
    first_step="Drag a marked point, then any other point.",
    explanation=[
        text(
            *_MARGIN, "The ", strong("primal problem"), " asks for the widest margin with no point inside it:"
        ),
        _problem(r"\min_{w, b}", latex.NORM_TERM, rf"{_SCALED_SCORE} \ge 1"),
        text("The ", strong("dual problem"), " gives the same w, and needs only the kernel:"),
        _dual(r"\alpha_n \ge 0"),
        _SUPPORT_VECTORS,
        text("If the classes cannot be separated, there is no solution."),
    ],
    lesson="margins",
)

_HANDLES = text(
    strong("Handles. "),
    "Drag the square to move the line, and the circle to turn it. "
    "With keys, Tab to the plot, go to a handle with the arrow keys, and press Enter to hold it or let it go.",
)
_ALWAYS_LINEAR = text("This tab always uses the linear kernel, also with My data.")

HAND_SIGN = Guide(
    question="How does a line classify a point?",
    first_step="Drag the purple handles to make fewer mistakes. Then choose objective.",
    explanation=[
        text("A linear classifier gives each point x a score f(x), and predicts the sign of that score:"),
        equation(r"f(x) = w^\top x + b = w_1 x_1 + w_2 x_2 + b"),
        text(
            "The line is where f = 0. The arrow shows the direction of w, which points to the positive side. "
            "Changing the bias b moves the line without turning it."
        ),
        text(strong("Score. "), "There is one bar for each point. A longer bar is further from the line."),
        _HANDLES,
        _ALWAYS_LINEAR,
    ],
    lesson="margins",
    keywords="linear classifier hyperplane weight vector normal bias intercept sign",
)

HAND_OBJECTIVE = Guide(
    question="Can you place a better line than the SVM’s solver?",
    first_step="Drag the purple handles to make your objective small.",
    explanation=[
        text(
            "Any w and b give each point a score, and so a slack ξ, which is the max in this formula. "
            "So every line has an objective, and the SVM needs no constraints:"
        ),
        equation(r"\min_{w, b}\ \frac{1}{2} \|w\|^2 + C \, \sum_n \max(1 - y_n (w^\top x_n + b),\ 0)"),
        text(
            strong("Your line. "),
            "The arrow shows the direction of w. The margin lies between the dashed lines f = ±1. "
            "Its width is ",
            math(latex.WIDTH),
            ", so a wider margin makes the first term smaller. Drag a diamond to change it.",
        ),
        text(
            strong("Slack. "), "Each red line joins a point to its own edge of the margin, and has one bar."
        ),
        _HANDLES,
        _ALWAYS_LINEAR,
    ],
    lesson="margins",
    keywords="SVM objective function unconstrained form optimisation exercise game",
)

HAND_LINES = Guide(
    question="What happens to the choice of lines when we require a wide margin?",
    first_step="Drag the required margin.",
    explanation=[
        text(
            "Many lines separate the two classes, and 100 of them are drawn. "
            "Each point has a disc, which is as wide as the required margin. "
            "A line has that margin only if it misses every disc."
        ),
        text(
            "Larger discs leave fewer lines. With fewer lines to choose from, a model is less able to fit noise. "
            "This is why a wide margin is a form of regularisation."
        ),
        text(strong("Lines left. "), "The curve counts the lines that miss every disc. Drag along it."),
        text("If no line separates the classes, we ignore the points that have slack in the SVM with C = 1."),
        _ALWAYS_LINEAR,
    ],
    lesson="margins",
    keywords="why large maximum margin fat separating hyperplanes linearly separable VC dimension",
)

WAYS = Guide(
    question="How are the four ways to regularise related?",
    first_step="Drag a mark along the curve, then press Match.",
    explanation=[
        text(
            "We want a small training loss ",
            math(latex.TOTAL_SLACK),
            ", and also a small squared norm ",
            math(latex.SQUARED_NORM),
            ", which means a wide margin. We can limit the norm, add ",
            math(latex.PENALTY),
            " to the loss, multiply the loss by C, or allow no loss. "
            "Each norm limit that is reached matches one λ and one C, and all three give the same w:",
        ),
        equation(r"\lambda = \frac{1}{2C}"),
        text(
            strong("The curve. "),
            "It shows the smallest possible loss for each norm. Each way chooses one point on it. "
            "The hard margin is the point where the loss reaches 0.",
        ),
        text(strong("The other panels. "), "They show the model that each way gives, and what it minimises."),
        text(
            strong("Dashed lines, under More. "),
            "The vertical line is the norm limit. The other two touch the curve, with the slopes −λ and ",
            math("{-}1 / (2C)"),
            ".",
        ),
    ],
    lesson="margins",
    keywords="C versus lambda λ convert regularisation path penalty constraint weight decay L2 norm",
)

_LOSS_FORMULAS = {
    "0/1": r"\text{0/1 loss} = 1 \text{ if } m \le 0, \text{ and } 0 \text{ otherwise}",
    "hinge": r"\text{hinge loss} = \max(1 - m,\ 0)",
    "cross-entropy": r"\text{cross-entropy} = \log_2(1 + e^{-m})",
    "squared": r"\text{squared loss} = (1 - m)^2",
}
_BOUNDS = "Each later loss is never below the 0/1 loss. It is convex, so it is easier to minimise."


def losses_explanation(shown: Sequence[str]) -> list[Node]:
    """It defines the losses that are on screen."""
    return [
        text(
            "A point's margin is ",
            math(r"m = y\, f(x)"),
            ". It is positive when the point is on the correct side of the boundary. "
            "A loss function turns m into a cost, and training makes the total cost small.",
        ),
        *(equation(_LOSS_FORMULAS[loss]) for loss in shown),
        text(_BOUNDS if len(shown) > 1 else "The total 0/1 loss is the number of mistakes."),
        text(
            strong("Loss of each point. "),
            "Each training point is drawn at its margin. Any shading is the amount above the 0/1 loss.",
        ),
        text(
            strong("Boundaries. "),
            "The SVM minimises the hinge loss, logistic regression the cross-entropy, and ridge the squared "
            "loss. A model's line has the colour of its loss.",
        ),
    ]


SIDE_BY_SIDE = Guide(
    question="How do the perceptron, the SVM and logistic regression differ?",
    first_step="Drag a point, and watch all three.",
    explanation=[
        text("All three predict the sign of a score f, and use the same kernel. They differ in their loss."),
        text(
            strong("Perceptron. "),
            "It corrects one mistake at a time, to bring the 0/1 loss to 0. It stops at the first boundary "
            "with no mistake, however narrow its margin is. If there is no such boundary, it never stops.",
        ),
        text(
            strong("SVM and logistic regression. "),
            "They minimise ",
            math(latex.PENALTY),
            " plus the total hinge loss or cross-entropy. These losses are convex, so the "
            "minimum is easy to find. They are alike, so the two boundaries are often close.",
        ),
        text("Far on the wrong side, both of these losses are much larger than the 0/1 loss."),
    ],
    lesson="losses",
)

STEPS_EXPLANATION = [
    text("These algorithms start from f = 0. Each step changes the coefficient β of one training point in"),
    equation(r"f(x) = \sum_n \beta_n K(x_n, x)"),
    text(
        "The perceptron finds a mistake, a point with y·f ≤ 0, and adds that point's label, +1 or −1, to its β. "
        "Pocket does the same, and also remembers the model with the fewest mistakes. "
        "Stochastic gradient descent (SGD) trains logistic regression: it takes the points in a random order, "
        "and adds more when y·f is lower."
    ),
    text(strong("Decision surface. "), "A larger point has a larger coefficient."),
    text(strong("Error rate. "), "It can rise as well as fall. Drag along it to choose a step."),
    text(strong("Coefficients. "), "There is one bar for each point that has been used."),
]

REPRESENTER_EXPLANATION = [
    text(
        "Split w into a weighted sum of the training points, and a part ",
        math(latex.PERP),
        " at right angles to all of them. That part changes no training score, but it makes w longer. "
        "So the best w has no such part:",
    ),
    equation(r"w = \sum_n \beta_n \phi(x_n)"),
    text(
        "This is the representer theorem. It lets any linear model with the penalty ",
        math(latex.PENALTY),
        " use a kernel. It does not hold for the lasso's penalty, ",
        math(r"\lambda (|w_1| + |w_2|)"),
        ".",
    ),
    text(
        strong("Weights. "),
        "The span of x is the line of all multiples βx. Every w on the dotted line gives x the same score.",
    ),
    text(strong("Error and penalty. "), "The curves show what happens as w moves along the dotted line."),
    text(
        strong("Why one point? "),
        "Two points usually span the whole plane, and then no part is at right angles. "
        "So this tab always uses one training point, also with My data.",
    ),
]
