"""The editor's preview: a step as it is presented, at each moment at which it looks different."""

import contextlib
from dataclasses import replace

from kviz.errors import KvizError
from kviz.experiment.screen_settings import PRESENT
from kviz.experiment.settings import TAU, resolve
from kviz.lessons.open_step import OpenStep, Showing
from kviz.lessons.places import REVEAL
from kviz.stage.frame import is_3d
from kviz.stage.protocol import Node, Panel, Patch, Reply
from kviz.stage.protocol.nodes import Moment, Preview
from kviz.stage.still import live_3d
from kviz.stage.thinning import thinned_scene
from kviz.stage.view import View


def _for_stage(panel: Panel) -> Panel:
    """A slide hides a panel's menu but keeps its room, so there must be one."""
    return replace(panel, figure=live_3d(panel.figure) if is_3d(panel.figure) else panel.figure, menu=[""])


def _moment(label: str, view: View, change: Patch) -> Moment:
    raw, data = change.applied_to({PRESENT.name: True}, {})
    settings = resolve(raw, view.settings)[0].changed(view.fixed)
    scene = view.build(settings, data)
    shown = replace(scene, panels=[_for_stage(panel) for panel in scene.panels], controls=())
    reply = Reply(
        settings=dict(settings.by_name),
        scene=thinned_scene(shown, settings[TAU], is_settled=True),
        controls=list(scene.controls),
        tools=view.shown_tools(settings, data),
        reading=list(view.reading_line(settings, data)) if view.reading_line else [],
    )
    return Moment(label=label, reply=reply)


def preview(opened: OpenStep) -> Node:
    step, view = opened.step, opened.view()
    changes = {"At the start": Patch()}
    if step.has_answer:
        changes["After Reveal"] = Patch({REVEAL.name: True})
    if step.goals:
        with contextlib.suppress(KvizError):  # the editor says what is wrong with the solution
            changes["After Show me"] = opened.solving(Showing(is_presented=True, is_revealed=True))
    moments = [_moment(label, view, change) for label, change in changes.items()]
    return Preview(kind="preview", children=[], moments=moments)
