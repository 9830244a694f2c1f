"""The settings that every model shares: the weight λ of the penalty, and the bias."""

from kviz.experiment.setting_types import Setting

LAM = Setting(
    "lam",
    label="λ",
    title="regularisation λ",
    default=0.1,
    help="How strongly large weights are penalised. A larger λ fits the training points more loosely.",
    ends=("closer fit", "looser fit"),
    low=1e-9,
    high=1e6,
    log=True,
)
BIAS = Setting("bias", label="bias", default=False, help="Fit with K + 1, which adds a constant feature.")


def cost_of(lam: float) -> float:
    """The SVM's C for a given λ."""
    return 1 / (2 * lam)
