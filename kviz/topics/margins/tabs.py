"""The views of the Margins page."""

from kviz.topics.margins import hand, losses, representer, soft, steps, ways

VIEWS = (
    soft.VIEW,
    hand.VIEW,
    ways.VIEW,
    losses.VIEW,
    steps.VIEW,
    representer.VIEW,
)
