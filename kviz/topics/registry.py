"""Every view, by the name that links, lessons and saved work use for it."""

from kviz.errors import KvizError
from kviz.stage.view import View
from kviz.topics.compare.tabs import VIEWS as COMPARE
from kviz.topics.data.tabs import VIEWS as DATA
from kviz.topics.features.tabs import VIEWS as FEATURES
from kviz.topics.kernels.tabs import VIEWS as KERNELS
from kviz.topics.margins.tabs import VIEWS as MARGINS
from kviz.topics.overfitting.tabs import VIEWS as OVERFITTING
from kviz.topics.playground.tabs import VIEWS as PLAYGROUND
from kviz.topics.probabilities.tabs import VIEWS as PROBABILITIES
from kviz.topics.thresholds.tabs import VIEWS as THRESHOLDS

VIEWS = {
    view.name: view
    for page in (
        PLAYGROUND,
        DATA,
        THRESHOLDS,
        KERNELS,
        FEATURES,
        OVERFITTING,
        MARGINS,
        PROBABILITIES,
        COMPARE,
    )
    for view in page
}


def view_names() -> list[str]:
    return sorted(VIEWS)


def get_view(name: str) -> View:
    if name not in VIEWS:
        raise KvizError(f"There is no view called “{name}”. The views are: {', '.join(view_names())}.")
    return VIEWS[name]
