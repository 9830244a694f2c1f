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
