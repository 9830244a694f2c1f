"""The stage's controls. Those of a setting show and change its value by themselves."""

from collections.abc import Mapping
from typing import Any

from kviz.experiment.settings import TAU, Setting
from kviz.stage.nodes import node
from kviz.stage.view import Node, Patch


def _control(kind: str, setting: Setting, label: str | None, *children: Node, **fields: Any) -> Node:
    label = setting.label if label is None else label
    return node(kind, children, setting=setting.name, label=label, help=setting.help, **fields)


def slider(
    setting: Setting,
    *note: Node,
    low: float | None = None,
    high: float | None = None,
    play: float | None = None,
) -> Node:
    """A slider with a box to type in, and a `note` under it. `low` and `high` narrow the setting's range.

    `play` adds step buttons, and a play button that crosses the range in so many seconds.
    """
    return _control(
        "slider",
        setting,
        None,
        *note,
        low=setting.low if low is None else low,
        log=setting.log,
        high=setting.high if high is None else high,
        step=setting.step,
        play=play,
        whole=isinstance(setting.default, int),
        limits=(setting.low, setting.high),
    )


def threshold(*note: Node) -> Node:
    """τ's slider, with step and play buttons. Its range is the scene's sweep's."""
    return _control("threshold", TAU, None, *note)


def choice(
    setting: Setting,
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
    options = setting.options or {} if options is None else options
    if dropdown is None:
        dropdown = len(options) > 4 or sum(len(name) + 2 for name in options.values()) > 38
    pairs = [list(pair) for pair in options.items()]
    return _control("choice", setting, label, options=pairs, action=action, shown=shown, dropdown=dropdown)


def toggle(setting: Setting, label: str | None = None) -> Node:
    return _control("toggle", setting, label)


def entry(setting: Setting, label: str | None = None) -> Node:
    """One line of text for a setting."""
    return _control("entry", setting, label, limit=setting.max_length)


def editor(slot: str, label: str, default: str = "", lines: int = 6, placeholder: str = "") -> Node:
    """Several lines of text, kept in a data slot. It shows `default` while the slot is empty."""
    return node("editor", slot=slot, label=label, default=default, lines=lines, placeholder=placeholder)


def button(
    label: Node,
    does: Patch | str,
    value: Any = None,
    *,
    help: str | None = None,
    primary: bool = False,
    pressed: bool | None = None,
    disabled: bool = False,
) -> Node:
    """Applies a ready patch, or sends `value` to the action of that name."""
    target = {"action": does, "value": value} if isinstance(does, str) else {"patch": does}
    return node("button", [label], help=help, primary=primary, pressed=pressed, disabled=disabled, **target)


def undo() -> Node:
    return node("undo")


def upload(label: str, action: str, help: str | None = None) -> Node:
    """Sends the chosen file to an action, which keeps it by putting `event.file` in a slot."""
    return node("upload", [label], action=action, help=help)
