"""The views of the Data page."""

from kviz.topics.data import view

VIEWS = (view.VIEW,)
