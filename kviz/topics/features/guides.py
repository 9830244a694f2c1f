"""Each tab's question and explanation. They do not assume that the reader has met kernels."""

from kviz.stage.guide import Guide
from kviz.stage.nodes import equation, math, strong, text

_WEIGHTED_FEATURES = equation(r"f(x) = w_1 \phi_1(x) + w_2 \phi_2(x) + \cdots + b")
_INPUTS = [math("x_1"), " and ", math("x_2")]

CHOOSE = Guide(
    question="How can a linear model draw a curved boundary?",
    first_step="Press features until the boundary separates the classes.",
    explanation=[
        text(
            "A feature is a number that is computed from the inputs ",
            *_INPUTS,
            ", such as ",
            math("x_1^2"),
            ". A linear model multiplies each feature φ by a weight w, and adds a constant b:",
        ),
        _WEIGHTED_FEATURES,
        text(
            "A point is predicted positive when its score f(x) is at least 0. If the features are only ",
            *_INPUTS,
            ", the boundary is a straight line. "
            "Other features let it curve, although the model is trained in the same way.",
        ),
        text(strong("Decision surface. "), "The colour is the score, and the line is the boundary f = 0."),
        text(
            strong("Each feature, and the score. "),
            "Each row places the points by the value of one feature. The last row places them by their score.",
        ),
        text(strong("Fitted formula. "), "It shows the weights that were learned from the training points."),
    ],
    lesson="features",
    keywords="feature engineering selection nonlinear basis functions transform XOR circles",
)

REGRESSION = Guide(
    question="How can a linear model fit a curve?",
    first_step="Press features until the curve fits. Then choose other data.",
    explanation=[
        text(
            "In regression, the model predicts a number y. Here there is one input x, and a feature is a "
            "function of x, such as log x. The model multiplies each feature by a weight, and adds a constant:"
        ),
        _WEIGHTED_FEATURES,
        text(
            "Training chooses the weights with the least squared error, just as for a straight line. "
            "The error shown is the root mean squared error (RMSE). "
            "Even the true curve has a test error of about the size of the noise."
        ),
        text(strong("y against x. "), "It shows the points and the fitted f."),
        text(
            strong("The second picture. "),
            "It shows the same points against the feature, or against the weighted sum of several "
            "features. Here f is always a straight line. With the right features, the points lie along it.",
        ),
    ],
    lesson="features",
    keywords="nonlinear regression curve fitting basis functions least squares logarithm RMSE",
)

LIFT = Guide(
    question="Can a flat plane separate the classes when each point has three features?",
    first_step="Press Play, then drag the 3-D picture.",
    explanation=[
        text(
            "A feature is a number that is computed from the inputs ",
            *_INPUTS,
            ". "
            "Three features give each point a place φ(x) in a 3-D space, the feature space. "
            "The example keeps both inputs, and lifts each point to the height ",
            math(r"\|x\|^2 = x_1^2 + x_2^2"),
            ".",
        ),
        equation(r"f(x) = w_1 \phi_1(x) + w_2 \phi_2(x) + w_3 \phi_3(x) + b"),
        text("The score f is linear in the features, so the places where f = 0 form a flat plane."),
        text(
            strong("Feature space. "),
            "The grey grid is the input space, lifted with the points. "
            "The thick line is the boundary, where the plane cuts this grid.",
        ),
        text(strong("Input space. "), "The same points and the same boundary, before the lift."),
    ],
    lesson="features",
    keywords="feature map higher dimension 3D linearly separable hyperplane",
)

_CROSS_TERMS = [
    text(
        "A cross term is the product ",
        math("x_i x_j"),
        " of two inputs. The matrix W holds one weight for each product, in row i and column j:",
    ),
    equation(r"x^\top W x = \sum_i \sum_j W_{ij} x_i x_j"),
    text(
        "With D inputs, the full model learns ",
        math("D(D + 1)/2"),
        " different weights. "
        "A factorization machine learns only a matrix U, with D rows and k columns, and computes W from it:",
    ),
    equation(r"W = U U^\top \quad \text{with } D \cdot k \text{ parameters}"),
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
            "It made the targets, ",
            math(r"y = x^\top W x + \text{noise}"),
            ". The colour of each cell shows one weight.",
        ),
        text(
            strong("Factorization machine and full model. "),
            "Each shows the W that it learned from the same N training points. "
            "The error is the root mean squared error (RMSE) on new points.",
        ),
    ],
    lesson="features",
    keywords="factorization factorisation machine low rank matrix interactions recommender",
)

CROSS_TWO_INPUTS = Guide(
    question="With two inputs, does a factorization machine classify as well as the full model?",
    first_step="Compare the XOR data with the circles.",
    explanation=[
        *_CROSS_TERMS,
        text(
            "To classify, both models add a constant and the terms ",
            *_INPUTS,
            ". The factorization machine then leaves out the squares ",
            math("x_1^2"),
            " and ",
            math("x_2^2"),
            ". With only two inputs it saves no parameters: its advantage needs many inputs.",
        ),
        text(strong("Both panels. "), "The colour is the score, and the line is the boundary f = 0."),
    ],
    lesson="features",
    keywords="quadratic interaction product cross term XOR",
)

DUAL = Guide(
    question="Do we get the same curve with one weight per feature as with one per training point?",
    first_step="Drag a point, then lower N.",
    explanation=[
        text(
            "Ridge regression fits a curve to N points, using D features φ(x). "
            "In the example, these are multiples of ",
            math(r"1, x, x^2, \ldots, x^M"),
            ". The matrix Φ has one row of features for each point.",
        ),
        text(strong("Primal. "), "Solve D equations, to find one weight w for each feature:"),
        equation(
            r"\begin{aligned} w &= (\Phi^\top \Phi + \lambda I)^{-1} \Phi^\top y \\ "
            r"f(x) &= \langle w, \phi(x) \rangle \end{aligned}"
        ),
        text(
            strong("Dual. "),
            "The best w is a weighted sum of the rows of Φ. "
            "So we can instead solve N equations, to find one weight α for each point:",
        ),
        equation(
            r"\begin{aligned} \alpha &= (K + \lambda I)^{-1} y \\ "
            r"f(x) &= \sum_n \alpha_n \langle \phi(x_n), \phi(x) \rangle \end{aligned}"
        ),
        text(
            math(r"K = \Phi \Phi^\top"),
            " holds the inner product of the features of every two points. "
            "The dual needs only these inner products. A function that gives them directly is called a kernel, "
            "and the Kernels page is about such functions.",
        ),
        text("The two coloured squares are the two matrices that are inverted. Compare their sizes."),
    ],
    lesson="trick",
    keywords="kernel ridge regression primal dual form closed solution derivation",
)

WEIGHTED_SUM = Guide(
    question="Can we build the weight vector w by adding up the training inputs?",
    first_step="Drag a point, and see where the arrows end.",
    explanation=[
        text(
            "Ridge regression fits ",
            math(r"f(x) = \langle w, x \rangle"),
            " to four points, whose targets y are +1 or −1. "
            "The primal finds w directly. The dual finds one weight ",
            math(r"\alpha_n"),
            " for each point ",
            math("x_n"),
            ". They always agree:",
        ),
        equation(r"w = \alpha_1 x_1 + \alpha_2 x_2 + \alpha_3 x_3 + \alpha_4 x_4"),
        text(
            "The reason is that the gradient of ",
            math(r"\sum_n (y_n - f(x_n))^2 + \lambda \|w\|^2"),
            " is 0 at the best w. "
            "This gives the sum above, where each weight is the point's error divided by λ:",
        ),
        equation(r"\alpha_n = \frac{y_n - f(x_n)}{\lambda}"),
        text(strong("The inputs. "), "Each point is a vector: the line from 0 to the point."),
        text(
            strong("The arrows. "),
            "Each arrow is one input times its weight, so it is parallel to that input's line. "
            "A negative weight reverses it. Each arrow starts where the one before it ends.",
        ),
    ],
    lesson="trick",
    keywords="dual weights coefficients alpha linear combination span",
)
