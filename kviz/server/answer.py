"""One request of the stage: apply its events, build the view, and pack the reply."""

import logging
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from kviz.errors import KvizError
from kviz.experiment.cache import MISSING, Store
from kviz.experiment.jobs import RUNNER, Pending, Progress
from kviz.experiment.screen_settings import HIDE
from kviz.experiment.setting_types import Settings
from kviz.experiment.settings import rejected, resolve
from kviz.server import links
from kviz.server.guiding import more_button, question_line, start_switch, view_controls
from kviz.server.job_pool import POOL
from kviz.server.present import arrange, arrange_controls
from kviz.server.toolbar import toolbar, toolbar_actions
from kviz.server.views import open_view
from kviz.shared_panels.experiment_controls import SOURCE_ACTIONS
from kviz.shared_panels.upload_controls import problem_nodes
from kviz.stage.nodes import text
from kviz.stage.protocol import Event, Node, Patch, Reply, Request
from kviz.stage.view import Action, View
from kviz.stage.wire import pack

FILES = Store(limit=200_000_000)
_EVENT_FIELDS = {field.name for field in fields(Event)}
_UNEXPECTED = "kviz could not work this out. If it came from a link or a saved file, that may be damaged."
_log = logging.getLogger("kviz")


class _FileMissing(Exception):
    """The browser must lend this token's file (again)."""


def _with_file(value: Any) -> Any:
    if not (isinstance(value, dict) and "$file" in value):
        return value
    file = FILES.get(str(value["$file"]))
    if file is MISSING:
        raise _FileMissing(value["$file"])
    return file


def _with_files_inside(value: Any) -> Any:
    """The browser's whole state, which an event may carry, has files at any depth."""
    value = _with_file(value)
    return (
        {key: _with_files_inside(item) for key, item in value.items()} if isinstance(value, dict) else value
    )


def _explain(error: Exception) -> str:
    if isinstance(error, KvizError):
        return str(error)
    _log.error("A view failed", exc_info=error)
    return _UNEXPECTED


def actions_of(view: View) -> dict[str, Action]:
    return {**SOURCE_ACTIONS, **toolbar_actions(view), **view.actions}


class _Exchange:
    def __init__(self, request: Request, before_waiting: Callable[[], object]) -> None:
        self.request = request
        self.before_waiting = before_waiting
        self.raw: dict[str, Any] = dict(request["settings"])
        self.data = {slot: _with_file(value) for slot, value in request["data"].items()}
        self.notices: list[str] = []
        self.patches: list[Patch] = []
        self.jobs: dict[str, Progress] = {}

    def run_job(self, key: str, function: Callable[..., Any], args: tuple[Any, ...]) -> Progress:
        self.jobs[key] = Progress(1.0, None, True)
        self.jobs[key] = POOL.ask(
            str(self.request.get("client")),
            key,
            function,
            args,
            is_dragging=not self.request.get("settled", True),
            before_waiting=self.before_waiting,
        )
        return self.jobs[key]

    def current(self) -> tuple[View, Settings]:
        view = open_view(self.request["view"], self.raw, self.data)
        settings, notices = resolve(self.raw, view.settings)
        self.notices += [notice for notice in notices if notice not in self.notices]
        return view, settings

    def act(self, asked: dict[str, Any]) -> None:
        given = {key: _with_files_inside(value) for key, value in asked.items() if key in _EVENT_FIELDS}
        try:
            view, settings = self.current()
            patch = actions_of(view)[asked["action"]](Event(**given), settings, self.data)
        except Pending:
            self.notices.append("The model is still being fitted. Try that again when it is drawn.")
        except Exception as error:
            self.notices.append(_explain(error))
        else:
            self.patches.append(patch)
            self.raw, self.data = patch.applied_to(self.raw, self.data)

    def reply(self) -> Reply:
        for event in self.request.get("events", ()):
            self.act(event)
        reply: Reply = {"patches": self.patches, "notices": self.notices}
        scene, controls = None, list[Node]()
        view, settings = self.current()
        if self.notices:
            reply["rejected"] = rejected(self.raw, view.settings)
        if awaited := links.awaited_files(view, settings, self.data):
            reply["awaited"] = awaited
        try:
            controls = view_controls(view, settings, self.data)
            scene = view.build(settings, self.data)
            controls += scene.controls
            reply["scene"] = arrange(scene, settings)
        except Pending:
            pass
        except KvizError as error:
            reply["problem"] = problem_nodes(error)
        except Exception as error:
            reply["problem"] = [text(_explain(error), tone="large")]
        if unfinished := [progress.fraction for progress in self.jobs.values() if not progress.done]:
            reply["progress"] = min(unfinished)
        reply["settings"] = dict(settings.by_name)
        reply["controls"] = arrange_controls([*controls, more_button(view, settings)], settings)
        reply["hidden"] = controls if settings[HIDE] else []  # keys still move a hidden slider
        if self.request.get("settled", True):  # the rest can wait for the end of a drag
            reply["tools"] = [
                start_switch(view, settings),
                *(view.tools(settings, self.data) if view.tools else ()),
            ]
            reply["question"] = question_line(view, settings)
            reply["toolbar"] = toolbar(scene, settings, self.data)
            reply["link"] = links.link(view, settings, self.data)
        return reply


def answer(request: Request, before_waiting: Callable[[], object] = lambda: None) -> bytes:
    """The packed reply. `before_waiting` is called whenever it has to wait for a worker."""
    try:
        exchange = _Exchange(request, before_waiting)
        token = RUNNER.set(exchange.run_job)
        try:
            return pack(exchange.reply(), set(request.get("held", ())))
        finally:
            RUNNER.reset(token)
            POOL.release(str(request.get("client")), exchange.jobs)
    except _FileMissing as missing:
        return pack({"missing": missing.args[0]})
    except Exception as error:
        return pack({"patches": [], "notices": [], "problem": [text(_explain(error), tone="large")]})
