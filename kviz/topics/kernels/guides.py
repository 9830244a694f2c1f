"""Each tab's question, and its Explain text."""

from dataclasses import replace

from kviz.experiment.setting_types import Settings
from kviz.experiment.settings import kernel_entry
from kviz.stage.guide import Guide
from kviz.stage.nodes import equation, math, strong, text

SCORE = r"f(x) = \sum_n \alpha_n K(x_n, x) + b"
WEIGHTED_SUM = r"\sum_{i, j} c_i c_j K(x_i, x_j)"

TRICK = Guide(
    question="Can we get the inner product ⟨φ(x), φ(x′)⟩ without computing the features φ?",
    first_step="Drag x or x′.",
    explanation=[
        text(
            "A feature map φ turns a point into a list of features. Many models need only the inner product "
            "of two such lists. A kernel K gives that number directly from the two points:"
        ),
        equation(r"K(x, x') = \langle \phi(x), \phi(x') \rangle"),
        text("This is the kernel trick. For example, this kernel has three features:"),
        equation(r"K = \langle x, x' \rangle^2, \quad \phi(x) = (x_1^2,\ \sqrt{2}\, x_1 x_2,\ x_2^2)"),
        text(strong("With the kernel. "), "Put the two points into the kernel's formula."),
        text(
            strong("With the features. "),
            "Each row is one feature. Multiply its values at x and at x′, then add up the rows. "
            "A higher degree M gives more rows, but almost no more work for the kernel.",
        ),
        text(
            "The Gaussian kernel has infinitely many features, so the table can show only the first ones. "
            "Under More, two charts show the running total and the number of features."
        ),
    ],
    lesson="trick",
    keywords="kernel trick feature map phi dot product polynomial kernel degree M expansion infinite dimensions",
)
SIMILARITY = Guide(
    question="What does a kernel say about two points?",
    first_step="Drag the star.",
    explanation=[
        text(
            "A kernel gives a number that says how similar two points are. The Gaussian (RBF) kernel is 1 "
            "for equal points, and falls towards 0 as their distance grows:"
        ),
        equation(r"K(x, x') = \exp\left({-}\frac{\|x - x'\|^2}{\sigma}\right)"),
        text(
            "σ sets how fast it falls. The dashed lines mark the distance ",
            math(r"\sqrt{\sigma}"),
            ", where K is 0.37.",
        ),
        text(strong("Similarity to the star. "), "The colour of each place is its K with the star x."),
        text(
            strong("K against distance. "),
            "Each training point stands at its distance from the star, and its height is K. The linear and "
            "polynomial kernels depend on the inner product, so the axis then shows that.",
        ),
        text(
            strong("Gram matrix. "),
            "Each cell is K between two training points, sorted by class and then from left to right. "
            "Training uses only this matrix and the labels. Point at a cell to see its two points, or click "
            "it to move the star. Dark blocks on the diagonal mean that points are similar to their own "
            "class. That helps a model, but is not necessary.",
        ),
        text(
            strong("Eigenvalues (under More). "),
            "Each is the spread of the points along one direction of feature space.",
        ),
    ],
    lesson="sigma",
    keywords="similarity Gaussian RBF radial basis function gamma bandwidth distance Gram kernel matrix",
)
BUMPS = Guide(
    question="How does a kernel model compute the score f(x) of a new point x?",
    first_step="Drag the star.",
    explanation=[
        text("The score is a sum, with one term for each training point:"),
        equation(SCORE),
        text(
            "Training chooses the coefficients ",
            math(r"\alpha_n"),
            ", and the bias b if the model has one. "
            "With a Gaussian kernel, each term is a bump around its training point. The bump goes up if its "
            "coefficient is positive, and down if it is negative. For an SVM, the coefficient here includes "
            "the sign of the label.",
        ),
        text(
            strong("Decision surface. "),
            "The star is x. A training point is drawn larger when its term at x is larger.",
        ),
        text(
            strong("The score as a height. "),
            "This is the sum of all the bumps. Above the grey plane at τ, the prediction is positive.",
        ),
        text(
            strong("Adding up the terms. "),
            "Each bar is one term, in the colour of its point's class. It starts where the bar before it "
            "ended, so the last bar ends at f(x). Point at a bar to see its training point.",
        ),
    ],
    lesson="representer",
    keywords="prediction predict decision function weighted sum coefficients alpha 3D surface landscape",
)
FORMULA = Guide(
    question="Is every formula for similarity a kernel?",
    first_step="Press a formula on the left, or type your own.",
    explanation=[
        text(
            "A kernel must be an inner product of some features φ. Then, for any points and any weights c, "
            "this sum is a squared length and cannot be negative:"
        ),
        equation(WEIGHTED_SUM + r" = \Big‖ \sum_i c_i \phi(x_i) \Big‖^2 \ge 0"),
        text(
            "In other words, every Gram matrix must be positive semidefinite: it has no negative eigenvalue. "
            "This is Mercer's condition."
        ),
        text(strong("Similarity to the star. "), "The colour shows your formula. You can drag the star."),
        text(
            strong("Eigenvalues. "),
            "One red bar below 0 proves that the formula is not a kernel. "
            "Having no red bar proves nothing, because other points may give one.",
        ),
        text(
            strong("Counterexample. "),
            "If the formula fails, this lists points and weights that make the sum negative.",
        ),
    ],
    lesson="trick",
    keywords="valid kernel Mercer condition positive semidefinite definite PSD eigenvalues custom Laplacian tanh",
)
OBJECTS = Guide(
    question="Can a kernel model classify strings, trees or graphs?",
    first_step="Move the “second line” slider, or click a shared part.",
    explanation=[
        text(
            "A kernel model uses its data only through K, so the data does not have to be vectors. "
            "These kernels cut each object into small parts, and count the pairs of equal parts:"
        ),
        equation(r"K(a, b) = \sum_p \mathrm{count}(p, a) \times \mathrm{count}(p, b)"),
        text(
            "This is the inner product of two lists of counts, so it is a kernel. A part p is a substring "
            "(spectrum kernel), a subtree (subtree kernel), or a node with its neighbours "
            "(Weisfeiler–Lehman kernel)."
        ),
        text(
            strong("The two lines. "),
            "Two objects from the list. Shared parts are coloured, and the chosen part is darkest.",
        ),
        text(strong("Shared parts. "), "Each row is one term of the sum. Click a row to see that part."),
        text(
            strong("Scores. "),
            "The model trains on half of the list. These are its scores for the other half, the test objects.",
        ),
    ],
    lesson="trick",
    keywords="string spectrum subtree graph kernel Weisfeiler Lehman text DNA sequences molecules structured",
)


def similarity_guide(settings: Settings) -> Guide:
    dragged = kernel_entry(settings).dragged
    return replace(SIMILARITY, first_step=f"Drag the star, then drag {dragged}.") if dragged else SIMILARITY
