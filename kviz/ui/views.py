"""Finds the view that a request names."""

from kviz.settings import Settings
from kviz.userdata import Data
from kviz.views.registry import get_view
from kviz.views.view import View


def open_view(name: str, raw: Settings, data: Data) -> View:
    return get_view(name)
