"""The views of the Playground page."""

from kviz.topics.playground import playground

VIEWS = (playground.VIEW,)
