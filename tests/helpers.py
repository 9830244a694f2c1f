"""Builds scenes and talks to the server's answer, with no browser."""

import json

import numpy as np

from kviz.settings import resolve
from kviz.ui.answer import answer
from kviz.views.registry import get_view


def settings_of(view="playground", **raw):
    settings, notices = resolve(raw, get_view(view).settings)
    assert notices == []
    return settings


def scene_of(view="playground", slots=None, **raw):
    return get_view(view).build(settings_of(view, **raw), slots or {})


def unpack(content):
    """The browser's side of the wire format."""
    length = int.from_bytes(content[:4], "little")
    header = json.loads(content[4 : 4 + length])

    def revive(value):
        if isinstance(value, list):
            return [revive(item) for item in value]
        if not isinstance(value, dict):
            return value
        if value.get("#") in header["arrays"]:
            kind, offset, shape = header["arrays"][value["#"]]
            return np.frombuffer(content, kind, int(np.prod(shape)), 4 + length + offset).reshape(shape)
        return {key: revive(item) for key, item in value.items()}

    return revive(header["body"])


def ask(view="playground", settings=None, data=None, **request):
    return unpack(answer({"view": view, "settings": settings or {}, "data": data or {}, **request}))
