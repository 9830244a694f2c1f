"""Each tab's question, its first step, and its Explain text."""

from kviz.stage.guide import Guide
from kviz.stage.nodes import strong, text

SOFT = Guide(
    question="How does C change the margin of an SVM?",
    first_step="Drag C, then drag a point.",
    explanation=[
        text(
            "The margin is the band between the lines f = −1 and f = +1. Its width is 2/‖w‖. "
            "A point that is inside the band, or beyond it on the wrong side, has the slack ξ = 1 − y·f. "
            "A soft-margin SVM wants a wide margin and little slack, so it minimises"
        ),
        text("½‖w‖² + C·Σₙ ξₙ", tone="formula"),
        text("A larger C gives the slack more weight. A hard margin allows no slack."),
        text(
            strong("Margin. "),
            "Each red line joins a point with slack to its own edge of the margin. "
            "The support vectors are marked. The boundary depends only on them.",
        ),
        text(strong("Objective. "), "The bar shows the share of each of the two terms."),
        text(strong("Slack. "), "There is one bar for each red line. A slack of 1 or more is a mistake."),
        text(
            strong("Dual variables, under More. "),
            "A point has α = 0 outside the margin, and α = C if it has slack. Support vectors have α > 0.",
        ),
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
        text("f(x) = wᵀx + b = w₁x₁ + w₂x₂ + b", tone="formula"),
        text(
            "The line is where f = 0. The arrow shows the direction of w, which points to the positive side. "
            "Changing the bias b moves the line without turning it."
        ),
        text(strong("Score. "), "There is one bar for each point. A longer bar is further from the line."),
        _HANDLES,
        _ALWAYS_LINEAR,
    ],
    lesson="margins",
)

HAND_OBJECTIVE = Guide(
    question="Can you place a better line than the SVM’s solver?",
    first_step="Drag the purple handles to make your objective small.",
    explanation=[
        text(
            "Any w and b give each point a score f = wᵀx + b, and so a slack ξ = max(1 − y·f, 0). "
            "So every line has an objective, and the SVM needs no constraints. It minimises"
        ),
        text("½‖w‖² + C·Σₙ max(1 − yₙ(wᵀxₙ + b), 0)", tone="formula"),
        text(
            strong("Your line. "),
            "The arrow shows the direction of w. The margin lies between the dashed lines f = ±1. "
            "Its width is 2/‖w‖, so a wider margin has a smaller ½‖w‖². Drag a diamond to change it.",
        ),
        text(
            strong("Slack. "), "Each red line joins a point to its own edge of the margin, and has one bar."
        ),
        _HANDLES,
        _ALWAYS_LINEAR,
    ],
    lesson="margins",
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
)

WAYS = Guide(
    question="How are the four ways to regularise related?",
    first_step="Drag a mark along the curve, then press Match.",
    explanation=[
        text(
            "We want a small training loss Σξ, and also a small ‖w‖², which means a wide margin. "
            "We can limit ‖w‖², add λ‖w‖² to the loss, multiply the loss by C, or allow no loss. "
            "Each norm limit that is reached matches one λ and one C, and all three give the same w:"
        ),
        text("λ = 1/(2C)", tone="formula"),
        text(
            strong("The curve. "),
            "It shows the smallest possible loss for each ‖w‖². Each way chooses one point on it. "
            "The hard margin is the point where the loss reaches 0.",
        ),
        text(strong("The other panels. "), "They show the model that each way gives, and what it minimises."),
        text(
            strong("Dashed lines, under More. "),
            "The vertical line is the norm limit. The other two touch the curve, with the slopes −λ and −1/(2C).",
        ),
    ],
    lesson="margins",
)

LOSSES_EXPLANATION = [
    text(
        "A point's margin is m = y·f(x). It is positive when the point is on the correct side of the boundary. "
        "A loss function turns m into a cost, and training makes the total cost small."
    ),
    text("0/1: 1 if m ≤ 0, and 0 otherwise", tone="formula"),
    text("hinge (SVM): max(1 − m, 0)", tone="formula"),
    text("cross-entropy (logistic regression): log₂(1 + e⁻ᵐ)", tone="formula"),
    text("squared (ridge): (1 − m)²", tone="formula"),
    text("The last three are never below the 0/1 loss. They are convex, so they are easier to minimise."),
    text(
        strong("Loss of each point. "),
        "Each training point is drawn at its margin. The shading is the amount above the 0/1 loss.",
    ),
    text(
        strong("Boundaries. "), "Each line belongs to the model that minimises the loss of the same colour."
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
            "They minimise λ‖w‖² plus the total hinge loss or cross-entropy. These losses are convex, so the "
            "minimum is easy to find. They are alike, so the two boundaries are often close.",
        ),
        text("Far on the wrong side, both of these losses are much larger than the 0/1 loss."),
    ],
    lesson="losses",
)

STEPS_EXPLANATION = [
    text("These algorithms start from f = 0. Each step changes the coefficient βₙ of one training point in"),
    text("f(x) = Σₙ βₙ·K(xₙ, x)", tone="formula"),
    text(
        "The perceptron finds a mistake, a point with y·f ≤ 0, and adds that point's label, +1 or −1, to βₙ. "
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
        "Split w into a weighted sum of the training points, and a part w⊥ at right angles to all of them. "
        "The part w⊥ changes no training score, but it makes ‖w‖² larger. So the best w has w⊥ = 0:"
    ),
    text("w = Σₙ βₙ·φ(xₙ)", tone="formula"),
    text(
        "This is the representer theorem. It lets any linear model with the penalty λ‖w‖² use a kernel. "
        "It does not hold for the lasso's penalty, λ(|w₁| + |w₂|)."
    ),
    text(
        strong("Weights. "),
        "The span of x is the line of all multiples βx. Every w on the dotted line gives x the same score.",
    ),
    text(strong("Error and penalty. "), "The curves show what happens as w moves along the dotted line."),
    text(
        strong("Why one point? "),
        "Two points usually span the whole plane, and then there is no w⊥. "
        "So this tab always uses one training point, also with My data.",
    ),
]
