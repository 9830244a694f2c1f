"""Tells the browser which tabs share the user's experiment, and where the others start."""

from functools import cache

from kviz.experiment.screen_settings import HINT
from kviz.experiment.settings import EXPERIMENT_SETTINGS, SOURCES
from kviz.experiment.sources import source_slots
from kviz.server.views import all_views
from kviz.stage.protocol.work import Rules, ViewRules
from kviz.stage.view import View


def _rules_of(view: View) -> ViewRules:
    return ViewRules(
        own=view.shows_own_experiment,
        example=view.example,
        settings=[s.name for s in (*EXPERIMENT_SETTINGS, HINT, *view.settings) if view.shows_own_experiment],
        slots=[*view.slots, *(upload.slot for upload in view.uploads)],
        score_lists=view.score_lists,
    )


@cache
def rules() -> Rules:
    views = all_views()
    examples = [view.example for view in views if view.shows_own_experiment]
    return Rules(
        views={view.name: _rules_of(view) for view in views},
        first_experiment={name: value for example in examples for name, value in example.items()},
        source_slots={source: source_slots(source) for source in SOURCES},
    )
