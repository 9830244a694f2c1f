"""The Playground's experiment as a short script that needs only NumPy, pandas and scikit-learn."""

import inspect
import re
from collections.abc import Callable
from typing import Any

from kviz.data import generators
from kviz.experiment.fit import cost_of, two_class_points
from kviz.experiment.settings import Settings
from kviz.experiment.sources import TEST_POINTS, TEST_SEED_OFFSET, Points
from kviz.experiment.userdata import Data, File
from kviz.export.tables import to_csv
from kviz.kernels.expression import as_numpy

POINTS_FILE = "kviz_points.csv"

_GENERATED = """\
{shapes}

def sample(n, seed, noise={noise!r}, positive_share={positive_share!r}):
    y = np.where(np.diff(np.floor(np.arange(n + 1) * positive_share + 0.5)) > 0, 1, -1)
    uniform = np.random.RandomState([seed, 0]).random_sample((n, 3))
    normal = np.random.RandomState([seed, 1]).standard_normal((n, 2))
    return {shape}(y, uniform) + noise * normal, y


X, y = sample({n}, seed={seed})
X_test, y_test = sample({test_n}, seed={test_seed})
"""
_READ = f"""\
# Download {POINTS_FILE} too, and run this in the same folder.
points = pd.read_csv("{POINTS_FILE}")
train, test = points[points.split == "train"], points[points.split == "{{test}}"]
X, y = train[["x1", "x2"]].to_numpy(), train.y.to_numpy()
X_test, y_test = test[["x1", "x2"]].to_numpy(), test.y.to_numpy()
"""
_SCALE = """\
scaler = StandardScaler().fit(X)
X, X_test = scaler.transform(X), scaler.transform(X_test)
"""
_KERNELS = {
    "linear": "return A @ B.T",
    "polynomial": "return (A @ B.T + {offset!r}) ** {degree}",
    "gaussian": "return metrics.pairwise.rbf_kernel(A, B, gamma=1 / {sigma!r})  # gamma = 1/σ",
    "formula": "d, dot = np.linalg.norm(A[:, None] - B, axis=2), A @ B.T\n    return {numpy} + 0 * d",
}
_SVM = """\
model = SVC(C={C!r}, kernel="precomputed", tol=1e-8, max_iter=10**8).fit(K, y)  # C = 1/(2λ)
scores = model.decision_function(K_shown)
"""
_MODELS = {
    "ridge": """\
model = KernelRidge(alpha={lam!r}, kernel="precomputed").fit(K, y)
scores = model.predict(K_shown)
""",
    "svm": _SVM,
    "platt": _SVM
    + """
# Platt: logistic regression on cross-validated scores, with smoothed targets.
shuffled = np.random.RandomState(0).permutation(len(y))
fold = np.argsort(shuffled[np.argsort(y[shuffled], kind="stable")]) % 5
f = cross_val_predict(model, K, y, cv=PredefinedSplit(fold), method="decision_function")
t = np.where(y > 0, ((y > 0).sum() + 1) / ((y > 0).sum() + 2), 1 / ((y < 0).sum() + 2))
platt = LogisticRegression(C=1e12, tol=1e-10)
platt.fit(np.tile(f, 2)[:, None], np.repeat([1, 0], len(f)), sample_weight=np.r_[t, 1 - t])
print("A", platt.coef_[0, 0])
print("B", platt.intercept_[0])
""",
    "klr": """\
# Logistic regression on features Z with Z Zᵀ = K.
values, vectors = np.linalg.eigh(K)
kept = values > 1e-13 * values.max()
to_features = vectors[:, kept] / np.sqrt(values[kept])
model = LogisticRegression(C={C!r}, fit_intercept=False, solver="newton-cholesky", tol=1e-12)
scores = model.fit(K @ to_features, y).decision_function(K_shown @ to_features)
""",
}
_REPORT = """\
predicted = np.where(scores >= float("{tau!r}"), 1, -1)  # τ
print("AUC", metrics.roc_auc_score({y}, scores))
print("AP", metrics.average_precision_score({y}, scores))
print("accuracy", metrics.accuracy_score({y}, predicted))
"""
_IMPORTS = {
    "np.": "import numpy as np",
    "pd.": "import pandas as pd",
    "metrics.": "from sklearn import metrics",
    "KernelRidge": "from sklearn.kernel_ridge import KernelRidge",
    "LogisticRegression": "from sklearn.linear_model import LogisticRegression",
    "PredefinedSplit": "from sklearn.model_selection import PredefinedSplit, cross_val_predict",
    "StandardScaler": "from sklearn.preprocessing import StandardScaler",
    "SVC": "from sklearn.svm import SVC",
}


def _source_of(shape: Callable[..., Any]) -> str:
    """A generator's own code, after that of the helpers it calls, without its annotations."""
    helpers = [getattr(generators, name) for name in shape.__code__.co_names if name.startswith("_")]
    signature = f"def {shape.__name__}({', '.join(inspect.signature(shape).parameters)}):"
    return "".join(f"{_source_of(helper)}\n\n" for helper in helpers) + re.sub(
        r"\Adef .*", signature, inspect.getsource(shape)
    )


def _points_file(points: Points) -> File:
    parts = {"train": points.train} | ({"test": points.test} if points.test else {})
    rows = [
        [*x, y, name] for name, part in parts.items() for x, y in zip(part.X.tolist(), part.y, strict=True)
    ]
    return File(POINTS_FILE, to_csv(["x1", "x2", "y", "split"], rows))


def script(settings: Settings, data: Data) -> tuple[str, list[File]]:
    """The script, and the files that it reads. Only numbers and a checked formula reach its text."""
    points = two_class_points(settings, data)
    if shape := generators.GENERATORS.get(settings["data"]):
        test = {"test_n": TEST_POINTS, "test_seed": settings["seed"] + TEST_SEED_OFFSET}
        loading, files = (
            _GENERATED.format(shapes=_source_of(shape), shape=shape.__name__, **test, **settings),
            [],
        )
    else:
        loading, files = _READ.format(test="test" if points.test else "train"), [_points_file(points)]
    numpy = as_numpy(settings["formula"]) if settings["kernel"] == "formula" else ""
    kernel = _KERNELS[settings["kernel"]].format(numpy=numpy, **settings)
    shown = "_test" if points.shown(settings) == "test" else ""
    bias = " + 1" if settings["bias"] and settings["model"] in ("ridge", "klr") else ""
    fitting = _MODELS[settings["model"]].format(C=cost_of(settings["lam"]), **settings)
    if settings["lam"] < 1e-4 or (settings["kernel"] == "polynomial" and settings["degree"] > 5):
        fitting = "# At so small a λ or high an M, these solvers lose digits that kviz keeps.\n" + fitting
    body = (
        f"{loading}{_SCALE * settings['standardize']}\n\ndef kernel(A, B):\n    {kernel}\n\n\n"
        f"K, K_shown = kernel(X, X){bias}, kernel(X{shown}, X){bias}\n{fitting}\n"
        + _REPORT.format(y=f"y{shown}", **settings)
    )
    body = re.sub(r'float\("([-\d.e+]+)"\)', r"\1", body)
    imports = "\n".join(line for name, line in _IMPORTS.items() if name in body)
    return f"{imports}\n\n\n{body}", files
