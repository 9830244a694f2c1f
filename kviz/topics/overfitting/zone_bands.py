"""The coloured bands behind the curves: overfitting, the best range and underfitting."""

from itertools import groupby

import numpy as np

from kviz.arrays import Vector
from kviz.experiment.diagnosis import Verdict
from kviz.stage.protocol import Trace
from kviz.stage.style import BAD, GOLD, GOOD, translucent
from kviz.stage.traces import labels, line
from kviz.topics.overfitting.common import Varied

ZONES = {
    Verdict.OVERFIT: ("overfitting", BAD),
    Verdict.GOOD: ("best range", GOOD),
    Verdict.UNDERFIT: ("underfitting", GOLD),
}
OVERHANG = 0.15  # in steps of the curve, so that the band of a single model can be seen
LABEL_ROOM = 0.05  # a name keeps this share of the axis between its middle and either end


def zone_bands(
    varied: Varied, values: Vector, found: list[Verdict | None], *, bottom: float, top: float
) -> list[Trace]:
    """A band over each run of models with one verdict. Between two runs the verdict is not known."""
    places = np.log(values) if varied.setting.log else values
    overhang, room = OVERHANG * (places[1] - places[0]), LABEL_ROOM * (places[-1] - places[0])

    def on_axis(place: float) -> float:
        return float(np.exp(place) if varied.setting.log else place)

    runs = [(zone, places[list(run)]) for zone, run in groupby(range(len(found)), key=found.__getitem__)]
    traces = []
    for zone, (name, colour) in ZONES.items():
        own, shade = [run for other, run in runs if other is zone], translucent(colour, 0.13)
        for run in own:
            left, right = on_axis(run[0] - overhang), on_axis(run[-1] + overhang)
            corners = [left, right, right, left], [bottom, bottom, top, top]
            traces.append(line(*corners, colour, width=0, inside=shade))
        if own:
            middle = np.clip(max(own, key=len).mean(), places[0] + room, places[-1] - room)
            traces.append(labels([on_axis(middle)], [top], name, colour, position="bottom center"))
    return traces
