"""Nodes: the words, numbers and controls of a screen. A key whose value would be None is left out."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

from kviz.experiment.screen_settings import SCREEN_NAMES
from kviz.experiment.setting_types import RawSettings, SettingValue
from kviz.experiment.userdata import KEPT_PREFIX, Data, File
from kviz.stage.protocol.classroom import ClassChange
from kviz.stage.protocol.figures import Ids, Live
from kviz.stage.protocol.work import FromStep, SavedWork

ColourTone: TypeAlias = Literal["muted", "good", "warn", "bad", "positive", "negative", "accent"]
TextTone: TypeAlias = ColourTone | Literal["formula", "large", "title", "hint"]  # a still picture has no hint
SpanTone: TypeAlias = ColourTone | Literal["strong", "emphasis", "typed", "formula", "sub", "sup"]
Id: TypeAlias = int | str  # a point, or a cell of the confusion matrix


class Picture(TypedDict):
    """A figure for the browser to save."""

    figure: dict[str, Any]
    format: Literal["png", "svg"]
    name: str


class TextFile(TypedDict):
    """A file that the browser puts together, from strings, lookups and cells."""

    name: str
    text: "Node"


@dataclass(frozen=True)
class Patch:
    """A change to what a tab shows. None returns a setting to its default, or empties a slot.

    The browser makes each gesture one step of Undo, however many patches it brings.
    """

    settings: Mapping[str, SettingValue | None] = field(default_factory=dict)
    _: KW_ONLY
    data: Data = field(default_factory=dict)
    first: Data = field(default_factory=dict)  # for kept slots that are still empty. Undo leaves these
    suggested: Mapping[str, SettingValue] = field(default_factory=dict)  # for settings that have no value yet
    replace: bool = False  # start the tab's example afresh or, on a tab that has none, open a new workspace
    own: bool = False  # first make the tab show the user's experiment
    keeps_earlier: bool = False  # if it takes the place of the user's data, keep that as another workspace
    goto: str = ""  # the name of a view to change and open, in place of this one
    work: SavedWork | None = None  # first open this as a new workspace
    from_step: FromStep | None = None  # open a new workspace, with a way back to this step
    goes_back: bool = False  # first go back to the workspace that was open before
    message: str = ""
    download: File | None = None
    text_file: TextFile | None = None
    image: Picture | None = None
    copy: str = ""  # put this on the clipboard
    link: str | None = None  # copy this address, with the query of the state after this patch
    prints: bool = False  # open the browser's dialog for printing
    dialog: "Sequence[Node]" = ()  # shown over the page
    to_class: ClassChange | None = None

    def applied_to(self, settings: RawSettings, data: Data) -> tuple[dict[str, Any], dict[str, Any]]:
        """One view's settings and data after this patch."""
        if self.replace:
            settings = {name: value for name, value in settings.items() if name in SCREEN_NAMES}
            data = {slot: value for slot, value in data.items() if slot.startswith(KEPT_PREFIX)}
        merged_settings = {**self.suggested, **settings, **self.settings}
        merged_data = {**self.first, **data, **self.data}
        return (
            {name: value for name, value in merged_settings.items() if value is not None},
            {slot: value for slot, value in merged_data.items() if value is not None},
        )


@dataclass(frozen=True)
class Latex:
    """Mathematics that is typeset only when it is sent. The browser gets its Outlines."""

    source: str
    is_displayed: bool  # it stands on a line of its own


@dataclass(frozen=True, kw_only=True)
class Outlines:
    """Typeset mathematics. Its outlines are SVG paths, and its baseline is at y = 0."""

    source: str
    is_displayed: bool
    box: tuple[float, float, float, float] = (0, 0, 0, 0)  # left, top, width and height
    glyphs: str = ""
    bars: str = ""  # as of a fraction
    lines: str = ""  # these are stroked, and the others filled
    fault: str = ""  # why it could not be set


class _Parent(TypedDict):
    children: "list[Node]"
    large: NotRequired[bool]  # the presenter has enlarged it


class Text(_Parent):
    kind: Literal["text"]
    tone: NotRequired[TextTone | None]


class Span(_Parent):
    kind: Literal["span"]
    tone: NotRequired[SpanTone | None]
    lights: NotRequired[Sequence[Id] | None]
    language: NotRequired[str | None]  # its tag, if it is not English
    verdict: NotRequired[str | None]  # becomes `data-verdict` in the page


class Group(_Parent):
    """A node that is only its children, arranged as its kind says."""

    kind: Literal[
        "heading",
        "divider",
        "fraction",
        "row",
        "stack",
        "segments",
        "card",
        "gallery",
        "on_phones",
        "bullets",
        "first_of",
        "tally",
        "code",
        "undo",
        "redo",
        "my_work",
        "name_box",
    ]


class Numbered(_Parent):
    kind: Literal["numbered"]
    start: int


class Math(_Parent):
    """Its child is its source, which is how it reads as text."""

    kind: Literal["math"]
    formula: Latex | Outlines


class Anchor(_Parent):
    """A link. A plain click applies its `patch` if it has one, and otherwise opens a new browser tab."""

    kind: Literal["anchor"]
    href: str
    patch: NotRequired[Patch | None]
    is_found: NotRequired[bool | None]  # it is a result of Find


class Value(_Parent):
    kind: Literal["value"]
    value: NotRequired[float | Live | None]
    form: str
    metric: NotRequired[str | None]
    alias: NotRequired[str | None]  # a second name for the metric


class Switch(_Parent):
    kind: Literal["switch"]
    index: Live


class Lookup(_Parent):
    """Shows the child at the position of a slot's value among `values`, or else its last child."""

    kind: Literal["lookup"]
    slot: str
    values: list[Any]


class Cell(_Parent):
    """A cell of a CSV file: a slot's text, the name in the name box, today's date, or the browser's random id."""

    kind: Literal["cell"]
    holds: Literal["slot", "name", "date", "browser"]
    slot: str


class Tile(_Parent):
    kind: Literal["tile"]
    label: "Node"
    tone: NotRequired[ColourTone | None]
    id: NotRequired[Id | None]
    lights: NotRequired[Sequence[Id] | None]


class Grid(_Parent):
    kind: Literal["grid"]
    columns: str


class Table(_Parent):
    kind: Literal["table"]
    header: "Sequence[Node]"
    rows: "Sequence[Sequence[Node]]"
    ids: NotRequired[Ids | None]
    pick: NotRequired[str | None]
    marked: Sequence[int]
    prose: bool


class Menu(_Parent):
    kind: Literal["menu"]
    label: str
    help: NotRequired[str | None]
    id: NotRequired[str | None]  # also keeps it open while its label changes


class Image(_Parent):
    kind: Literal["image"]
    uri: str  # a data: address, or the name of one of the stage's own files
    alt: str


class _SettingControl(_Parent):
    setting: str
    label: str
    title: NotRequired[str | None]  # replaces the label on a simple screen
    help: str


class Slider(_SettingControl):
    kind: Literal["slider"]
    low: float
    high: float
    limits: tuple[float, float]  # of a typed value
    log: bool
    whole: bool
    step: NotRequired[float | None]
    percent: NotRequired[bool | None]  # its box shows and takes a percentage
    ends: NotRequired[tuple[str, str] | None]  # what a low value and a high value mean
    play: NotRequired[float | None]  # the seconds in which Play crosses the range


class Twin(_Parent):
    """Under a slider, a second control for the same setting: its number times the setting's is `product`."""

    kind: Literal["twin"]
    setting: str
    name: str
    label: str
    product: float
    low: float
    high: float
    track: bool  # if not, it can only be typed


class Threshold(_SettingControl):
    kind: Literal["threshold"]
    ends: tuple[str, str]  # where high scores are positive


class Choice(_SettingControl):
    kind: Literal["choice"]
    options: list[tuple[str, str]]  # each value, and what the screen calls it
    dropdown: bool
    action: NotRequired[str | None]
    shown: NotRequired[str | None]


class Toggle(_SettingControl):
    kind: Literal["toggle"]


class Entry(_SettingControl):
    kind: Literal["entry"]
    finds: NotRequired[str | None]  # an example, if it is the box of Find. Enter opens the first result
    limit: int


class Editor(_Parent):
    kind: Literal["editor"]
    slot: str
    label: str
    default: str
    lines: int
    placeholder: str


class Writing(_Parent):
    """A box whose text the server keeps. Each change sends `[*names, text]` to the action."""

    kind: Literal["writing"]
    action: str
    names: list[str | int]
    label: str
    text: str
    lines: int
    limit: int


class Outcome(TypedDict):
    """What happens to a typed number from `low` to `high`."""

    low: float
    high: float
    is_right: bool
    patch: Patch


class AnswerBox(_Parent):
    """The browser looks a typed number up among the outcomes, and shows the child that has the same position."""

    kind: Literal["answer"]
    outcomes: list[Outcome]  # the first that holds the number applies
    options: "list[Node]"  # if there are any, pressing one types its position
    slot: str  # keeps what was typed last
    first_slot: NotRequired[str | None]  # keeps what was typed first


class VoteBox(_Parent):
    """A phone's vote: one of its children, a typed number, or the value of the setting that `slider` names."""

    kind: Literal["vote"]
    round: str
    is_open: bool
    is_revealed: bool  # it then only says what this phone answered
    slider: str
    label: str  # that slider's


class Moment(TypedDict):
    """A presented step at one moment, such as after Reveal."""

    label: str
    reply: Any  # the Reply that shows it


class Preview(_Parent):
    """A step as a projector shows it, scaled down. The browser says whether it fits."""

    kind: Literal["preview"]
    moments: list[Moment]


class Button(_Parent):
    """It has either a `patch`, which the browser applies, or an `action`, which the server runs."""

    kind: Literal["button"]
    id: NotRequired[str | None]
    patch: NotRequired[Patch]
    action: NotRequired[str]
    value: NotRequired[Any]
    sends: NotRequired[Literal["work", "address", "votes"] | None]  # in place of `value`, from the browser
    copies: NotRequired[bool | None]  # its answer goes to the clipboard, which the click must reserve
    help: NotRequired[str | None]
    keys: NotRequired[Sequence[str] | None]  # those that press it, as the browser names them
    primary: bool
    pressed: NotRequired[bool | None]
    disabled: bool
    once: NotRequired[bool | None]  # it ignores a double click, and the controls wait for its answer
    keeps_menu: NotRequired[bool | None]  # its menu stays open, as it does for a button that can be `pressed`


class Upload(_Parent):
    kind: Literal["upload"]
    action: str
    help: NotRequired[str | None]
    many: NotRequired[bool | None]  # it takes any number of files, and sends them as one bundle


SettingControl: TypeAlias = Slider | Threshold | Choice | Toggle | Entry
Control: TypeAlias = SettingControl | Twin | Editor | Writing | AnswerBox | VoteBox | Button | Upload
Element: TypeAlias = (
    Text
    | Span
    | Group
    | Numbered
    | Math
    | Anchor
    | Value
    | Switch
    | Lookup
    | Cell
    | Tile
    | Grid
    | Table
    | Menu
    | Image
    | Preview
    | Control
)
# A string is always shown as typed. None shows nothing, and a list shows its nodes in turn.
Node: TypeAlias = "str | Element | Sequence[Node] | None"
