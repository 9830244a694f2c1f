"""The browser's request, and the server's reply with its scene."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

from kviz.errors import KvizError
from kviz.experiment.setting_types import SettingValue
from kviz.experiment.userdata import File
from kviz.stage.protocol.classroom import Ballot, ClassPlace, ClassState, Seat, Shown
from kviz.stage.protocol.figures import Figure, Figure3D
from kviz.stage.protocol.nodes import Node, Patch
from kviz.stage.protocol.sweep import Row, Sweep
from kviz.stage.protocol.work import WayBack

# A "screen" fits the window, and a "slide" also takes the room of the links to the pages and the toolbar.
# A "page" is as long as its content. "paper" is a page for printing: light, and as wide as a sheet.
Form: TypeAlias = Literal["screen", "slide", "page", "paper"]


@dataclass(frozen=True, kw_only=True)
class Panel:
    """A card: a title with headline numbers, then a figure, then other nodes. Any part may be absent."""

    name: str
    title: str = ""
    figure: Figure | Figure3D | None = None
    body: Sequence[Node] = ()
    headline: Sequence[Node] = ()
    tag: str = ""  # which points it shows: "training" or "test"
    alt: str = ""  # what the figure shows, for those who cannot see it
    menu: Sequence[Node] = ()

    @property
    def caption(self) -> str:
        """The title for a figure that leaves its card behind."""
        return f"{self.title} ({self.tag})" if self.tag else self.title


@dataclass(frozen=True, kw_only=True)
class PanelLayout:
    """Places for some of a scene's panels. The fields are those of a scene."""

    areas: Sequence[str]
    columns: str = ""
    rows: str = ""


@dataclass(frozen=True, kw_only=True)
class Presenting:
    """What a slide adds during a live class."""

    place: ClassPlace
    ballot: Ballot | None = None
    round: str = ""  # the ballot's latest
    draws_votes: bool = False  # so it must be built again when one arrives
    tools: Sequence[Node] = ()  # their keys come before those of the slide


@dataclass(frozen=True, kw_only=True)
class Scene:
    """`areas` names a panel for each cell of a CSS grid, one string a row; `columns` and `rows` size it.

    A row of "auto" is only as high as its words, or as a figure that has the shape of its axes.
    """

    panels: Sequence[Panel]
    areas: Sequence[str]
    columns: str = ""
    rows: str = ""
    main_layout: PanelLayout | None = None  # of the simple screen, if that shows fewer panels
    sweep: Sweep | None = None
    status: Sequence[Node] = ()  # the answer, under the question
    controls: Sequence[Node] = ()  # those that need the result; they follow the view's own
    form: Form = "screen"
    # For each of these kept slots that is empty, the browser draws a whole number below this one, and asks again.
    draws: Mapping[str, int] = field(default_factory=dict)
    held_back: Sequence[Node] = ()  # an exercise's answers, which are not shown but which a lesson can quote
    presenting: Presenting | None = None

    def panel(self, name: str) -> Panel:
        return next(panel for panel in self.panels if panel.name == name)

    def row(self, tau: float) -> Row:
        """What `at(column)` stands for at this τ."""
        return self.sweep.values(tau) if self.sweep else {"tau": tau, "tau_shown": tau}


@dataclass(frozen=True, kw_only=True)
class Event:
    """A gesture, a button or an upload. Coordinates are in the figure's data units."""

    action: str = ""
    value: Any = None  # a button's or a choice's value
    setting: str = ""  # the setting that a choice has just changed
    phase: Literal["start", "move", "end"] = "end"  # of a drag or a stroke
    x: float = 0.0
    y: float = 0.0
    path: Sequence[Sequence[float]] = ()  # the places that a stroke passed since the last event
    radius: Sequence[float] = (0.0, 0.0)  # the brush's reach along each axis
    ids: Sequence[int] = ()  # the dragged or picked mark (its index, if it has no id), or a cell's two
    file: File | None = None

    def choice(self) -> tuple[str, Any]:
        """A setting's name and its new value: from its own control, or from a button that sends both."""
        name, value = (self.setting, self.value) if self.setting else self.value
        return name, value

    def uploaded(self) -> File:
        if self.file is None:
            raise KvizError("No file arrived. Choose it again.")
        return self.file


class Request(TypedDict):
    """It holds the whole state, so the server keeps no session."""

    view: str
    settings: dict[str, SettingValue]
    data: dict[str, Any]  # by slot: plain JSON, or the token of an upload
    events: NotRequired[list[dict[str, Any]]]  # each has some of the fields of an Event
    settled: NotRequired[
        bool
    ]  # false during a drag, when the toolbar, the link and other values of τ can wait
    embedded: NotRequired[bool]  # the page is in a frame that wants only the picture and its controls
    ahead: NotRequired[bool]  # it prepares a later picture, so the jobs of the present one go on
    way_back: NotRequired[WayBack]
    live_class: NotRequired[ClassState]
    seat: NotRequired[Seat]
    shown: NotRequired[Shown]  # the server puts this in the place of a phone's seat


class Link(TypedDict):
    keys: list[str]  # the settings that the address names
    fixed: Mapping[str, SettingValue | None]  # values for those that a reader had to guess
    fragment: str
    place: str  # a new one is a new stop for the browser's Back button


class Question(TypedDict):
    """The line above the picture."""

    text: str
    first_step: str
    links: list[Node]


class Invitation(TypedDict):
    """How to join a live class."""

    address: str  # to type. It is empty if phones cannot reach the server
    card: list[Node]


class LectureEntry(TypedDict):
    """A lesson or a lecture that the browser keeps."""

    name: str
    title: str
    note: str  # to show after the title, such as " (copy 2)"
    steps: int
    is_saved: bool  # this very text has been saved to a file, or loaded from one


class Reply(TypedDict, total=False):
    """With neither a scene nor a problem, work is in progress, and the browser keeps its picture."""

    missing: str  # the token of an upload that the server lacks. Such a reply has nothing else
    patches: list[Patch]  # one for each event that succeeded
    postponed: int  # how many events, counted from the last, wait for work and must be sent again
    notices: list[str]
    migration: Patch  # moves what an earlier release stored. It is no step of Undo
    rejected: list[str]  # the settings whose values could not be used
    awaited: dict[str, str]  # for each slot whose file is not here, the digest of that file
    settings: dict[str, SettingValue]
    scene: Scene
    problem: list[Node]
    lasting: bool  # the same request will always get this reply, so the browser may remember it
    progress: float
    held_up: bool  # the work has not begun, because the server is busy
    question: Question | None
    reading: list[Node]  # the parts of the line that says how a table was read
    controls: list[Node]
    hidden: list[Node]  # controls that are not shown, but that keys still move
    tools: list[Node]
    toolbar: list[Node]
    link: Link
    lectures: list[LectureEntry]
    invitation: Invitation
    stops: dict[str, list[float]]  # in a recording, the only values that these settings can take
