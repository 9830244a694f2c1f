"""The Playground's demonstrations."""

from kviz.shared_panels.demonstrations import Demonstration, Demonstrations

_CIRCLES = {"data": "circles", "noise": 0.1, "kernel": "polynomial"}
DEMONSTRATIONS = Demonstrations(
    Demonstration(
        "τ trades precision for recall",
        "Drag τ: the dots move, and AUC does not.",
        {"data": "blobs", "noise": 0.5, "kernel": "linear"},
    ),
    Demonstration(
        "Perfect order, wrong threshold",
        "AUC is near 1 and accuracy is ½. Move τ to rescue it.",
        {**_CIRCLES, "degree": 2, "offset": 0},
    ),
    Demonstration(
        "Degree M on circles", "Raise M from 1 to 2, and the line becomes a ring.", {**_CIRCLES, "degree": 1}
    ),
    Demonstration(
        "A higher M can be worse",
        "With c = 0, XOR is solved at M = 2 and 4, and lost at M = 3.",
        {"data": "xor", "noise": 0, "kernel": "polynomial", "degree": 2, "offset": 0},
    ),
    Demonstration(
        "Underfitting", "σ = 100 leaves the boundary almost straight. Drag σ down to 1.", {"sigma": 100}
    ),
    Demonstration(
        "Overfitting", "Compare training and test accuracy, then raise λ.", {"sigma": 0.1, "lam": 1e-6}
    ),
    Demonstration(
        "The margin",
        "Lower λ to raise C: the margin narrows and support vectors leave.",
        {"data": "blobs", "noise": 0.12, "model": "svm", "kernel": "linear", "lam": 50, "split": "train"},
    ),
    Demonstration(
        "SVM ≈ KLR",
        "Switch between SVM and KLR: the boundary hardly moves.",
        {"model": "svm", "lam": 0.5, "split": "train"},
    ),
    Demonstration(
        "Rare positives",
        "AUC stays high while AP falls towards its low baseline.",
        {
            "data": "blobs",
            "noise": 0.5,
            "positive_share": 0.1,
            "model": "klr",
            "kernel": "linear",
            "bias": True,
        },
    ),
    Demonstration(
        "Scores as probabilities",
        "Platt's sigmoid relabels the scale and keeps the order.",
        {"model": "platt", "lam": 5, "probability": True},
    ),
    Demonstration(
        "Learning pure noise",
        "Every training point is right, and the test AUC is chance.",
        {"data": "noise", "sigma": 0.003, "lam": 1e-3, "split": "train"},
    ),
)
