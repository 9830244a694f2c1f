"""What every page offers: links, saved work, things to take away, and presenting."""

from functools import partial

import segno

from kviz.errors import KvizError
from kviz.experiment.fit import run
from kviz.experiment.screen_settings import PRESENT
from kviz.experiment.setting_types import Settings
from kviz.experiment.settings import TAU
from kviz.experiment.userdata import Data, File
from kviz.export.code import script
from kviz.export.pictures import standalone
from kviz.export.tables import curves_csv, points_csv
from kviz.server import links
from kviz.server.network import class_address, link_for_class
from kviz.server.offline import offline_page
from kviz.server.opening import open_any, open_fragment, open_work
from kviz.server.present import arrange, layout_menu, switch_listed
from kviz.server.saving import save_work
from kviz.stage.controls import button, redo, undo, upload
from kviz.stage.nodes import code, heading, image, menu, row, strong, table, text
from kviz.stage.protocol import Event, Node, Patch, Scene
from kviz.stage.view import Action, View

KEYS = (
    ("← →", "Lower or raise the threshold τ"),
    ("↓ ↑", "Lower or raise the width σ"),
    ("[ ]", "Lower or raise the degree M"),
    ("− +", "Lower or raise the regularisation λ"),
    ("Space", "Play or pause"),
    ("P", "Turn Present on or off"),
    ("Ctrl+Z", "Undo the last change"),
    ("Ctrl+Y", "Redo the change"),
    ("Tab", "Go to the next control or figure"),
    ("Arrow keys, in a figure", "Move the pointer. Hold Shift for smaller steps"),
    ("Enter, in a figure", "Click at the pointer. On a point that can be dragged, pick it up or put it down"),
    ("Esc", "Close a menu, or leave a control"),
    ("?", "Show this list"),
)


def toolbar(scene: Scene | None, settings: Settings, data: Data) -> list[Node]:
    has_upload = any(links.is_private(value) for value in data.values())
    return [
        undo(),
        redo(),
        button(
            "Copy link",
            "link",
            False,
            copies=True,
            help="Copy a link that opens this page with these settings",
        ),
        button(
            "QR code", "qr", help="Show this page's link as a code that students can scan", sends="address"
        )
        if class_address()
        else None,
        menu(
            "Save",
            button("Save work (.kviz.json)", "save", sends="work"),
            upload("Open saved work", "open"),
            button("Copy link with my uploaded data", "link", True, copies=True) if has_upload else None,
            heading("Export"),
            button("Show the code (Python)", "code"),
            button("The Playground's points as CSV", "points"),
            button("ROC and PR curves as CSV", "curves", disabled=not (scene and scene.sweep)),
            button("This page as one HTML file", "page", disabled=not scene),
        ),
        menu("Layout", *layout_menu(scene, settings)),
        button(
            "Present",
            Patch({PRESENT.name: not settings[PRESENT]}),
            pressed=settings[PRESENT],
            help="Use larger text and thicker lines, for a projector",
        ),
        button("?", "keys", help="Keyboard shortcuts"),
    ]


def _copy_link(view: View, event: Event, settings: Settings, data: Data) -> Patch:
    wanted = links.linked_data(view, settings, data)
    carried = {slot: value for slot, value in wanted.items() if event.value or not links.is_private(value)}
    message = "Link copied."
    if len(carried) < len(wanted):
        message += (
            " It leaves out your uploaded data. To include it, use Save → Copy link with my uploaded data."
        )
    return Patch(link=links.to_fragment(carried), message=message)


def _qr_code(view: View, event: Event, settings: Settings, data: Data) -> Patch:
    page = view.name.partition(".")[0]
    address = link_for_class(event.value, page_path="" if page == "playground" else page)
    try:
        picture = segno.make(address, error="l").svg_data_uri(scale=8, light="white")
    except segno.DataOverflowError as error:
        raise KvizError("This link has too many points for a QR code. Use Copy link instead.") from error
    return Patch(dialog=[heading(address.partition("?")[0]), image(picture, f"QR code of {address}")])


def _image(view: View, event: Event, settings: Settings, data: Data) -> Patch:
    name, form = event.value
    scene = view.build(settings, data)
    figure = standalone(scene.panel(name), scene.row(settings[TAU]))
    return Patch(image={"figure": figure, "format": form, "name": f"kviz-{name}"})


def _code(view: View, event: Event, settings: Settings, data: Data) -> Patch:
    source, files = script(settings, data)
    downloads = [File("kviz_experiment.py", source.encode()), *files]
    buttons = [button(f"Download {file.name}", Patch(download=file)) for file in downloads]
    return Patch(dialog=[heading("The Playground's experiment in scikit-learn"), row(*buttons), code(source)])


def _curves(view: View, event: Event, settings: Settings, data: Data) -> Patch:
    sweep = view.build(settings, data).sweep
    if sweep is None or "tp" not in sweep.columns:
        raise KvizError("This tab has no curves. The Playground and the Thresholds page do.")
    return Patch(download=File("kviz-curves.csv", curves_csv(sweep)))


def _page(view: View, event: Event, settings: Settings, data: Data) -> Patch:
    scene = arrange(view.build(settings, data), settings)
    return Patch(download=File("kviz.html", offline_page(view, scene, settings)))


def _keys(event: Event, settings: Settings, data: Data) -> Patch:
    rows = [[strong(key), meaning] for key, meaning in KEYS]
    note = text(
        "The shortcuts do not work while you are typing in a box. Press Esc to leave the box.", tone="muted"
    )
    return Patch(dialog=[heading("Keyboard shortcuts"), table(["Key", "What it does"], rows), note])


_ACTIONS: dict[str, Action] = {
    "upload": lambda event, settings, data: open_any(event.uploaded(), settings, data),
    "open": lambda event, settings, data: open_work(event.uploaded(), data),
    "fragment": open_fragment,
    "points": lambda _, settings, data: Patch(
        download=File("kviz-points.csv", points_csv(run(settings, data), settings[TAU]))
    ),
    "listed": switch_listed,
    "keys": _keys,
}
_VIEW_ACTIONS = {
    "link": _copy_link,
    "qr": _qr_code,
    "image": _image,
    "code": _code,
    "curves": _curves,
    "page": _page,
    "save": save_work,
}


def toolbar_actions(view: View) -> dict[str, Action]:
    return _ACTIONS | {name: partial(action, view) for name, action in _VIEW_ACTIONS.items()}
