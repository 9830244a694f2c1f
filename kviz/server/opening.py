"""Opening a file of any kind: saved work, or data."""

from kviz.errors import KvizError
from kviz.experiment.drawing import Drawing
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data, File
from kviz.server import saved
from kviz.server.views import open_view
from kviz.shared_panels.experiment_controls import upload_file
from kviz.stage.protocol import Patch


def open_work(file: File) -> Patch:
    """The whole state that a saved file holds. It is checked first, so that a bad one replaces nothing."""
    work = saved.load(file)
    try:
        open_view(work.view, work.settings, work.data)
        if "points" in work.data:
            Drawing.from_json(work.data["points"])
    except KvizError as error:
        raise KvizError(f"{file.name} cannot be opened. {error}") from error
    return Patch(
        work.settings,
        data=work.data,
        message=f"Opened {file.name}.",
        checkpoint=True,
        goto=work.view,
        replace=True,
    )


def open_any(file: File, settings: Settings, data: Data) -> Patch:
    return open_work(file) if file.is_saved_work else upload_file(file, settings, data)
