"""What every page offers: links, saved work, things to take away, and presenting."""

from collections.abc import Callable, Sequence
from functools import partial

from kviz.errors import KvizError
from kviz.experiment.catalogue import FLEXIBILITIES
from kviz.experiment.screen_settings import PRESENT
from kviz.experiment.setting_types import Settings
from kviz.experiment.settings import TAU
from kviz.experiment.userdata import Data, File
from kviz.export.code import script
from kviz.export.pictures import standalone
from kviz.export.tables import Export, curves_table, has_curves, points_table
from kviz.shell import links
from kviz.shell.layout import layout_menu, switch_listed
from kviz.shell.lecture_steps import keep_as_step, lecture_buttons
from kviz.shell.saved_work import open_any, open_work, save_work
from kviz.shell.single_page import can_be_page, save_page
from kviz.stage.controls import button, my_work, redo, undo, upload
from kviz.stage.nodes import code, heading, menu, row, strong, table, text
from kviz.stage.protocol import Event, Node, Patch, Scene
from kviz.stage.view import Action, View

KEYS = (
    ("← →", "Lower or raise the threshold τ"),
    *(
        (each.keys.label, f"Lower or raise the {each.setting.title or each.setting.label}")
        for each in sorted(FLEXIBILITIES, key=lambda each: each.keys.lower)
    ),
    ("− +", "Lower or raise the regularisation λ"),
    ("Space", "Play or pause"),
    ("P", "Turn Present on or off"),
    ("Page Down, Page Up", "In a lesson or a lecture, go to the next step or the one before"),
    ("R", "In a presented step, reveal the answer"),
    ("V", "In a live class, start the second round of a vote"),
    ("Ctrl+Z", "Undo the last change"),
    ("Ctrl+Y", "Redo the change"),
    ("Tab", "Go to the next control or figure"),
    ("Arrow keys, in a figure", "Move the pointer. Hold Shift for smaller steps"),
    ("Enter, in a figure", "Click at the pointer. On a point that can be dragged, pick it up or put it down"),
    ("Esc", "Close a menu, or leave a control"),
    ("?", "Show this list"),
)
_LINK_HELP = "Copy a link that opens this page with these settings"
_QR_HELP = "Show this page's link as a code that students can scan"
_EMBED_HELP = "An iframe for another page, with only the panels and controls that Layout shows"


def toolbar(
    view: View,
    scene: Scene | None,
    controls: Sequence[Node],
    settings: Settings,
    data: Data,
    *,
    has_class: bool,
) -> list[Node]:
    has_upload = any(links.is_private(value) for value in links.linked_data(view, settings, data).values())
    return [
        redo(),  # it comes and goes, so it stands where it moves no other button
        undo(),
        button(
            "Find", Patch(goto="topics"), id="find", help="Search the screens, the lessons and the glossary"
        ),
        menu(
            "Share",
            button("Copy link", "link", sends="address", copies=True, help=_LINK_HELP),
            button("QR code", "qr", help=_QR_HELP, sends="address") if has_class else None,
            button("Copy link with my uploaded data", "link_with_uploads", sends="address", copies=True)
            if has_upload
            else None,
            menu("Layout", *layout_menu(scene, controls, settings), id="layout"),
            heading("Keep"),
            button("Save work (.kviz.json)", "save", sends="work"),
            upload("Open saved work", "open"),
            *lecture_buttons(view, data, has_picture=scene is not None),
            heading("Export"),
            *_playground_exports(view, has_picture=scene is not None),
            button("ROC and PR curves as CSV", "curves", disabled=not (scene and has_curves(scene.sweep))),
            button(
                "This page as one HTML file", "page", disabled=not (scene and can_be_page(view, settings))
            ),
            button("Copy embed code", "embed", sends="address", copies=True, help=_EMBED_HELP),
            id="share",
        ),
        my_work(),
        button(
            "Present",
            Patch({PRESENT.name: not settings[PRESENT]}),
            id="present",
            pressed=settings[PRESENT],
            help="Use larger text and thicker lines, for a projector",
        ),
    ]


def _playground_exports(view: View, *, has_picture: bool) -> list[Node]:
    """The buttons for the script and the points. Other tabs lack them, as their data and models differ."""
    if view.name != "playground":
        return []
    return [
        button("Show the code (Python)", "code", disabled=not has_picture),
        button("The Playground's points as CSV", "points", disabled=not has_picture),
    ]


def _image(view: View, event: Event, settings: Settings, data: Data) -> Patch:
    name, form = event.value
    scene = view.build(settings, data)
    figure = standalone(scene.panel(name), scene.row(settings[TAU]))
    return Patch(image={"figure": figure, "format": form, "name": f"kviz-{name}"})


def _code(event: Event, settings: Settings, data: Data) -> Patch:
    source, files = script(settings, data)
    downloads = [File("kviz_experiment.py", source.encode()), *files]
    buttons = [
        button(f"Download {file.name}", Patch(download=file), id=f"download.{file.name}")
        for file in downloads
    ]
    return Patch(dialog=[heading("The Playground's experiment in scikit-learn"), row(*buttons), code(source)])


def _download(export: Export) -> Patch:
    return Patch(download=export.file, message=export.description)


def _points(event: Event, settings: Settings, data: Data) -> Patch:
    return _download(points_table(settings, data))


def _curves(view: View, event: Event, settings: Settings, data: Data) -> Patch:
    sweep = view.build(settings, data).sweep
    if not has_curves(sweep):
        raise KvizError("This tab has no curves. The Playground and the Thresholds page do.")
    return _download(curves_table(sweep))


def _keys(event: Event, settings: Settings, data: Data) -> Patch:
    rows = [[strong(key), meaning] for key, meaning in KEYS]
    note = text(
        "The shortcuts do not work while you are typing in a box. Press Esc to leave the box.", tone="muted"
    )
    return Patch(dialog=[heading("Keyboard shortcuts"), table(["Key", "What it does"], rows), note])


_ACTIONS: dict[str, Action] = {
    "upload": lambda event, settings, data: open_any(event.uploaded(), settings, data),
    "open": lambda event, settings, data: open_work(event.uploaded(), data),
    "fragment": links.open_fragment,
    "code": _code,
    "points": _points,
    "listed": switch_listed,
    "keys": _keys,
    "save": save_work,
}
_VIEW_ACTIONS: dict[str, Callable[..., Patch]] = {
    "image": _image,
    "curves": _curves,
    "page": save_page,
    "lecture.keep": keep_as_step,
}


def toolbar_actions(view: View) -> dict[str, Action]:
    return _ACTIONS | {name: partial(action, view) for name, action in _VIEW_ACTIONS.items()}
