"""The places for uploaded files. Settings say which file belongs in each, by a digest of its content."""

from collections.abc import Callable
from dataclasses import dataclass

from kviz.errors import KvizError
from kviz.experiment import settings as shared
from kviz.experiment.setting_types import Changes, Setting, Settings
from kviz.experiment.userdata import Data, File, file_in


@dataclass(frozen=True, kw_only=True)
class Upload:
    slot: str
    name: Setting[str]
    digest: Setting[str]  # empty in the first release's links, which know a file by its name alone
    kind: str  # as in "This link needs the test file"
    applies: Callable[[Settings], bool]  # whether the settings use this place at all

    def is_wanted(self, file: File, settings: Settings) -> bool:
        if settings[self.digest]:
            return file.content_id == settings[self.digest]
        return file.name == settings[self.name]

    def is_awaited(self, settings: Settings, data: Data) -> bool:
        """Whether the settings name a file that is not here."""
        held = file_in(data, self.slot)
        return bool(settings[self.name]) and not (held and self.is_wanted(held, settings))

    def named_file(self, settings: Settings, data: Data) -> File | None:
        """The file that the settings name, if they name one."""
        if self.is_awaited(settings, data):
            raise KvizError(
                f"This link needs the {self.kind} “{settings[self.name]}”, which is not inside the link. "
                "Upload that file."
            )
        return file_in(data, self.slot) if settings[self.name] else None

    def naming(self, file: File | None) -> Changes:
        """The changes that make the settings name this file, or none."""
        return {self.name.name: file.name if file else "", self.digest.name: file.content_id if file else ""}

    def other_file_note(self, settings: Settings, data: Data) -> str:
        """What to say when a file arrives that is not the awaited one."""
        if not self.is_awaited(settings, data):
            return ""
        return f"This is not the “{settings[self.name]}” that the link was made with, so it was read afresh."


def _uses_file(settings: Settings) -> bool:
    return settings[shared.DATA] == "file"


POINTS_UPLOAD = Upload(slot="file", name=shared.FILE, digest=shared.FILE_ID, kind="file", applies=_uses_file)
TEST_UPLOAD = Upload(
    slot="test_file", name=shared.FILE_TEST, digest=shared.FILE_TEST_ID, kind="test file", applies=_uses_file
)
LABELS_UPLOAD = Upload(
    slot="labels_file",
    name=shared.FILE_LABELS,
    digest=shared.FILE_LABELS_ID,
    kind="file of labels",
    applies=_uses_file,
)
SOURCE_UPLOADS = (POINTS_UPLOAD, TEST_UPLOAD, LABELS_UPLOAD)
