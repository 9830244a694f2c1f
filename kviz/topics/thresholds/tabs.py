"""The views of the Thresholds page."""

from kviz.topics.thresholds import build, changes, choose, diagnostic, pairs

VIEWS = (
    build.VIEW,
    pairs.VIEW,
    changes.VIEW,
    choose.VIEW,
    diagnostic.VIEW,
)
