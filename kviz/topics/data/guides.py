"""What the Data page asks about points and about a score table, and its Explain texts."""

from kviz.stage.guide import Guide
from kviz.stage.nodes import equation, math, strong, text

_NOTES = text(
    strong("What kviz assumed or left out. "),
    "Every guess is listed here. If one is wrong, click its part of the line above the picture.",
)
POINTS = Guide(
    question="How was the data read?",
    first_step="Upload a file or paste a table. Then check the line below.",
    explanation=[
        text(
            "Each row of a table is one point. kviz uses two columns of numbers as the inputs ",
            math("x_1"),
            " and ",
            math("x_2"),
            ", and one column as the label y. The positive class is drawn as ▲, and the negative class as ●.",
        ),
        equation(
            r"y = \begin{cases} +1 & \text{for the positive class} \\ "
            r"-1 & \text{for the negative class} \end{cases}"
        ),
        text(
            strong("Points. "),
            "A model learns from the training points, which are filled. "
            "The test points are hollow. They are used only to measure the model.",
        ),
        text(strong("Table. "), "It shows how each row is used. Point at a row to see its point."),
        _NOTES,
        text("The Playground uses these points. On the other tabs, press “My data” to use them."),
    ],
    lesson="classifier",
    keywords="upload import load open paste own file CSV Excel spreadsheet dataset columns split",
)
SCORES = Guide(
    question="How was the table of scores read?",
    first_step="Upload or paste your labels and scores. Then check the line below.",
    explanation=[
        text(
            "Use this if you already have a model. Each row needs the true label of one item, and the score "
            "that your model gave it. Nothing is fitted."
        ),
        equation(r"\text{predicted positive when score} \geq \tau"),
        text("If you choose that low values are positive, the rule is score ≤ τ."),
        text(strong("Table. "), "The score and the label come first. A row that lacks one is dropped."),
        _NOTES,
        text(
            strong("ROC curve. "),
            "High scores must mean the positive class. If AUC is below ½, check which class is positive.",
        ),
    ],
    lesson="thresholds",
    keywords="upload import paste own predictions probabilities labels evaluate existing model",
)
