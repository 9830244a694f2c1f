"""Every kernel and model that the app offers. No other module tests their names."""

from kviz.experiment import model_code
from kviz.experiment.entries import BRACKETS, Flexibility, KernelEntry, ModelEntry
from kviz.experiment.penalty import BIAS, LAM, cost_of
from kviz.experiment.setting_types import Setting
from kviz.kernels.expression import as_numpy
from kviz.kernels.formula import Formula
from kviz.kernels.vector import Gaussian, Linear, Polynomial
from kviz.models.logistic import KernelLogistic
from kviz.models.ridge import KernelRidge
from kviz.models.svm import SVM

SIGMA = Setting(
    "sigma",
    label="σ",
    title="width σ",
    default=0.5,
    help="How far each point's influence reaches. A smaller σ gives a more flexible boundary.",
    ends=("wiggly", "smooth"),
    low=1e-4,
    high=100,
    log=True,
)
DEGREE = Setting(
    "degree",
    label="M",
    title="degree M",
    default=3,
    help="The highest power in the polynomial kernel. A higher M gives a more flexible boundary.",
    ends=("straight", "wiggly"),
    low=1,
    high=15,
)
OFFSET = Setting(
    "offset",
    label="c",
    title="constant c",
    default=1.0,
    help="The constant in the polynomial kernel. If it is above 0, the lower powers are included too.",
    ends=("only the power M", "lower powers too"),
    low=0,
    high=10,
    step=0.1,
)
FORMULA = Setting(
    "formula",
    label="K =",
    default="exp(-d)",
    help="A kernel in d (distance) and dot (inner product).",
)

KERNEL_ENTRIES = (
    KernelEntry(
        name="linear",
        title="linear",
        kernel_class=Linear,
        code=lambda settings: "return A @ B.T",
    ),
    KernelEntry(
        name="polynomial",
        title="polynomial",
        kernel_class=Polynomial,
        settings=(DEGREE, OFFSET),
        flexibility=Flexibility(
            setting=DEGREE,
            rises_with_setting=True,
            usual_range=(1, 13),
            meaning="The highest power of the inputs",
            keys=BRACKETS,
        ),
        code=lambda settings: f"return (A @ B.T + {settings[OFFSET]!r}) ** {settings[DEGREE]}",
    ),
    KernelEntry(
        name="gaussian",
        title="Gaussian",
        kernel_class=Gaussian,
        settings=(SIGMA,),
        flexibility=Flexibility(
            setting=SIGMA,
            rises_with_setting=False,
            usual_range=(0.01, 100.0),
            meaning="How far each point's influence reaches",
        ),
        code=lambda settings: (
            f"return metrics.pairwise.rbf_kernel(A, B, gamma=1 / {settings[SIGMA]!r})  # gamma = 1/σ"
        ),
        gamma_of=SIGMA,
    ),
    KernelEntry(
        name="formula",
        title="yours",
        kernel_class=Formula,
        settings=(FORMULA,),
        code=lambda settings: (
            "d, dot = np.linalg.norm(A[:, None] - B, axis=2), A @ B.T\n"
            f"return {as_numpy(settings[FORMULA])} + 0 * d"
        ),
        is_typed=True,
    ),
)

MODEL_ENTRIES = (
    ModelEntry(
        name="ridge",
        title="ridge",
        make=lambda kernel, settings: KernelRidge(kernel, lam=settings[LAM], bias=settings[BIAS]),
        code=model_code.ridge,
    ),
    ModelEntry(
        name="svm",
        title="SVM",
        make=lambda kernel, settings: SVM(kernel, C=cost_of(settings[LAM])),
        code=model_code.svm,
        has_own_bias=True,
        uses_cost=True,
    ),
    ModelEntry(
        name="klr",
        title="KLR",
        make=lambda kernel, settings: KernelLogistic(kernel, lam=settings[LAM], bias=settings[BIAS]),
        code=model_code.kernel_logistic,
        scores_are_log_odds=True,
    ),
    ModelEntry(
        name="platt",
        title="SVM + Platt",
        make=lambda kernel, settings: SVM(kernel, C=cost_of(settings[LAM])),
        code=model_code.svm_with_platt,
        has_own_bias=True,
        uses_cost=True,
        uses_platt=True,
    ),
)

# Each kernel's definition in LaTeX, by its name. It has symbols and no numbers, so it is set only once.
KERNEL_LATEX = {
    "linear": r"K(x, x') = \langle x, x' \rangle",
    "polynomial": r"K(x, x') = (\langle x, x' \rangle + c)^M",
    "gaussian": r"K(x, x') = \exp({-}\|x - x'\|^2 / \sigma)",
}

KERNELS = {entry.name: entry for entry in KERNEL_ENTRIES}
MODELS = {entry.name: entry for entry in MODEL_ENTRIES}
FLEXIBILITIES = [entry.flexibility for entry in KERNEL_ENTRIES if entry.flexibility]
KERNEL_KEYS = [
    (key, flexibility.setting.name, steps)
    for flexibility in FLEXIBILITIES
    for key, steps in ((flexibility.keys.lower, -1), (flexibility.keys.higher, 1))
]
