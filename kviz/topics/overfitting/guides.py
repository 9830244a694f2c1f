"""What each tab of the Overfitting page asks, and its Explain text."""

from kviz.experiment.setting_types import Settings
from kviz.stage.guide import Guide
from kviz.stage.nodes import equation, strong, text
from kviz.topics.overfitting.common import Varied

LESSON = "overfitting"
_BEST = text(
    strong("Best possible. "),
    "For generated data, kviz knows how likely each class is at every place. The Bayes classifier predicts the "
    "more likely class, and no model can have a lower error on average. The green dashes show it. "
    "For a file or a drawing, it is unknown.",
)
_CROSS_VALIDATION = text(
    strong("Cross-validation. "),
    "A file or a drawing cannot give new points. Its points are split into five parts, and each part is "
    "predicted by a model that was trained on the other four.",
)


def fit_guide(settings: Settings) -> Guide:
    return Guide(
        question="Does a model that fits the training points also fit new points?",
        first_step=f"Drag {Varied.of(settings).setting.label}, or drag along the curves.",
        explanation=[
            text(
                "The model learns from the training points. The test points are new to it. "
                "Both pictures show the same boundary, and a red outline marks each mistake."
            ),
            equation(r"\text{error} = \frac{\text{wrong predictions}}{\text{all predictions}}"),
            text(
                strong("Overfitting. "),
                "A very flexible model follows the noise in its training points. "
                "Its training error is low, but its test error is high.",
            ),
            text(
                strong("Underfitting. "), "A model that is too simple misses the shape. Both errors are high."
            ),
            text(
                strong("The curves. "),
                "They show both errors for every value of the setting. The dots are the current model. "
                "The test error uses thousands of new points, and only some of them are drawn. "
                "The best range surrounds the best value. A zone of overfitting or underfitting is clearly worse "
                "than that value, on its more flexible or its simpler side.",
            ),
            _BEST,
            _CROSS_VALIDATION,
        ],
        lesson=LESSON,
        keywords="overfit underfit generalisation generalization validation curve σ λ degree M effect",
    )


def samples_guide(settings: Settings) -> Guide:
    return Guide(
        question="How much does the boundary change when the training points change?",
        first_step=f"Drag {Varied.of(settings).setting.label} from one end to the other.",
        explanation=[
            text(
                "Each thin line is the same model, trained on another random sample. Their average, the thick "
                "line, predicts the class that most of the models predict."
            ),
            equation(r"\text{test error} = \text{best possible error} + \text{model bias} + \text{variance}"),
            text(
                strong("Model bias "),
                "is the models' extra error in the places where their average disagrees with the best possible "
                "classifier. Simple models agree with each other, but they are wrong in the same way.",
            ),
            text(
                strong("Variance "),
                "is their extra error in all other places. There the average is right, but single models are "
                "wrong. Flexible models follow the noise of their own sample, so their boundaries scatter.",
            ),
            _BEST,
            text(
                strong("A file or a drawing. "),
                "Each sample is drawn from its points with replacement (the bootstrap), and each model is tested "
                "on the points that it did not get. Model bias then includes the best possible error.",
            ),
        ],
        lesson=LESSON,
        keywords="bias-variance trade-off tradeoff decomposition stability bootstrap",
    )


def size_guide(settings: Settings) -> Guide:
    name = Varied.of(settings).setting.label
    return Guide(
        question="Do more training points reduce overfitting?",
        first_step="Drag N, or drag along the learning curve.",
        explanation=[
            text(
                "A flexible model can fit a few points perfectly, together with their noise. It cannot do that "
                "with many points. So the training error rises with N, and the test error falls."
            ),
            equation(r"\text{gap} = \text{test error} - \text{training error}"),
            text(
                strong("Learning curve. "),
                "The lines are averages over several samples of each size. "
                "The dots are the one sample in the picture, so they can lie off the lines.",
            ),
            text(
                strong(f"Best {name}. "),
                f"For each N, this is the {name} with the lowest test error. More points often allow a more "
                "flexible model. That is not so if a simple boundary is already the best one.",
            ),
            _BEST,
            _CROSS_VALIDATION,
        ],
        lesson=LESSON,
        keywords="learning curve sample size how much more data enough",
    )
