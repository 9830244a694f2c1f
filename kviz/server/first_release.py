"""Rewrites a reply for a tab that the first release opened, which knows fewer kinds of node.

Such a tab reloads itself at its next change of page. Until then it must be able to draw what it is sent.
"""

from dataclasses import replace
from typing import Any

from kviz.stage.protocol import Panel, Patch, Scene

_STAND_INS = {"card": "stack", "segments": "row"}
_LEFT_OUT = ("twin", "redo", "lookup", "writing")


def for_first_release(part: Any) -> Any:
    if isinstance(part, list | tuple):
        return [for_first_release(item) for item in part]
    if isinstance(part, Scene | Panel | Patch):
        return replace(part, **for_first_release(vars(part)))
    if not isinstance(part, dict):
        return part
    kind = part.get("kind") if "children" in part else None
    if kind in _LEFT_OUT:
        return None
    copy = {key: for_first_release(item) for key, item in part.items()}
    return copy | {"kind": _STAND_INS[kind]} if kind in _STAND_INS else copy
