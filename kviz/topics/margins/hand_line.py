"""The line that the user places: its settings, its handles, and what dragging them does."""

from dataclasses import dataclass

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.stage.number_formats import to_digits
from kviz.stage.protocol import Event, Patch, Trace
from kviz.stage.protocol.figures import Symbol
from kviz.stage.style import ACCENT, PAPER
from kviz.stage.traces import labels, line_through, marks_at
from kviz.stage.view import Action
from kviz.topics.margins.board import Board, board_of
from kviz.topics.margins.maths.lines import Line, direction, line_with_margin

ANGLE = Setting(
    "hand.angle",
    label="direction",
    title="direction of w, in degrees",
    default=60.0,
    help="The direction of the arrow. It points to the right at 0, and up at 90.",
    ends=("clockwise", "anticlockwise"),
    low=-180,
    high=180,
    step=0.5,
)
ACROSS, UP = (
    Setting(
        name,
        label=label,
        default=0.0,
        help=f"The place of the square handle: 0 is the middle of the plot, and 1 is its {ends[1]} edge.",
        ends=ends,
        low=-0.85,
        high=0.85,
        step=0.005,
    )
    for name, label, ends in (("hand.x", "across", ("left", "right")), ("hand.y", "up", ("bottom", "top")))
)
WIDTH = Setting(
    "hand.width",
    label="margin",
    title="margin, as a share of the plot",
    default=0.25,
    help="The distance between the dashed lines, divided by the height of the plot.",
    ends=("narrow", "wide"),
    low=0.002,
    high=4,
    log=True,
)
SETTINGS = (ANGLE, ACROSS, UP, WIDTH)
ARROW_LENGTH = 0.55  # in plot coordinates, like the next two
EDGE_HANDLE_SHIFT = 0.45  # along the line, away from the arrow
HANDLE_ROOM = 0.12
_LOOKS: dict[str, tuple[Symbol, Symbol, str]] = {
    "shift": ("square", "square-open", "move"),
    "turn": ("circle", "circle-open", "turn"),
    "widen": ("diamond", "diamond-open", "widen"),
}


@dataclass(frozen=True)
class HandLine:
    """The user's line. It is in plot coordinates, so that the same settings suit data in any units."""

    board: Board
    pivot: Vector
    normal: Vector
    width: float

    @property
    def line(self) -> Line:
        return line_with_margin(self.pivot, self.normal, self.width)

    @property
    def tip(self) -> Vector:
        """The end of the arrow, which is shorter where the frame is near."""
        room = 0.96 * self.board.corner - np.sign(self.normal) * self.pivot
        length = np.min(room / np.maximum(np.abs(self.normal), 1e-9))
        return self.pivot + min(ARROW_LENGTH, length) * self.normal

    @property
    def edge_handles(self) -> Matrix:
        """One on each edge of the margin, or at the frame if that place is outside the plot."""
        along = np.array([-self.normal[1], self.normal[0]])
        shifts = EDGE_HANDLE_SHIFT * along + self.width / 2 * self.normal
        frame = 0.96 * self.board.corner
        return np.clip(self.pivot + np.outer([1, -1], shifts), -frame, frame)


def hand_line(settings: Settings, data: Data) -> HandLine:
    board = board_of(settings, data)
    pivot = board.corner * [settings[ACROSS], settings[UP]]
    return HandLine(board, pivot, direction(np.radians(settings[ANGLE])), width=2 * settings[WIDTH])


def _shift(event: Event, settings: Settings, data: Data) -> Patch:
    board = board_of(settings, data)
    place = board.to_plot(np.array([event.x, event.y])) / board.corner
    x, y = np.round(np.clip(place, UP.low, UP.high), 3).tolist()
    return Patch({ACROSS.name: x, UP.name: y})


def _turn(event: Event, settings: Settings, data: Data) -> Patch:
    hand = hand_line(settings, data)
    x, y = hand.board.to_plot(np.array([event.x, event.y])) - hand.pivot
    return Patch({ANGLE.name: round(float(np.degrees(np.arctan2(y, x))), 1)})


def _widen(event: Event, settings: Settings, data: Data) -> Patch:
    hand = hand_line(settings, data)
    distance = abs((hand.board.to_plot(np.array([event.x, event.y])) - hand.pivot) @ hand.normal)
    return Patch({WIDTH.name: to_digits(float(np.clip(distance, WIDTH.low, WIDTH.high)), 3)})


ACTIONS: dict[str, Action] = {"shift": _shift, "turn": _turn, "widen": _widen}


def _handle(hand: HandLine, places: Matrix, action: str) -> list[Trace]:
    """An outline over a blank of the same shape, so that no line or point shows through it."""
    (blank, outline, words), at = _LOOKS[action], hand.board.to_data(places)
    return [
        marks_at(at, PAPER, symbol=blank, size=17, width=4),
        marks_at(at, ACCENT, symbol=outline, size=17, width=3.5, handle=action, name=words),
    ]


def _grips(hand: HandLine, level: float, action: str, handles: Matrix) -> Trace:
    """Unseen handles all along f = level, so that the line itself can be dragged."""
    start, end = hand.board.chord(hand.line, level)
    places = np.linspace(start, end, 40)
    is_clear = np.linalg.norm(places[:, None] - handles, axis=2).min(axis=1) > HANDLE_ROOM
    return marks_at(hand.board.to_data(places[is_clear]), opacity=0, handle=action)


def handle_traces(hand: HandLine, with_margin: bool) -> list[Trace]:
    """The arrow w, and the handles that move the line, turn it and change its margin."""
    board = hand.board
    handles = np.vstack([hand.pivot, hand.tip, *(hand.edge_handles if with_margin else [])])
    arrow = hand.tip - hand.pivot
    x, y = board.to_data(hand.pivot + 0.6 * arrow + 0.1 * np.array([hand.normal[1], -hand.normal[0]]))
    shaft = board.to_data(np.array([hand.pivot, hand.pivot + 0.87 * arrow]))
    traces = [
        line_through(shaft, ACCENT, width=3, arrow=True),
        labels([x], [y], ["w"], ACCENT, size=20),
        _grips(hand, 0, "shift", handles),
        *_handle(hand, hand.pivot, "shift"),
        *_handle(hand, hand.tip, "turn"),
    ]
    if with_margin:
        traces += [_grips(hand, level, "widen", handles) for level in (-1, 1)]
        traces += _handle(hand, hand.edge_handles, "widen")
    return traces
