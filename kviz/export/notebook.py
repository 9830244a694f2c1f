"""The app's figures, for a notebook."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from kviz.data.dataset import Dataset
from kviz.data.spreadsheet import to_csv
from kviz.errors import KvizError
from kviz.experiment.settings import TAU, resolve_strictly
from kviz.experiment.userdata import File
from kviz.export.pictures import standalone

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def _as_file(data: Dataset | Path) -> tuple[File, dict[str, str]]:
    if isinstance(data, Path):
        try:
            return File(data.name, data.read_bytes()), {}
        except OSError as error:
            raise KvizError(f"Cannot read {data}: {error.strerror}.") from error
    rows = [[*x, data.class_names[y == 1]] for x, y in zip(data.X.tolist(), data.y.tolist(), strict=True)]
    (x, y), label, positive = data.feature_names, data.label_name, data.class_names[1]
    columns = {"file.x": x, "file.y": y, "file.label": label, "file.positive": positive}
    return File("points.csv", to_csv([x, y, label], rows, for_spreadsheet=False)), columns


def panels(view: str = "playground", **settings: Any) -> dict[str, "Figure"]:
    """Each figure of a page, by its panel's name, as a Plotly figure.

    `view` is "playground", or a page and its tab, as in "margins.losses". `settings` are the keys of a
    link. `data` may also be a `pathlib.Path`, or what `make_dataset` or `read_dataset` gives.
    """
    # Both are slow to import, and a program that only fits models needs neither.
    from plotly.graph_objects import Figure

    from kviz.topics.registry import get_view

    found, data = get_view(view), {}
    if isinstance(settings.get("data"), Dataset | Path):
        data["file"], columns = _as_file(settings["data"])
        settings = columns | settings | {"data": "file"}
    values = resolve_strictly(settings, found.settings)
    if unknown := settings.keys() - values.by_name.keys():
        raise KvizError(
            f"{view} has no setting called {min(unknown)!r}. It has: {', '.join(values.by_name)}."
        )
    scene = found.build(values, data)
    row = scene.row(values[TAU])
    return {panel.name: Figure(standalone(panel, row)) for panel in scene.panels if panel.figure}
