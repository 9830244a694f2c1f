"""The requirements and costs by which Choose τ picks a threshold."""

from kviz.experiment.setting_types import Setting

RECALL = Setting(
    "choose.recall",
    label="recall",
    default=0.9,
    help="The recall that τ must reach.",
    low=0.01,
    high=1,
    step=0.01,
)
PRECISION = Setting(
    "choose.precision",
    label="precision",
    default=0.9,
    help="The precision that τ must reach.",
    low=0.01,
    high=1,
    step=0.01,
)
SPECIFICITY = Setting(
    "choose.specificity",
    label="specificity",
    default=0.9,
    help="The specificity that τ must reach: the share of negatives that are predicted negative.",
    low=0.01,
    high=1,
    step=0.01,
)
COST_FP = Setting(
    "choose.fp",
    label="FP cost",
    title="false positive cost",
    default=1.0,
    help="The cost of one false positive.",
    low=1e-3,
    high=1e6,
    log=True,
)
COST_FN = Setting(
    "choose.fn",
    label="FN cost",
    title="false negative cost",
    default=5.0,
    help="The cost of one false negative.",
    low=1e-3,
    high=1e6,
    log=True,
)
APART = Setting(
    "choose.apart",
    label="choose on the other points",
    default=False,
    help="Choose τ on the split that is not shown, so that the results on the shown split are fair.",
)
