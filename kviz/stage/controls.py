"""The stage's controls. Those of a setting show and change its value by themselves."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from kviz.experiment.setting_types import Setting
from kviz.experiment.settings import TAU
from kviz.stage.nodes import present, value
from kviz.stage.protocol.nodes import (
    Button,
    Choice,
    Editor,
    Entry,
    Group,
    Node,
    Patch,
    Slider,
    Threshold,
    Toggle,
    Twin,
    Upload,
    Writing,
)
from kviz.stage.sparse_dicts import without_none

MAX_SIDE_BY_SIDE, MAX_SIDE_BY_SIDE_CHARACTERS = 4, 38


def slider(
    setting: Setting[float],
    *note: Node,
    low: float | None = None,
    high: float | None = None,
    play: float | None = None,
    percent: bool | None = None,
) -> Node:
    """A slider with a box to type in, and a `note` under it. `low` and `high` narrow the setting's range.

    `play` adds step buttons, and a play button that crosses the range in so many seconds.
    With `percent`, the box shows a share of 0.02 as 2%, and reads a typed 2 as that share.
    """
    return without_none(
        Slider(
            kind="slider",
            children=present(note),
            setting=setting.name,
            label=setting.label,
            title=setting.title or None,
            help=setting.help,
            low=setting.low if low is None else low,
            high=setting.high if high is None else high,
            limits=(setting.low, setting.high),
            log=setting.log,
            whole=isinstance(setting.default, int),
            step=setting.step,
            percent=percent,
            ends=setting.ends,
            play=play,
        )
    )


def twin(
    setting: Setting[float], current: float, *, name: str, label: str, product: float, track: bool
) -> Node:
    """A control for `product` / the setting, to give to the setting's slider as its note."""
    return Twin(
        kind="twin",
        children=[value(product / current, ".3g", metric=name)],
        setting=setting.name,
        name=name,
        label=label,
        product=product,
        low=product / setting.high,
        high=product / setting.low,
        track=track,
    )


def threshold(*note: Node) -> Node:
    """τ's slider, with step and play buttons. Its range is the scene's sweep's."""
    return Threshold(
        kind="threshold",
        children=present(note),
        setting=TAU.name,
        label=TAU.label,
        title=TAU.title,
        help=TAU.help,
        ends=("more predicted ▲", "fewer predicted ▲"),
    )


def choice(
    setting: Setting[str],
    options: Mapping[str, str] | None = None,
    *,
    label: str | None = None,
    action: str | None = None,
    shown: str | None = None,
    dropdown: bool | None = None,
) -> Node:
    """Buttons side by side, or a drop-down list if they would not fit. An `action` hears each change.

    `shown` is the option to show while the setting is empty: a reader's guess.
    """
    if options is None:
        options = setting.options or {}
    if dropdown is None:
        characters = sum(len(title) + 2 for title in options.values())
        dropdown = len(options) > MAX_SIDE_BY_SIDE or characters > MAX_SIDE_BY_SIDE_CHARACTERS
    return without_none(
        Choice(
            kind="choice",
            children=[],
            setting=setting.name,
            label=setting.label if label is None else label,
            help=setting.help,
            title=None if label else setting.title or setting.label or None,
            options=list(options.items()),
            dropdown=dropdown,
            action=action,
            shown=shown,
        )
    )


def toggle(setting: Setting[bool], label: str | None = None) -> Node:
    label = setting.label if label is None else label
    return Toggle(kind="toggle", children=[], setting=setting.name, label=label, help=setting.help)


def entry(setting: Setting[str], label: str | None = None, *, finds: str | None = None) -> Node:
    """One line of text for a setting."""
    return without_none(
        Entry(
            kind="entry",
            children=[],
            setting=setting.name,
            label=setting.label if label is None else label,
            help=setting.help,
            limit=setting.max_length,
            finds=finds,
        )
    )


def editor(slot: str, label: str, default: str = "", lines: int = 6, placeholder: str = "") -> Node:
    """Several lines of text, kept in a data slot. It shows `default` while the slot is empty."""
    return Editor(
        kind="editor",
        children=[],
        slot=slot,
        label=label,
        default=default,
        lines=lines,
        placeholder=placeholder,
    )


def writing(label: str, text: str, action: str, *names: str | int, lines: int = 1, limit: int) -> Node:
    """A box for text that an action stores. `names` tell the action which text it is."""
    return Writing(
        kind="writing",
        children=[],
        action=action,
        names=list(names),
        label=label,
        text=text,
        lines=lines,
        limit=limit,
    )


def button(
    label: Node,
    does: Patch | str,
    value: Any = None,
    *,
    id: str | None = None,
    sends: Literal["work", "address"] | None = None,
    copies: bool | None = None,
    help: str | None = None,
    keys: Sequence[str] | None = None,
    primary: bool = False,
    pressed: bool | None = None,
    disabled: bool = False,
    keeps_menu: bool | None = None,
    once: bool | None = None,
) -> Node:
    """Applies a ready patch, or sends `value` to the action of that name.

    Links and lesson files name it by its `id`. A button with an action needs none: see `id_of`.
    A button whose patch writes to the clipboard needs `copies=True`, or Safari refuses the writing.
    """
    made = Button(
        kind="button",
        children=[label],
        id=id,
        sends=sends,
        copies=copies,
        help=help,
        keys=keys,
        primary=primary,
        pressed=pressed,
        disabled=disabled,
        keeps_menu=keeps_menu,
        once=once,
    )
    if isinstance(does, str):
        made["action"], made["value"] = does, value
    else:
        made["patch"] = does
    return without_none(made)


def checkbox(
    label: str, is_on: bool, action: str, value: Any, *, id: str | None = None, disabled: bool = False
) -> Node:
    """A line of a checklist in a menu, which stays open. The action gets `value`, and does the ticking."""
    return button(
        f"{'☑' if is_on else '☐'} {label}", action, value, id=id, keeps_menu=True, disabled=disabled
    )


def my_work() -> Node:
    return Group(kind="my_work", children=[])


def name_box() -> Node:
    """A box for a student's name. The browser keeps the name, and sends it nowhere."""
    return Group(kind="name_box", children=[])


def undo() -> Node:
    return Group(kind="undo", children=[])


def redo() -> Node:
    return Group(kind="redo", children=[])


def upload(label: str, action: str, help: str | None = None, *, many: bool | None = None) -> Node:
    """Sends the chosen file to an action, which keeps it by putting `event.file` in a slot.

    With `many`, the user may choose several files, and `event.file.bundled()` gives them.
    """
    return without_none(Upload(kind="upload", children=[label], action=action, help=help, many=many))
