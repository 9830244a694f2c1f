"""Tells the browser who owns each setting: a tab, a source of points, a list of scores, or the set-up."""

from functools import cache

from kviz.experiment.catalogue import KERNEL_KEYS
from kviz.experiment.screen_settings import HINT
from kviz.experiment.settings import DATA, SOURCES, STANDARDIZE, TAU
from kviz.shared_panels.score_table import LIST_SETTING_NAMES
from kviz.shell.views import all_views
from kviz.stage.protocol.work import Rules, ViewRules
from kviz.stage.view import View

_LIST_SETTINGS = (TAU.name, *LIST_SETTING_NAMES)


def _rules_of(view: View) -> ViewRules:
    shared = (*_LIST_SETTINGS, *(view.score_lists["shared"] if view.score_lists else ()))
    return ViewRules(
        title=view.title,
        has_example=not view.shows_own_experiment,
        shows_work=view.shows_work,
        example=view.example,
        tab_settings=[setting.name for setting in (HINT, *view.settings) if setting.name not in shared],
        score_lists=view.score_lists,
    )


@cache
def rules() -> Rules:
    return Rules(
        views={view.name: _rules_of(view) for view in all_views()},
        first_view="playground",
        default_source=DATA.default,
        source_titles=SOURCES,
        source_settings=[STANDARDIZE.name],
        list_settings=_LIST_SETTINGS,
        kernel_keys=KERNEL_KEYS,
    )
