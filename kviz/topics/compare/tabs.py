"""The views of the Compare page."""

from kviz.topics.compare import grid_search, others, pin, row

VIEWS = (
    pin.VIEW,
    row.VIEW,
    grid_search.VIEW,
    others.VIEW,
)
