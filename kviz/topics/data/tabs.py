"""The views of the Data page."""

from kviz.topics.data import data

VIEWS = (data.VIEW,)
