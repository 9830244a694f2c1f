"""The one description of a setting, from which controls, links and saved files derive."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from kviz.data.generators import GENERATORS
from kviz.data.samples import SAMPLES
from kviz.errors import KvizError

Settings: TypeAlias = Mapping[str, Any]
_TRUTH = {
    "1": True,
    "true": True,
    "on": True,
    "yes": True,
    "0": False,
    "false": False,
    "off": False,
    "no": False,
}


@dataclass(frozen=True)
class Setting:
    """The type of `default` is the setting's type: bool, int, float, or str (free, or one of `options`)."""

    name: str
    label: str
    default: bool | int | float | str
    help: str = ""
    low: float = -math.inf
    high: float = math.inf
    step: float | None = None
    log: bool = False
    options: Mapping[str, str] | None = None  # value -> what the screen calls it
    max_length: int = 300

    def parse(self, raw: Any) -> Any:
        """The value that `raw`, from a link, a file or a control, stands for."""
        text = str(raw)
        if isinstance(self.default, bool):
            if text.lower() not in _TRUTH:
                raise KvizError("must be 1 or 0")
            return _TRUTH[text.lower()]
        if isinstance(self.default, str):
            if self.options is not None and text not in self.options:
                raise KvizError(f"must be one of {', '.join(self.options)}")
            if len(text) > self.max_length:
                raise KvizError(f"must be at most {self.max_length} characters long")
            return text
        whole = isinstance(self.default, int)
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not self.low <= number <= self.high or (whole and not number.is_integer()):
            bounds = f" from {self.low:.10g} to {self.high:.10g}" if math.isfinite(self.high) else ""
            raise KvizError(f"must be a {'whole ' if whole else ''}number{bounds}")
        return int(number) if whole else number


SOURCES = {name: "XOR" if name == "xor" else name for name in GENERATORS}
SOURCES |= {"noise": "pure noise", **SAMPLES, "file": "your file", "drawn": "your drawing"}
MODELS = {"ridge": "ridge", "svm": "SVM", "klr": "KLR", "platt": "SVM + Platt"}
KERNELS = {"linear": "linear", "polynomial": "polynomial", "gaussian": "Gaussian", "formula": "yours"}

DATA = Setting("data", "data", "moons", "Where the points come from.", options=SOURCES)
N = Setting("n", "N", 200, "The number of training points.", 10, 5000, log=True)
NOISE = Setting("noise", "noise", 0.25, "How far the points scatter from their ideal places.", 0, 1, 0.01)
POSITIVE_SHARE = Setting("positive_share", "positives", 0.5, "The share of positives.", 0.01, 0.99, 0.01)
SEED = Setting("seed", "seed", 0, "Picks the sample, or the split of a file.", 0, 1_000_000_000)
TEST_SHARE = Setting(
    "test_share", "test share", 0.3, "The share of a file held out for testing.", 0, 0.9, 0.05
)
MODEL = Setting("model", "model", "ridge", "The loss that is minimised.", options=MODELS)
KERNEL = Setting("kernel", "kernel", "gaussian", "The similarity between two points.", options=KERNELS)
SIGMA = Setting("sigma", "σ", 0.5, "The Gaussian kernel's squared length.", 1e-4, 100, log=True)
DEGREE = Setting("degree", "M", 3, "The polynomial kernel's degree.", 1, 15)
OFFSET = Setting("offset", "c", 1.0, "The constant that brings in the lower degrees.", 0, 10, 0.1)
FORMULA = Setting("formula", "K =", "exp(-d)", "A kernel in d (distance) and dot (inner product).")
LAM = Setting("lam", "λ", 0.1, "The weight of the penalty on ‖w‖².", 1e-9, 1e6, log=True)
BIAS = Setting("bias", "bias", False, "Fit with K + 1, which adds a constant feature.")
STANDARDIZE = Setting("standardize", "standardise", False, "Scale each input to mean 0 and deviation 1.")
SPLIT = Setting(
    "split", "points", "test", "Which points are measured.", options={"train": "training", "test": "test"}
)
TAU = Setting("tau", "τ", 0.0, "A point is predicted positive when its score is at least τ.")
PROBABILITY = Setting("probability", "as probability", False, "Show the surface and τ as probabilities.")

# How the uploaded file is read. An empty value leaves the choice to the reader.
FILE = Setting("file", "file", "", "The name of the file that a link wants.")
FILE_X = Setting("file.x", "x₁", "", "The column drawn from left to right.")
FILE_Y = Setting("file.y", "x₂", "", "The column drawn from bottom to top.")
FILE_LABEL = Setting("file.label", "label", "", "The column that holds the classes.")
FILE_POSITIVE = Setting("file.positive", "positive", "", "The class that counts as positive.")
FILE_NEGATIVE = Setting("file.negative", "negative", "", "The other class; all the rest if empty.")
FILE_ENCODING = Setting("file.encoding", "encoding", "", "The text encoding of the file.")
FILE_SHEET = Setting("file.sheet", "sheet", "", "The sheet of the workbook.")
FILE_TEST = Setting("file.test", "test file", "", "The name of the second file, which holds the test set.")
FILE_TEST_ENCODING = Setting("file.test_encoding", "encoding", "", "The text encoding of the test file.")
FILE_TEST_SHEET = Setting("file.test_sheet", "sheet", "", "The sheet that holds the test set.")
# What is taken from a built-in sample. An empty value, or one that the sample lacks, means its usual choice.
SAMPLE_SETTINGS = tuple(
    Setting(setting.name.replace("file.", "sample."), setting.label, "", setting.help)
    for setting in (FILE_X, FILE_Y, FILE_POSITIVE, FILE_NEGATIVE)
)

GENERATOR_SETTINGS = (N, NOISE, POSITIVE_SHARE, SEED)
TEST_FILE_SETTINGS = (FILE_TEST, FILE_TEST_ENCODING, FILE_TEST_SHEET)
COLUMN_SETTINGS = (
    FILE_X,
    FILE_Y,
    FILE_LABEL,
    FILE_POSITIVE,
    FILE_NEGATIVE,
    FILE_ENCODING,
    FILE_SHEET,
    *TEST_FILE_SETTINGS,
)
MODEL_SETTINGS = (
    MODEL,
    KERNEL,
    SIGMA,
    DEGREE,
    OFFSET,
    FORMULA,
    LAM,
    BIAS,
    STANDARDIZE,
    SPLIT,
    TAU,
    PROBABILITY,
)
SHARED = (DATA, *GENERATOR_SETTINGS, TEST_SHARE, FILE, *COLUMN_SETTINGS, *SAMPLE_SETTINGS, *MODEL_SETTINGS)


def standardized_by_default(source: str) -> bool:
    return source == "file" or source in SAMPLES


def resolve(raw: Settings, own: Iterable[Setting] = ()) -> tuple[dict[str, Any], list[str]]:
    """A value for every shared setting and each of `own`, and a notice for each that fell back."""
    values: dict[str, Any] = {}
    notices = []
    for setting in {s.name: s for s in (*SHARED, *own)}.values():  # one of `own` may replace a shared one
        default = standardized_by_default(values["data"]) if setting is STANDARDIZE else setting.default
        given = raw.get(setting.name)
        try:
            values[setting.name] = default if given is None else setting.parse(given)
        except KvizError as error:
            values[setting.name] = default
            shown = int(default) if isinstance(default, bool) else default
            notices.append(f"{setting.name} {error}, not “{str(given)[:40]}”. Using {shown or repr(shown)}.")
    return values, notices
