"""Views by name. A view's module is imported when it is first wanted."""

import importlib
from pathlib import Path

from kviz.errors import KvizError
from kviz.views.view import View

_FOLDER = Path(__file__).parent


def view_names() -> list[str]:
    """Every module under kviz.views that defines a VIEW."""
    paths = [path for path in sorted(_FOLDER.rglob("*.py")) if b"\nVIEW = View(" in path.read_bytes()]
    return [".".join(path.relative_to(_FOLDER).with_suffix("").parts) for path in paths]


_views: dict[str, View] = {}


def get_view(name: str) -> View:
    if name not in _views:
        if name not in view_names():
            raise KvizError(f"There is no view called “{name}”. The views are: {', '.join(view_names())}.")
        _views[name] = importlib.import_module(f"kviz.views.{name}").VIEW
    return _views[name]
