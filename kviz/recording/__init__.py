"""Answers of the real views, recorded on a grid of values, for pages that have no server."""
