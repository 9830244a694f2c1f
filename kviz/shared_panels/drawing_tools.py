"""Drawing on the plane: the tools, and what each gesture does to the points."""

import numpy as np

from kviz.arrays import Vector
from kviz.errors import KvizError
from kviz.experiment.drawing import Drawing
from kviz.experiment.setting_types import Changes, Setting, Settings
from kviz.experiment.settings import DATA, SPLIT, STANDARDIZE
from kviz.experiment.sources import load, whole_dataset
from kviz.experiment.userdata import Data
from kviz.stage.controls import button, choice
from kviz.stage.protocol import Event, Node, Patch
from kviz.stage.protocol.figures import Gestures
from kviz.stage.view import Action

TOOLS = {"look": "look", "add": "add", "spray": "spray", "move": "drag", "flip": "flip", "erase": "erase"}
TOOL = Setting(
    "draw.tool",
    label="draw",
    default="look",
    help="What a click or a stroke on the plane does.",
    options=TOOLS,
    in_links=False,
)
CLASS = Setting(
    "draw.class",
    label="class",
    default="positive",
    help="The class of new points.",
    options={"positive": "▲ +", "negative": "● −"},
    in_links=False,
)
SKETCH_SETTINGS = (TOOL, CLASS)


def drawing_of(settings: Settings, data: Data) -> Drawing:
    """The current points, whatever their source, in a form that can be edited."""
    if settings[DATA] == "drawn":
        return Drawing.from_json(data["points"]) if data.get("points") else Drawing.blank()
    points = load(settings, data)
    private = settings[DATA] == "file"
    return Drawing.of(points.train, points.test, points.box, equal_axes=points.equal_axes, private=private)


def _rows_left_out(settings: Settings, data: Data) -> str:
    """What to say when a table is too large to become a drawing whole."""
    if settings[DATA] != "file":
        return ""
    whole = whole_dataset(settings, data)
    rows = len(whole.y) + (len(whole.test.y) if whole.test else 0)
    kept = len(drawing_of(settings, data).rows)
    if kept == rows:
        return ""
    return (
        f"The edited points are a copy of {kept:,} of the file's {rows:,} rows. "
        "Choose the file under “data”, or press Undo, to have all of them again."
    )


def _edited(drawing: Drawing, settings: Settings, data: Data) -> Patch:
    points = {"points": drawing.to_json()}
    if settings[DATA] == "drawn":
        return Patch(data=points)
    changes: Changes = {DATA.name: "drawn", STANDARDIZE.name: settings[STANDARDIZE]}
    return Patch(changes, data=points, keeps_earlier=True, message=_rows_left_out(settings, data))


def _row(drawing: Drawing, event: Event) -> int:
    """The row of the point whose id the event names. Ids count training points first."""
    rows: Vector = np.argsort(drawing.held_out(), kind="stable")
    if not 0 <= event.ids[0] < len(rows):
        raise KvizError("That point cannot be edited: a drawing holds only the first 10,000.")
    return int(rows[event.ids[0]])


def stroke(event: Event, settings: Settings, data: Data) -> Patch:
    drawing, tool = drawing_of(settings, data), settings[TOOL]
    label = 1 if settings[CLASS] == "positive" else -1
    path, radius = np.reshape(event.path, (-1, 2)), np.array(event.radius)
    if tool == "add" and event.phase == "start":
        return _edited(drawing.add(path[:1], label), settings, data)
    if tool == "spray" and len(path):
        centres = np.repeat(path, 5 if event.phase == "start" else 1, axis=0)
        scatter = np.random.RandomState(len(drawing.rows)).normal(0, 0.5, centres.shape)
        return _edited(drawing.add(centres + radius * scatter, label), settings, data)
    if tool == "erase" and len(path):
        return _edited(drawing.erase(path, radius), settings, data)
    return Patch()


def move_point(event: Event, settings: Settings, data: Data) -> Patch:
    """For marks that have `Points.ids` and `handle="move"`."""
    drawing = drawing_of(settings, data)
    return _edited(drawing.move(_row(drawing, event), np.array([event.x, event.y])), settings, data)


def flip_point(event: Event, settings: Settings, data: Data) -> Patch:
    drawing = drawing_of(settings, data)
    return _edited(drawing.flip(_row(drawing, event)), settings, data)


def _choose_tool(event: Event, settings: Settings, data: Data) -> Patch:
    """Training points are the ones that move the model, so drawing shows them."""
    return Patch() if settings[TOOL] == "look" else Patch({"split": "train"})


def _blank(event: Event, settings: Settings, data: Data) -> Patch:
    tool = settings[TOOL] if settings[TOOL] in ("add", "spray") else "spray"
    changes: Changes = {"data": "drawn", "standardize": False, "split": "train", "draw.tool": tool}
    return Patch(changes, data={"points": Drawing.blank().to_json()}, keeps_earlier=True)


SKETCH_ACTIONS: dict[str, Action] = {
    "stroke": stroke,
    "move": move_point,
    "flip": flip_point,
    "tool": _choose_tool,
    "blank": _blank,
}


def sketch_tools(settings: Settings) -> list[Node]:
    """One button, which unfolds into the tools while the user is drawing."""
    if settings[TOOL] == "look":
        start = Patch({TOOL.name: "add", SPLIT.name: "train"})
        return [button("Draw", start, id="start_drawing", help="Add, move or erase points with the mouse")]
    tools = {name: label for name, label in TOOLS.items() if name != "look"}
    return [
        choice(TOOL, tools, label="", action="tool", dropdown=False),
        choice(CLASS, label="") if settings[TOOL] in ("add", "spray") else None,
        button("Blank plane", "blank"),
        button("Done", Patch({TOOL.name: "look", SPLIT.name: None}), id="stop_drawing", primary=True),
    ]


def gestures(settings: Settings) -> Gestures:
    """The figure's gestures for the current tool. The drag tool's belong to the marks."""
    tool = settings[TOOL]
    if tool in ("add", "spray", "erase"):
        return {"plane": "stroke", "brush": tool != "add"}
    return {"pick": "flip"} if tool == "flip" else {}
