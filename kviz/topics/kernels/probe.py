"""The probe: a place in the plane that the user drags about. The screen calls it the star, or x."""

import numpy as np

from kviz.arrays import Vector
from kviz.experiment.setting_types import Settings
from kviz.experiment.sources import Points, load
from kviz.experiment.userdata import Data, rows_in
from kviz.stage.protocol import Event, Patch, Trace
from kviz.stage.style import INK
from kviz.stage.traces import markers
from kviz.stage.view import Action

PROBE = "kernels.probe"


def probe_in(points: Points, data: Data) -> Vector:
    """The probe, in the data's own units. One that other data left off the plane starts afresh."""
    low, high = np.transpose(points.box)
    for probe in rows_in(data.get(PROBE) or [], 2, limit=1):
        if (np.abs(probe - (low + high) / 2) <= 0.501 * (high - low)).all():
            return probe
    return low + (high - low) * (0.7, 0.38)


def probe_mark(probe: Vector) -> Trace:
    return markers(
        probe[:1], probe[1:], INK, symbol="star", size=20, width=1.5, name="point x", handle="probe"
    )


def _move_probe(event: Event, settings: Settings, data: Data) -> Patch:
    return Patch(data={PROBE: [[event.x, event.y]]})


def _probe_at_point(event: Event, settings: Settings, data: Data) -> Patch:
    """A cell of the Gram matrix sends the probe to the point of its row."""
    X = load(settings, data).train.X
    point = event.ids[-1]
    return Patch(data={PROBE: [X[point].tolist()]}) if 0 <= point < len(X) else Patch()


PROBE_ACTIONS: dict[str, Action] = {"probe": _move_probe, "row": _probe_at_point}
