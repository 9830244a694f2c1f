"""The views of the Probabilities page."""

from kviz.topics.probabilities import platt, routes, sparse

VIEWS = (
    routes.VIEW,
    platt.VIEW,
    sparse.VIEW,
)
