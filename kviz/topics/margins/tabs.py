"""The views of the Margins page."""

from kviz.topics.margins import losses, representer, soft, steps, ways

VIEWS = (
    soft.VIEW,
    ways.VIEW,
    losses.VIEW,
    steps.VIEW,
    representer.VIEW,
)
