"""Every tab, in the order of its page. A new tab is registered here, and nowhere else."""

from importlib import import_module

from kviz.data.wording import quoted
from kviz.errors import KvizError
from kviz.stage.view import View

# The pages that Topics lists after the Playground, in the order of a course.
TOPICS = {
    "thresholds": "Thresholds and AUC",
    "features": "Features",
    "kernels": "Kernels",
    "overfitting": "Overfitting",
    "margins": "Margins and losses",
    "probabilities": "Probabilities",
    "compare": "Compare",
}
# Each of these modules of kviz.topics has a VIEW.
_MODULES = (
    "playground.playground",
    "data.view",
    "thresholds.build",
    "thresholds.pairs",
    "thresholds.changes",
    "thresholds.choose",
    "thresholds.diagnostic",
    "kernels.trick",
    "kernels.similarity",
    "kernels.bumps",
    "kernels.formula",
    "kernels.objects",
    "features.choose",
    "features.lift",
    "features.cross",
    "features.dual",
    "overfitting.fit",
    "overfitting.samples",
    "overfitting.size",
    "margins.soft",
    "margins.hand",
    "margins.ways",
    "margins.losses",
    "margins.steps",
    "margins.representer",
    "probabilities.routes",
    "probabilities.platt",
    "probabilities.sparse",
    "compare.pin",
    "compare.row",
    "compare.grid_search",
    "compare.others",
)
VIEWS: dict[str, View] = {
    view.name: view for view in (import_module(f"kviz.topics.{module}").VIEW for module in _MODULES)
}


def views_of(page: str) -> list[View]:
    return [view for name, view in VIEWS.items() if name.partition(".")[0] == page]


def view_names() -> list[str]:
    return sorted(VIEWS)


def get_view(name: str) -> View:
    if name not in VIEWS:
        raise KvizError(f"There is no view called {quoted(name)}. The views are: {', '.join(view_names())}.")
    return VIEWS[name]
