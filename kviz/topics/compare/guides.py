"""What each tab of the Compare page asks, and its Explain text."""

from kviz.stage.guide import Guide
from kviz.stage.nodes import equation, math, strong, text

_AUC = text(
    strong("AUC "),
    "is the share of positive–negative pairs in which the positive has the higher score. "
    "1 is perfect, and guessing gives about 0.5.",
)
PIN_GUIDE = Guide(
    question="Is the current model better than the pinned one?",
    first_step="Change a setting. Press Pin to keep the current model for comparison.",
    explanation=[
        text(
            "The pinned model keeps its settings while you change those of the current model. "
            "It is drawn with green dashes. Both models always use the same points."
        ),
        equation(r"\text{change} = \text{current} - \text{pinned}"),
        _AUC,
        text(
            strong("Chance. "),
            "Other test points would give other AUCs. The DeLong test gives p: how often chance alone would "
            "make a difference this large, if the two models were equally good. "
            "Below p = 0.05, kviz says that the difference is unlikely to be due to chance.",
        ),
    ],
    lesson="sigma",
    keywords="compare two models kernels before after versus overlay",
)


def row_guide(name: str) -> Guide:
    """`name` is that of the setting which changes along the row."""
    return Guide(
        question=f"Which {name} is best on the training points, and which on the test points?",
        first_step="Click a picture to use its model.",
        explanation=[
            text(
                "These models differ in one setting only. Each picture shows the training points, "
                "and the boundary where the score is 0:"
            ),
            equation(r"f(x) = \sum_n \alpha_n K(x_n, x) + b = 0"),
            text(
                strong("Overfitting. "),
                "A very flexible model follows the noise. Its training AUC is high, but its test AUC is lower.",
            ),
            text(strong("Underfitting. "), "A model that is too simple misses the shape. Both AUCs are low."),
            _AUC,
            text("To choose a setting, use Grid search, which does not look at the test points."),
        ],
        lesson="sigma",
        keywords="side by side small large values σ λ degree M",
    )


def grid_search_guide(names: str) -> Guide:
    """`names` are those of the settings that the search varies."""
    return Guide(
        question=f"Which {names} should we choose, without looking at the test points?",
        first_step="Click a cell to see its model.",
        explanation=[
            text(
                "A grid search tries every combination of settings, and measures each by cross-validation. "
                "The training points are split into five groups, called folds. A model is trained on four "
                "folds and measured on the fifth. Each fold is left out once."
            ),
            equation(r"\text{mean AUC} = \frac{\text{AUC}_1 + \cdots + \text{AUC}_5}{5}"),
            text(
                strong("The grid. "),
                "Each cell is one combination. The star marks the best cell, and the dot marks your model.",
            ),
            text(
                strong("Standard error. "),
                "It measures how uncertain the mean of the folds is. "
                "The folds cannot show that the best cell is better than those within one standard error of it.",
            ),
            _AUC,
        ],
        lesson="sigma",
        keywords="cross-validation k-fold tune tuning hyperparameters model selection γ C",
    )


def others_guide(question: str, first_step: str) -> Guide:
    return Guide(
        question=question,
        first_step=first_step,
        explanation=[
            text("All the models learn from the same training points. A kernel model adds up similarities:"),
            equation(r"f(x) = \sum_n \alpha_n K(x_n, x) + b"),
            text(
                strong("A decision tree "),
                "asks a series of questions such as “is ",
                math("x_1"),
                " above 0.5?”.",
            ),
            text(
                strong("A random forest "),
                "averages many trees, each trained on a random sample of the points.",
            ),
            text(
                strong("Boosted trees "),
                "are added one at a time. Each reduces the errors of those before it.",
            ),
            text(
                strong("A neural network "),
                "adds up smooth steps, ",
                math(r"\tanh(\langle w, x \rangle + b)"),
                ": one for each hidden unit.",
            ),
            _AUC,
            text("No model here is tuned, so other settings can give another winner."),
        ],
        lesson="sigma",
        keywords="random forest gradient boosting XGBoost neural network MLP deep learning",
    )
