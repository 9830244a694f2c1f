"""The views of the Kernels page."""

from kviz.topics.kernels import bumps, formula, objects, similarity, trick

VIEWS = (
    trick.VIEW,
    similarity.VIEW,
    bumps.VIEW,
    formula.VIEW,
    objects.VIEW,
)
