"""Training points that the user has dragged, kept in a data slot."""

from dataclasses import dataclass

import numpy as np

from kviz.arrays import Matrix
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data, rows_in
from kviz.stage.controls import button
from kviz.stage.nodes import row
from kviz.stage.protocol import Event, Node, Patch


@dataclass(frozen=True, kw_only=True)
class Moves:
    slot: str  # rows of (index, across, up)
    box: tuple[tuple[float, float], tuple[float, float]]  # the points stay inside it
    most: int

    def _read(self, data: Data) -> dict[int, list[float]]:
        rows = rows_in(data.get(self.slot) or [], 3, self.most)
        return {int(index): np.clip(place, *np.transpose(self.box)).tolist() for index, *place in rows}

    def drag(self, event: Event, settings: Settings, data: Data) -> Patch:
        moves = self._read(data) | {event.ids[0]: [round(event.x, 4), round(event.y, 4)]}
        return Patch(data={self.slot: [[n, *place] for n, place in moves.items()]})

    def applied_to(self, places: Matrix, data: Data) -> Matrix:
        moved = places.copy()
        for n, place in self._read(data).items():
            if 0 <= n < len(moved):
                moved[n] = place
        return moved

    def put_back(self, data: Data) -> Node:
        forget = Patch(data={self.slot: None})
        return row(button("Put points back", forget, id="put_back", disabled=not data.get(self.slot)))
