"""Each tab's question and explanation. They do not assume that the reader has met kernels."""

from kviz.stage.guide import Guide
from kviz.stage.nodes import strong, text

CHOOSE = Guide(
    question="How can a linear model draw a curved boundary?",
    first_step="Press a feature to add it or to remove it.",
    explanation=[
        text(
            "A feature is a number that is computed from the inputs x₁ and x₂, such as x₁². "
            "A linear model multiplies each feature φ by a weight w, and adds a constant b:"
        ),
        text("f(x) = w₁·φ₁(x) + w₂·φ₂(x) + … + b", tone="formula"),
        text(
            "A point is predicted positive when its score f(x) is at least 0. "
            "If the features are only x₁ and x₂, the boundary is a straight line. "
            "Other features let it curve, although the model is trained in the same way."
        ),
        text(strong("Decision surface. "), "The colour is the score, and the line is the boundary f = 0."),
        text(
            strong("Each feature, and the score. "),
            "Each row places the points by the value of one feature. The last row places them by their score.",
        ),
        text(strong("Fitted formula. "), "It shows the weights that were learned from the training points."),
    ],
    lesson="features",
)

REGRESSION = Guide(
    question="How can a linear model fit a curve?",
    first_step="Choose other data, then press features until the curve fits.",
    explanation=[
        text(
            "In regression, the model predicts a number y. Here there is one input x, and a feature is a "
            "function of x, such as log x. The model multiplies each feature by a weight, and adds a constant:"
        ),
        text("f(x) = w₁·φ₁(x) + w₂·φ₂(x) + … + b", tone="formula"),
        text(
            "Training chooses the weights with the least squared error, just as for a straight line. "
            "The error shown is the root mean squared error (RMSE). "
            "Even the true curve has a test error of about the size of the noise."
        ),
        text(strong("Left. "), "The points and the fitted f, against x."),
        text(
            strong("Right. "),
            "The same points against the feature, or against the weighted sum of several features. "
            "Here f is always a straight line. With the right features, the points lie along it.",
        ),
    ],
    lesson="features",
)

LIFT = Guide(
    question="Can a flat plane separate the classes when each point has three features?",
    first_step="Press Play, then drag the 3-D picture.",
    explanation=[
        text(
            "A feature is a number that is computed from the inputs x₁ and x₂. "
            "Three features give each point a place φ(x) in a 3-D space, the feature space. "
            "The example keeps x₁ and x₂, and lifts each point to the height ‖x‖² = x₁² + x₂²."
        ),
        text("f(x) = w₁·φ₁(x) + w₂·φ₂(x) + w₃·φ₃(x) + b", tone="formula"),
        text("The score f is linear in the features, so the places where f = 0 form a flat plane."),
        text(
            strong("Feature space. "),
            "The grey grid is the input space, lifted with the points. "
            "The thick line is the boundary, where the plane cuts this grid.",
        ),
        text(strong("Input space. "), "The same points and the same boundary, at their original x₁ and x₂."),
    ],
    lesson="features",
)

_CROSS_TERMS = [
    text(
        "A cross term is the product xᵢxⱼ of two inputs. "
        "The matrix W holds one weight for each product, in row i and column j:"
    ),
    text("xᵀWx = Σᵢ Σⱼ Wᵢⱼ·xᵢxⱼ", tone="formula"),
    text(
        "With D inputs, the full model learns D(D + 1)/2 different weights. "
        "A factorization machine learns only a matrix U, with D rows and k columns, and computes W from it:"
    ),
    text("W = UUᵀ, with D·k parameters", tone="formula"),
]

CROSS_MANY_INPUTS = Guide(
    question="Can a model with few parameters learn a weight for every pair of inputs?",
    first_step="Compare each W with the true W, then drag N.",
    explanation=[
        *_CROSS_TERMS,
        text(
            "Fewer parameters need fewer training points. "
            "This works only if the true W has a low rank, as it has here, and k is not below that rank."
        ),
        text(
            strong("True W. "),
            "It made the targets, y = xᵀWx + noise. The colour of each cell shows one weight.",
        ),
        text(
            strong("Factorization machine and full model. "),
            "Each shows the W that it learned from the same N training points. "
            "The error is the root mean squared error (RMSE) on new points.",
        ),
    ],
    lesson="features",
)

CROSS_TWO_INPUTS = Guide(
    question="With two inputs, does a factorization machine classify as well as the full model?",
    first_step="Compare the XOR data with the circles.",
    explanation=[
        *_CROSS_TERMS,
        text(
            "To classify, both models add a constant and the terms x₁ and x₂. "
            "The factorization machine then leaves out the squares x₁² and x₂². "
            "With only two inputs it saves no parameters: its advantage needs many inputs."
        ),
        text(strong("Both panels. "), "The colour is the score, and the line is the boundary f = 0."),
    ],
    lesson="features",
)

DUAL = Guide(
    question="Do we get the same curve with one weight per feature as with one per training point?",
    first_step="Drag a point, then lower N.",
    explanation=[
        text(
            "Ridge regression fits a curve to N points, using D features φ(x). "
            "In the example, these are multiples of 1, x, x² and so on, up to the power M. "
            "The matrix Φ has one row of features for each point."
        ),
        text(strong("Primal. "), "Solve D equations, to find one weight w for each feature:"),
        text("w = (ΦᵀΦ + λI)⁻¹Φᵀy, and f(x) = ⟨w, φ(x)⟩", tone="formula"),
        text(
            strong("Dual. "),
            "The best w is a weighted sum of the rows of Φ. "
            "So we can instead solve N equations, to find one weight α for each point:",
        ),
        text("α = (K + λI)⁻¹y, and f(x) = Σₙ αₙ·⟨φ(xₙ), φ(x)⟩", tone="formula"),
        text(
            "K = ΦΦᵀ holds the inner product of the features of every two points. "
            "The dual needs only these inner products. A function that gives them directly is called a kernel, "
            "and the Kernels page is about such functions."
        ),
        text("The two coloured squares are the two matrices that are inverted. Compare their sizes."),
    ],
    lesson="trick",
)

WEIGHTED_SUM = Guide(
    question="Can we build the weight vector w by adding up the training inputs?",
    first_step="Drag a point, and see where the arrows end.",
    explanation=[
        text(
            "Ridge regression fits f(x) = ⟨w, x⟩ to four points, whose targets y are +1 or −1. "
            "The primal finds w directly. The dual finds one weight αₙ for each point xₙ. They always agree:"
        ),
        text("w = α₁x₁ + α₂x₂ + α₃x₃ + α₄x₄", tone="formula"),
        text(
            "The reason is that the gradient of Σₙ (yₙ − f(xₙ))² + λ‖w‖² is 0 at the best w. "
            "This gives the sum above, where each weight is the point's error divided by λ:"
        ),
        text("αₙ = (yₙ − f(xₙ)) / λ", tone="formula"),
        text(strong("The inputs. "), "Each point xₙ is a vector: the line from 0 to the point."),
        text(
            strong("The arrows. "),
            "Each arrow is one input times its αₙ, so it is parallel to that input's line. "
            "A negative αₙ reverses it. Each arrow starts where the one before it ends.",
        ),
    ],
    lesson="trick",
)
