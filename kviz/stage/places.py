"""Traces at places that are given as (x, y) pairs: one pair, or a row for each."""

from typing import Any

import numpy as np

from kviz.stage.traces import Trace, line, markers


def marks_at(places: Any, *style: Any, **options: Any) -> Trace:
    x, y = np.reshape(places, (-1, 2)).T
    return markers(x, y, *style, **options)


def line_through(places: Any, *style: Any, **options: Any) -> Trace:
    x, y = np.reshape(places, (-1, 2)).T
    return line(x, y, *style, **options)
