"""The views of the Overfitting page."""

from kviz.topics.overfitting import fit, samples, size

VIEWS = (
    fit.VIEW,
    samples.VIEW,
    size.VIEW,
)
