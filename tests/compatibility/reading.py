"""Opens a link as a browser would, through the server's answer, and reads what it shows."""

import time
from urllib.parse import parse_qsl, urlsplit

import numpy as np

from tests.helpers import ask

FIRST_TABS = {"": "playground", "data": "data", "lessons": "lessons"}


def open_link(link):
    parts = urlsplit(link)
    page, settings = parts.path.strip("/"), dict(parse_qsl(parts.query))
    view = f"{page}.{settings.pop('view')}" if "view" in settings else FIRST_TABS[page]
    events = [{"action": "fragment", "value": parts.fragment}] if parts.fragment else []
    while "progress" in (reply := ask(view, settings, events=events)):
        time.sleep(0.05)
    return reply


def _named_numbers(item):
    if isinstance(item, dict):
        yield from ((item[key], item.get("value")) for key in ("metric", "alias") if key in item)
        item = list(item.values())
    if isinstance(item, list):
        for part in item:
            yield from _named_numbers(part)


def shown(reply):
    """The names of the panels, and every named number at the reply's τ."""
    scene, tau = reply["scene"], reply["settings"]["tau"]
    numbers = {}
    for name, number in _named_numbers([scene["panels"], scene["status"], reply["controls"]]):
        if isinstance(number, dict):
            column = scene["sweep"]["columns"].get(number["$"])
            if column is None:
                continue
            number = np.asarray(column[np.sum(np.asarray(scene["sweep"]["thresholds"]) >= tau)]).item()
        if number is not None and np.isfinite(number):
            numbers.setdefault(name, number)
    return {"panels": [panel["name"] for panel in scene["panels"]], "numbers": numbers}
