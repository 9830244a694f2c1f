"""Builds the reply to one request: applies its events, builds the view, and adds what surrounds it."""

import contextlib
import logging
from dataclasses import fields
from typing import Any

from kviz.errors import KvizError
from kviz.experiment.jobs import Pending
from kviz.experiment.screen_settings import HIDE
from kviz.experiment.setting_types import Settings
from kviz.experiment.settings import TAU, rejected, resolve
from kviz.lessons import library, migrations
from kviz.lessons.my_lectures import LECTURE_ACTIONS, lecture_entries
from kviz.practice.places import PRACTICE_ACTIONS
from kviz.shared_panels.experiment_controls import SOURCE_ACTIONS
from kviz.shared_panels.reading_line import reading_line
from kviz.shared_panels.upload_controls import problem_nodes
from kviz.shell import links
from kviz.shell.header import more_button, question_line, view_controls, view_tools
from kviz.shell.layout import arrange, arrange_controls
from kviz.shell.live_class import CLASS_ACTIONS, invitation
from kviz.shell.sharing import ClassAddress, sharing_actions
from kviz.shell.toolbar import toolbar, toolbar_actions
from kviz.shell.views import requested_view
from kviz.stage.nodes import text
from kviz.stage.protocol import Event, Node, Patch, Reply, Request
from kviz.stage.thinning import thinned_scene
from kviz.stage.view import Action, View

_EVENT_FIELDS = {field.name for field in fields(Event)}
_UNEXPECTED = "kviz could not work this out. If it came from a link or a saved file, that may be damaged."
_log = logging.getLogger("kviz")


def _explain(error: Exception) -> str:
    """Returns the message for the user. An error that kviz did not foresee is logged, and not shown."""
    if isinstance(error, KvizError):
        return str(error)
    _log.error("A view failed", exc_info=error)
    return _UNEXPECTED


def failed_reply(error: Exception) -> Reply:
    return {"patches": [], "notices": [], "problem": [text(_explain(error), tone="large")]}


def actions_of(view: View, address: ClassAddress | None) -> dict[str, Action]:
    sharing = sharing_actions(view, address)
    return {
        **SOURCE_ACTIONS,
        **LECTURE_ACTIONS,
        **PRACTICE_ACTIONS,
        **CLASS_ACTIONS,
        **toolbar_actions(view),
        **sharing,
        **view.actions,
    }


class ReplyBuilder:
    """The request holds uploads themselves, not their tokens. With an `address`, a class can reach the server."""

    def __init__(self, request: Request, address: ClassAddress | None) -> None:
        self.request, self.address = request, address
        self.raw: dict[str, Any] = dict(request["settings"])
        self.data = dict(request["data"])
        self.notices: list[str] = []
        self.patches: list[Patch] = []

    def notify(self, *notices: str) -> None:
        self.notices += [notice for notice in notices if notice not in self.notices]

    def current(self) -> tuple[View, Settings]:
        view = requested_view(self.request, self.raw, self.data)
        settings, notices = resolve(self.raw, view.settings)
        self.notify(*notices)
        return view, settings.changed({**migrations.ids_in_layout(view.name, settings), **view.fixed})

    def act(self, asked: dict[str, Any]) -> bool:
        """Applies one event. Returns False if it needs an unfinished job, so that it must be sent again."""
        given = {key: value for key, value in asked.items() if key in _EVENT_FIELDS}
        try:
            view, settings = self.current()
            patch = actions_of(view, self.address)[asked["action"]](Event(**given), settings, self.data)
        except Pending:
            return False
        except Exception as error:
            self.notify(_explain(error))
        else:
            self.patches.append(patch)
            self.raw, self.data = patch.applied_to(self.raw, self.data)
        return True

    def reply(self) -> Reply:
        reply: Reply = {"patches": self.patches, "notices": self.notices}
        if migration := migrations.marks_migration(self.data, library.find_lesson):
            reply["migration"] = migration
            self.raw, self.data = migration.applied_to(self.raw, self.data)
        events = self.request.get("events", [])
        for position, event in enumerate(events):
            if not self.act(event):
                reply["postponed"] = len(events) - position
                break
        is_settled = self.request.get("settled", True)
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
            reply["scene"] = thinned_scene(arrange(scene, settings), settings[TAU], is_settled=is_settled)
        except Pending:
            pass
        except KvizError as error:
            reply["problem"] = problem_nodes(error)
        except Exception as error:
            reply["problem"] = [text(_explain(error), tone="large")]
        reply["settings"] = dict(settings.by_name)
        is_embedded = self.request.get("embedded", False)
        more = None if is_embedded else more_button(view, settings)
        reply["controls"] = arrange_controls([*controls, more], settings)
        reply["hidden"] = controls if settings[HIDE] else []  # keys still move a hidden slider
        if is_settled:  # the rest can wait for the end of a drag
            if not is_embedded:
                reply["lectures"] = lecture_entries(self.data)
                reply["question"] = question_line(view, settings)
                reply["toolbar"] = toolbar(
                    view, scene, controls, settings, self.data, has_class=self.address is not None
                )
            if live := self.request.get("live_class"):
                reply["invitation"] = invitation(live["code"], live["page"], self.address)
            with contextlib.suppress(Pending):
                reply["tools"] = view_tools(
                    view, settings, self.data, is_embedded=is_embedded, way_back=self.request.get("way_back")
                )
                reply["link"] = links.link(view, settings, self.data)
                reply["reading"] = reading_line(view, settings, self.data)
        return reply
