"""The views of the Features page."""

from kviz.topics.features import choose, cross, dual, lift

VIEWS = (
    choose.VIEW,
    lift.VIEW,
    cross.VIEW,
    dual.VIEW,
)
