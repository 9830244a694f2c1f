"""Figures: the part of Plotly's schema that the stage paints. What Plotly has no word for goes in `meta`."""

from collections.abc import Sequence
from typing import Any, Literal, NotRequired, Required, TypeAlias, TypedDict

from kviz.arrays import Matrix, Vector

# Stands for the value of one of the sweep's columns, in the row of the current τ.
Live = TypedDict("Live", {"$": str})

Coordinates: TypeAlias = Vector | Sequence[float | Live]
Numbers: TypeAlias = Vector | Sequence[float]
Ids: TypeAlias = Vector | Sequence[int]
Texts: TypeAlias = str | Sequence[str] | Vector  # one for all marks, or one for each
Colour: TypeAlias = str
ColourScale: TypeAlias = Sequence[tuple[float, Colour]]
# (scores, above): a mark or a vertex shows only while `(score ≥ τ) == above`.
When: TypeAlias = tuple[Vector, bool]
# The ids that light a mark while its value is at least τ, and while it is below τ.
Outcomes: TypeAlias = tuple[str | None, str | None]

Symbol: TypeAlias = Literal[
    "circle",
    "circle-open",
    "triangle-up",
    "triangle-up-open",
    "triangle-down",
    "square",
    "square-open",
    "diamond",
    "diamond-open",
    "star",
    "star-open",
    "x",
    "arrow",
]
Dash: TypeAlias = Literal["solid", "dash", "dot", "dashdot"]
LineShape: TypeAlias = Literal["linear", "hv", "vh"]
TextPosition: TypeAlias = Literal[
    "top left",
    "top center",
    "top right",
    "middle left",
    "middle center",
    "middle right",
    "bottom left",
    "bottom center",
    "bottom right",
]


class Title(TypedDict):
    text: str


class Line(TypedDict):
    color: Colour
    width: float
    dash: NotRequired[Dash]
    shape: NotRequired[LineShape]


class Marker(TypedDict, total=False):
    color: Required[Texts]
    symbol: Symbol | Sequence[Symbol] | Vector
    size: float | Numbers
    line: Line
    angleref: Literal["previous"]


class Font(TypedDict):
    color: Colour
    size: float


class ColourBar(TypedDict):
    title: Title
    thickness: int


class Contours(TypedDict):
    start: float | Live
    end: float | Live
    size: int
    coloring: Literal["none"]


class TraceMeta(TypedDict, total=False):
    ids: Ids | None  # a mark under the pointer lights up wherever its id appears
    handle: str | None  # the action that hears when a mark is dragged
    when: When | None
    outcomes: Outcomes | None
    taus: Numbers | None  # a threshold for each vertex: dragging along the trace moves τ
    setting: str  # the line is a function of this setting, so a class's values of it can stand on it
    scroll: Live  # subtracted from y. What then lies outside the frame is absent
    mark: float | Live | None  # the value that takes the middle colour. The colour bar points at it


class Trace(TypedDict, total=False):
    """A key whose value would be None is left out."""

    type: Required[Literal["scatter", "bar", "heatmap", "contour"]]
    meta: Required[TraceMeta]
    showlegend: Required[bool]
    name: str | None
    x: Coordinates | None
    y: Coordinates | None
    opacity: float
    hovertext: Texts | None
    hoverinfo: Literal["skip"]
    customdata: Numbers | None
    # Marks, lines and labels
    mode: Literal["markers", "lines", "lines+markers", "text"]
    marker: Marker
    line: Line
    fill: Literal["tozeroy", "toself"] | None
    fillcolor: Colour | None
    text: Texts
    textposition: TextPosition
    textfont: Font
    # Bars
    width: float
    base: float | Numbers | None
    orientation: Literal["h", "v"]
    # Heatmaps and contours
    z: Matrix
    zmin: float
    zmax: float
    zsmooth: Literal["best", False]
    colorscale: ColourScale
    showscale: bool
    colorbar: ColourBar
    autocontour: bool
    contours: Contours


class Axis(TypedDict):
    title: Title
    type: Literal["linear", "log"]
    showgrid: bool
    visible: bool
    range: NotRequired[list[float]]  # logarithms, on a log axis
    tickvals: NotRequired[list[float]]
    ticktext: NotRequired[list[str]]
    scaleanchor: NotRequired[Literal["x"]]
    constrain: NotRequired[Literal["domain"]]


class Cells(TypedDict):
    """An even grid whose columns and rows stand for items."""

    x: Vector
    y: Vector
    x_span: list[float]
    y_span: list[float]
    scores: tuple[Vector, Vector] | None


class Gestures(TypedDict, total=False):
    """What the pointer does in a figure."""

    tau: Literal["x", "y"] | None  # a drag along this axis moves τ
    plane: str | None  # the action that hears clicks and strokes anywhere
    brush: bool  # whether the reach of a stroke is outlined
    pick: str | None  # the action that hears a click on a mark with an id, or on a cell
    cells: Cells | None


class Layout(TypedDict):
    xaxis: Axis
    yaxis: Axis
    meta: Gestures


class Figure(TypedDict):
    data: list[Trace]
    layout: Layout


# Plotly itself draws three dimensions, so these follow Plotly's whole schema.
Trace3D: TypeAlias = dict[str, Any]


class Layout3D(TypedDict):
    scene: dict[str, Any]
    uirevision: str


class Figure3D(TypedDict):
    data: list[Trace3D]
    layout: Layout3D
