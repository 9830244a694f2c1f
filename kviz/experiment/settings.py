"""The settings of an experiment, which every page shares, and the checking of their values."""

from collections.abc import Iterable
from dataclasses import replace

from kviz.data.generators import GENERATORS
from kviz.data.samples import SAMPLES
from kviz.errors import KvizError
from kviz.experiment.catalogue import KERNEL_ENTRIES, KERNELS, MODEL_ENTRIES, MODELS
from kviz.experiment.entries import KernelEntry, ModelEntry
from kviz.experiment.penalty import BIAS, LAM
from kviz.experiment.screen_settings import DETAIL, HINT, PRESENT_SETTINGS, START
from kviz.experiment.setting_types import AnySetting, RawSettings, Setting, Settings, SettingValue

SOURCES = {name: "XOR" if name == "xor" else name for name in GENERATORS}
SOURCES |= {"noise": "pure noise", **SAMPLES, "file": "your file", "drawn": "your drawing"}

DATA = Setting("data", label="data", default="moons", help="Where the points come from.", options=SOURCES)
N = Setting(
    "n",
    label="N",
    title="training points N",
    default=200,
    help="The number of training points.",
    ends=("few", "many"),
    low=10,
    high=5000,
    log=True,
)
N_TEST = Setting(
    "n_test",
    label="test N",
    title="test points",
    default=400,
    help="The number of new points on which the model is tested.",
    ends=("few", "many"),
    low=10,
    high=5000,
    log=True,
)
NOISE = Setting(
    "noise",
    label="noise",
    default=0.25,
    help="How much random scatter is added to the points.",
    ends=("clean", "classes overlap"),
    low=0,
    high=1,
    step=0.01,
)
POSITIVE_SHARE = Setting(
    "positive_share",
    label="positives",
    title="share of positives",
    default=0.5,
    help="The share of positives.",
    ends=("rare", "common"),
    low=0.01,
    high=0.99,
    step=0.01,
)
SEED = Setting(
    "seed",
    label="seed",
    default=0,
    help="Chooses the random sample, or the random split of a file.",
    low=0,
    high=1_000_000_000,
)
TEST_SHARE = Setting(
    "test_share",
    label="test share",
    default=0.3,
    help="The share of a file held out for testing.",
    low=0,
    high=0.9,
    step=0.05,
)
MODEL = Setting(
    "model",
    label="model",
    default="ridge",
    help="The method that learns the boundary from the training points.",
    options={entry.name: entry.title for entry in MODEL_ENTRIES},
)
KERNEL = Setting(
    "kernel",
    label="kernel",
    default="gaussian",
    help="The function that measures how similar two points are.",
    options={entry.name: entry.title for entry in KERNEL_ENTRIES},
)
STANDARDIZE = Setting(
    "standardize",
    label="standardise",
    default=False,
    help="Scale each feature so that its mean is 0 and its standard deviation is 1.",
)
SPLIT = Setting(
    "split",
    label="points",
    title="measure on",
    default="test",
    help="Whether the curves and counts are for the training points or for the test points.",
    options={"train": "training", "test": "test"},
)
TAU = Setting(
    "tau",
    label="τ",
    title="threshold τ",
    default=0.0,
    help="The score that divides the predicted positives from the predicted negatives.",
)
PROBABILITY = Setting(
    "probability", label="as probability", default=False, help="Show the surface and τ as probabilities."
)

# How the uploaded file is read. An empty value leaves the choice to the reader.
FILE = Setting("file", label="file", default="", help="The name of the file that a link wants.")
FILE_ID = Setting("file.id", label="file", default="", help="A digest of that file's content.")
FILE_X = Setting("file.x", label="x₁", default="", help="The column drawn from left to right.")
FILE_Y = Setting("file.y", label="x₂", default="", help="The column drawn from bottom to top.")
FILE_LABEL = Setting("file.label", label="label", default="", help="The column that holds the classes.")
FILE_POSITIVE = Setting(
    "file.positive", label="positive", default="", help="The class that counts as positive."
)
FILE_NEGATIVE = Setting(
    "file.negative", label="negative", default="", help="The other class; all the rest if empty."
)
FILE_GUESS = Setting(
    "file.guess", label="guess", default="", help="The positive class again, if kviz only guessed it."
)
FILE_ENCODING = Setting("file.encoding", label="encoding", default="", help="The text encoding of the file.")
FILE_SHEET = Setting("file.sheet", label="sheet", default="", help="The sheet of the workbook.")
FILE_TEST = Setting(
    "file.test", label="test file", default="", help="The name of the second file, which holds the test set."
)
FILE_TEST_ID = Setting(
    "file.test_id", label="test file", default="", help="A digest of the test file's content."
)
FILE_LABELS = Setting(
    "file.labels", label="labels", default="", help="The name of a second file that holds the labels."
)
FILE_LABELS_ID = Setting(
    "file.labels_id", label="labels", default="", help="A digest of the content of the file of labels."
)
FILE_TEST_ENCODING = Setting(
    "file.test_encoding", label="encoding", default="", help="The text encoding of the test file."
)
FILE_TEST_SHEET = Setting(
    "file.test_sheet", label="sheet", default="", help="The sheet that holds the test set."
)
# What is taken from a built-in sample. An empty value, or one that the sample lacks, means its usual choice.
SAMPLE_SETTINGS = tuple(
    replace(setting, name=setting.name.replace("file.", "sample."))
    for setting in (FILE_X, FILE_Y, FILE_POSITIVE, FILE_NEGATIVE)
)

GENERATOR_SETTINGS: tuple[AnySetting, ...] = (N, N_TEST, NOISE, POSITIVE_SHARE, SEED)
TEST_FILE_SETTINGS = (FILE_TEST, FILE_TEST_ID, FILE_TEST_ENCODING, FILE_TEST_SHEET)
COLUMN_SETTINGS = (
    FILE_ID,
    FILE_LABELS,
    FILE_LABELS_ID,
    FILE_X,
    FILE_Y,
    FILE_LABEL,
    FILE_POSITIVE,
    FILE_NEGATIVE,
    FILE_GUESS,
    FILE_ENCODING,
    FILE_SHEET,
    *TEST_FILE_SETTINGS,
)
KERNEL_SETTINGS = tuple(setting for entry in KERNEL_ENTRIES for setting in entry.settings)
MODEL_SETTINGS: tuple[AnySetting, ...] = (
    MODEL,
    KERNEL,
    *KERNEL_SETTINGS,
    LAM,
    BIAS,
    STANDARDIZE,
    SPLIT,
    TAU,
    PROBABILITY,
)
DRAWING_ID = Setting(
    "drawing",
    label="drawing",
    default="",
    help="A digest of the edited upload that a link wants.",
    in_links=False,
)
EXPERIMENT_SETTINGS: tuple[AnySetting, ...] = (
    DATA,
    *GENERATOR_SETTINGS,
    TEST_SHARE,
    FILE,
    *COLUMN_SETTINGS,
    *SAMPLE_SETTINGS,
    *MODEL_SETTINGS,
)
SHARED: tuple[AnySetting, ...] = (*EXPERIMENT_SETTINGS, START, DETAIL, HINT, DRAWING_ID, *PRESENT_SETTINGS)


def kernel_entry(settings: Settings) -> KernelEntry:
    return KERNELS[settings[KERNEL]]


def model_entry(settings: Settings) -> ModelEntry:
    return MODELS[settings[MODEL]]


def adds_bias(settings: Settings) -> bool:
    """Whether the model is fitted with K + 1."""
    return settings[BIAS] and not model_entry(settings).has_own_bias


def standardized_by_default(source: str) -> bool:
    return source == "file" or source in SAMPLES


def _refusal(setting: AnySetting, given: object, error: KvizError) -> str:
    return f"{setting.name} {error}, not “{str(given)[:40]}”."


def resolve(raw: RawSettings, own: Iterable[AnySetting] = ()) -> tuple[Settings, list[str]]:
    """A value for every shared setting and each of `own`, and a notice for each that fell back."""
    values: dict[str, SettingValue] = {}
    notices = []
    for setting in {s.name: s for s in (*SHARED, *own)}.values():  # one of `own` may replace a shared one
        default = setting.default
        if setting is STANDARDIZE:
            default = standardized_by_default(str(values[DATA.name]))
        given = raw.get(setting.name)
        try:
            values[setting.name] = default if given is None else setting.parse(given)
        except KvizError as error:
            values[setting.name] = default
            shown = int(default) if isinstance(default, bool) else default
            notices.append(f"{_refusal(setting, given, error)} Using {shown or repr(shown)}.")
    return Settings(values), notices


def rejected(raw: RawSettings, own: Iterable[AnySetting] = ()) -> list[str]:
    """The names of the settings that `resolve` gives a notice for."""
    known = {setting.name: setting for setting in (*SHARED, *own)}
    return [name for name, given in raw.items() if name in known and not known[name].accepts(given)]


def resolve_strictly(raw: RawSettings, own: Iterable[AnySetting] = ()) -> Settings:
    """Like `resolve`, but a bad value is an error."""
    known = {setting.name: setting for setting in (*SHARED, *own)}
    for name, setting in known.items():
        try:
            if (given := raw.get(name)) is not None:
                setting.parse(given)
        except KvizError as error:
            raise KvizError(_refusal(setting, given, error)) from error
    return resolve(raw, known.values())[0]
