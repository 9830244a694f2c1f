"""What a view is: settings and data in, a scene out; an event in, a patch out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from kviz.errors import KvizError
from kviz.experiment.settings import Setting, Settings
from kviz.experiment.userdata import Data, File
from kviz.stage.frame import Figure
from kviz.stage.sweep import Sweep

Node = Any  # a string, None, or a dict made by views.nodes or views.controls


@dataclass
class Panel:
    """A card: a title with headline numbers, then a figure, then other nodes. Any part may be absent."""

    name: str
    title: str = ""
    figure: Figure | None = None
    body: Sequence[Node] = ()
    headline: Sequence[Node] = ()
    tag: str = ""  # which points it shows: "training" or "test"
    alt: str = ""  # what the figure shows, for those who cannot see it
    menu: Sequence[Node] = ()

    @property
    def caption(self) -> str:
        """The title for a figure that leaves its card behind."""
        return f"{self.title} ({self.tag})" if self.tag else self.title


@dataclass
class Scene:
    """`areas` names a panel for each cell of a CSS grid, one string a row; `columns` and `rows` size it."""

    panels: Sequence[Panel]
    areas: Sequence[str]
    columns: str = ""
    rows: str = ""
    sweep: Sweep | None = None
    status: Sequence[Node] = ()  # the line under the panels
    controls: Sequence[Node] = ()  # those that need the result; they follow the view's own

    def panel(self, name: str) -> Panel:
        return next(panel for panel in self.panels if panel.name == name)

    def row(self, tau: float) -> dict[str, Any]:
        """What `at(column)` stands for at this τ."""
        return self.sweep.values(tau) if self.sweep else {"tau": tau, "tau_shown": tau}


@dataclass(frozen=True)
class Event:
    """A gesture, a button or an upload. Coordinates are in the figure's data units."""

    value: Any = None  # a button's or a choice's value
    setting: str = ""  # the setting that a choice has just changed
    phase: str = "end"  # of a drag or a stroke: "start", "move" or "end"
    x: float = 0.0
    y: float = 0.0
    path: Sequence[Sequence[float]] = ()  # the places that a stroke passed since the last event
    radius: Sequence[float] = (0.0, 0.0)  # the brush's reach along each axis
    ids: Sequence[int] = ()  # the dragged or picked mark (its index, if it has no id), or a cell's two
    file: File | None = None

    def uploaded(self) -> File:
        if self.file is None:
            raise KvizError("No file arrived. Choose it again.")
        return self.file


@dataclass(frozen=True)
class Patch:
    """A change to the browser's state. None returns a setting to its default, or empties a slot."""

    settings: Settings = field(default_factory=dict)
    data: Data = field(default_factory=dict)
    message: str = ""
    checkpoint: bool = False  # Undo comes back to just before this
    goto: str = ""  # the name of a view to open
    download: File | None = None
    image: Mapping[str, Any] | None = None  # a still figure for the browser to save
    link: str | None = None  # copy the page's address, with this fragment
    dialog: Sequence[Node] = ()  # shown over the page
    replace: bool = False  # forget all other settings and data


Action = Callable[[Event, Settings, Data], Patch]


@dataclass(frozen=True)
class View:
    """`controls` must not fail: they stay on screen while `build` reports a KvizError."""

    name: str  # the module's path under kviz.views: "page.tab"
    title: str
    build: Callable[[Settings, Data], Scene]
    controls: Callable[[Settings, Data], Sequence[Node]]
    settings: Sequence[Setting] = ()
    actions: Mapping[str, Action] = field(default_factory=dict)
    slots: Sequence[str] = ()  # the data slots of its own that a link carries
    tools: Callable[[Settings, Data], Sequence[Node]] | None = None  # beside the tabs
    link_keys: Callable[[Settings], Sequence[str]] | None = None  # the settings that a link names, if not all
