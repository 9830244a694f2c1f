"""Add to my lecture: keeps what a tab shows as a step."""

import contextlib
from typing import Any

from kviz.data.wording import counted, quoted
from kviz.errors import KvizError
from kviz.experiment.packed_data import to_fragment
from kviz.experiment.screen_settings import DETAIL, LARGE, SCREEN_NAMES
from kviz.experiment.setting_types import Settings
from kviz.experiment.settings import DATA, resolve
from kviz.experiment.userdata import Data
from kviz.lessons.data_contents import Item, in_words, uploads_in
from kviz.lessons.draft import Draft, StepTable
from kviz.lessons.lesson_file import MAX_ITEMS, MAX_PACKED_DATA
from kviz.lessons.places import going_to_edit
from kviz.lessons.step_pictures import add_step, update_step
from kviz.shared_panels.plotted_data import plotted_data
from kviz.shell import links
from kviz.shell.header import view_controls
from kviz.shell.layout import arrange, arrange_controls
from kviz.stage.controls import button
from kviz.stage.node_text import elements, setting_of
from kviz.stage.nodes import heading, text
from kviz.stage.protocol import Event, Node, Patch
from kviz.stage.view import View


def _setup(view: View, settings: Settings, data: Data) -> dict[str, Any]:
    """What a link would say, without the values that are the defaults."""
    values = {
        key: settings.by_name[key] for key in links.query_keys(view, settings) if key not in SCREEN_NAMES
    }
    values |= links.readings(view, settings, data)  # type: ignore[arg-type]
    defaults = resolve({DATA.name: settings[DATA]}, view.settings)[0].by_name
    return {key: value for key, value in values.items() if key == DATA.name or value != defaults[key]}


def _packed(data: Data) -> str:
    with contextlib.suppress(KvizError):
        if len(packed := to_fragment(data)) <= MAX_PACKED_DATA:
            return packed
    raise KvizError(
        f"This data is too large for a step, which holds about {MAX_PACKED_DATA * 3 // 4000} kB after "
        "compression. Use fewer rows or points."
    )


def _picture(view: View, settings: Settings, data: Data) -> StepTable:
    """What the tab shows, as the keys of a step. The step holds all of `data`."""
    scene = view.build(settings, data)
    shown = arrange(scene, settings)
    enlarged = [panel for panel in shown.panels if panel.name in settings[LARGE].split(",")]
    controls = elements(arrange_controls([*view_controls(view, settings, data), *scene.controls], settings))
    return {
        "view": view.name,
        "simple": not settings[DETAIL],
        "status": bool(shown.status),
        "panels": [panel.name for panel in enlarged or shown.panels],
        "controls": list(dict.fromkeys(filter(None, map(setting_of, controls))))[:MAX_ITEMS],
        "data": _packed(data),
        "setup": _setup(view, settings, data),
    }


def _consent_dialog(uploads: list[Item], asked: dict[str, Any]) -> list[Node]:
    return [
        heading("Put your data into the lecture?"),
        text(
            f"The step would hold {in_words(uploads)}. Rows and columns that are not plotted stay out of it."
        ),
        text(
            "Anyone who gets the lecture's link or file, a site published from it, or this step in a live "
            "class can then read that data."
        ),
        button("Add the step with my data", "lecture.keep", {**asked, "consents": True}, primary=True),
    ]


def keep_as_step(view: View, event: Event, settings: Settings, data: Data) -> Patch:
    """Adds the tab to the lecture as a step. If the event names a step, it replaces that step's picture."""
    asked = event.value or {}
    settings, plotted = plotted_data(view, settings, data)
    picture = _picture(view, settings, plotted)
    if (uploads := uploads_in(plotted)) and not asked.get("consents"):
        return Patch(dialog=_consent_dialog(uploads, asked))
    if "step" in asked:
        controls = elements([view_controls(view, settings, plotted), view.build(settings, plotted).controls])
        offered = list(filter(None, map(setting_of, controls)))
        return update_step(Draft.open(asked["name"], data), asked["step"], picture, settings, offered)
    draft = Draft.current(data) or Draft.new(data)
    guide = view.guide_for(settings)
    add_step(draft, guide.question if guide else view.title, picture)
    message = (
        f"Added as step {len(draft.steps)} of {quoted(draft.title)}. "
        "To give it a title and text, choose Share → Edit my lecture."
    )
    return Patch(data=draft.kept(), message=message)


def lecture_buttons(view: View, data: Data, *, has_picture: bool) -> list[Node]:
    adding = button(
        "Add to my lecture",
        "lecture.keep",
        help="Keep this picture as a step, with the panels and controls that Layout shows",
        disabled=not has_picture,
    )
    buttons = [adding if view.shows_work else None]
    with contextlib.suppress(KvizError):
        if draft := Draft.current(data):
            count = len(draft.steps)
            buttons.append(
                button(
                    f"Edit my lecture ({counted(count, 'step')})",
                    going_to_edit(draft.name, count or 1),
                    id="edit_lecture",
                )
            )
    return buttons
