"""Builds scenes and talks to the server's answer, with no browser."""

import json
import os
import secrets
import time
from importlib import import_module
from importlib.util import find_spec

import numpy as np
import pytest

from kviz.errors import KvizError
from kviz.experiment.jobs import Progress, steps
from kviz.experiment.settings import SHARED, TAU, resolve
from kviz.experiment.userdata import File
from kviz.server.answer import JobState, build_answer
from kviz.server.budget import FILES
from kviz.server.requests import read_request
from kviz.shared_panels.experiment_controls import SOURCE_ACTIONS
from kviz.stage.node_text import elements, plain
from kviz.stage.protocol import Event
from kviz.topics.registry import get_view
from tests.stage.mistakes import mistakes_in


def need(found, what):
    """Skips the test if a program is missing, except in CI, where that is a failure."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            f"This test needs {what}, which was not found."
        )
    return found


def need_module(name):
    need(find_spec(name), f"the package {name}")
    return import_module(name)


def settings_of(view="playground", **raw):
    settings, notices = resolve(raw, get_view(view).settings)
    assert notices == []
    return settings


def scene_of(view="playground", slots=None, **raw):
    return checked_scene(get_view(view), settings_of(view, **raw), slots or {})


def checked_scene(view, settings, data):
    scene = view.build(settings, data)
    assert mistakes_in(view, settings, data, scene) == []
    return scene


def metrics(scene, tau=0.0):
    """Every named number of a scene, at this τ."""
    shown = [scene.status, scene.controls, [[panel.headline, panel.body] for panel in scene.panels]]
    found = {
        node[key]: node.get("value") for node in elements(shown) for key in ("metric", "alias") if key in node
    }
    return {name: scene.row(tau)[x["$"]] if isinstance(x, dict) else x for name, x in found.items()}


def find_button(nodes, words):
    """The button with these words or, if there is none, the first that starts with them."""
    buttons = [node for node in elements(nodes) if node["kind"] == "button" and plain(node).startswith(words)]
    return min(buttons, key=lambda node: plain(node) != words, default=None)


def verdicts(scene, tau=0.0):
    """Each `data-verdict` that the status line shows at this τ."""

    def shown(node):
        if isinstance(node, list):
            return [verdict for child in node for verdict in shown(child)]
        if not isinstance(node, dict):
            return []
        if node["kind"] == "switch":
            return shown(node["children"][int(scene.row(tau)[node["index"]["$"]])])
        return [node["verdict"]] if "verdict" in node else shown(node["children"])

    return shown(list(scene.status))


class Tab:
    """A view with the settings and data that a browser would keep for it."""

    def __init__(self, view, raw=(), data=()):
        self.view, self.raw, self.data = get_view(view), dict(raw), dict(data)

    @property
    def settings(self):
        return settings_of(self.view.name, **self.raw)

    def act(self, action, **event):
        patch = {**SOURCE_ACTIONS, **self.view.actions}[action](Event(**event), self.settings, self.data)
        self.raw, self.data = patch.applied_to(self.raw, self.data)
        return self

    def demonstrate(self, id):
        return self.act("demonstrate", value=id)

    def scene(self, changes=()):
        self.raw.update(changes)
        assert self.view.controls(self.settings.changed({"detail": True}), self.data)
        return checked_scene(self.view, self.settings, self.data)

    def metrics(self):
        return metrics(self.scene(), self.settings[TAU])

    def words(self, panel=None):
        """The text of a panel, or of the status line."""
        scene = self.scene()
        nodes = [scene.panel(panel).headline, scene.panel(panel).body] if panel else scene.status
        return plain(nodes, scene.row(self.settings[TAU]))


def first_view(view, **changes):
    """A tab as it opens: on its example, and simple."""
    found = get_view(view)
    example = get_view("playground").example | found.example if found.shows_own_experiment else found.example
    names = {setting.name for setting in (*SHARED, *found.settings)}
    return Tab(view, {name: x for name, x in example.items() if name in names} | {"detail": False} | changes)


def from_differences(content, kind, shape, size, step=None):
    planes = np.frombuffer(content, np.uint8, size).reshape(-1, *shape).astype(np.int64)
    folded = sum((plane << 8 * place for place, plane in enumerate(planes)), np.zeros(shape, np.int64))
    whole = np.where(folded % 2, -(folded + 1) // 2, folded // 2)
    for axis in range(len(shape)):
        whole = whole.cumsum(axis)
    return np.sinh(whole * step) if step else whole.astype(np.int32).view(kind)


def unpack(content, held=None):
    """The browser's side of the wire format. `held` gains the new parts, and loses those to forget."""
    length = int.from_bytes(content[:4], "little")
    header, held = json.loads(content[4 : 4 + length]), {} if held is None else held

    def part(name):
        if name in header["parts"]:
            return revive(header["parts"][name])
        kind, offset, shape, *coding = header["arrays"][name]
        if coding:
            return from_differences(content[4 + length + offset :], kind, shape, *coding)
        return np.frombuffer(content, kind, int(np.prod(shape)), 4 + length + offset).reshape(shape)

    def revive(value):
        if isinstance(value, list):
            return [revive(item) for item in value]
        if not isinstance(value, dict):
            return value
        if "#" not in value:
            return {key: revive(item) for key, item in value.items()}
        if value["#"] not in held:
            held[value["#"]] = part(value["#"])
        return held[value["#"]]

    body = revive(header["body"])
    for name in header.get("forget", []):
        del held[name]
    return body


def request_for(view="playground", settings=None, data=None, **more):
    """A request with every field that the browser sends."""
    usual = {"events": [], "settled": True, "embedded": False}
    return {**usual, "view": view, "settings": settings or {}, "data": data or {}, **more}


def ask(*arguments, **more):
    """The finished reply to such a request. Its jobs run here, and not in a worker."""
    asked, jobs = read_request(request_for(*arguments, **more)), {}
    while True:
        answer = build_answer(asked.request, jobs, asked.address)
        wanted = {key: call for key, call in answer.calls.items() if key not in jobs and not call.is_paused}
        if not wanted:
            return unpack(answer.parts.to_bytes())
        for key, call in wanted.items():
            try:
                *_, (_, value) = steps(call.function, call.args)
                jobs[key] = JobState(Progress(1.0, value, True))
            except KvizError as error:
                jobs[key] = JobState(error=error)


def until(condition):
    for _ in range(3000):
        if found := condition():
            return found
        time.sleep(0.02)
    pytest.fail("It never happened.")


def work_with(**parts):
    """A workspace's record."""
    empty = {"settings": {}, "data": {}, "sources": {}, "lists": {}, "tabs": {}}
    return {"name": "", "view": "playground", **empty, **parts}


def uploaded(name, content, token=None):
    """Gives the server a file as a browser would, and returns what stands for it in a request."""
    token = token or secrets.token_hex(16)
    FILES.put(token, File(name, content, token))
    return {"$file": token}
