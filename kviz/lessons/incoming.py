"""Adds the lessons and answers of a link, a lesson file or saved work to the browser's. Nothing is replaced."""

from dataclasses import dataclass, replace

from kviz.data.wording import listed, quoted
from kviz.errors import KvizError
from kviz.experiment.jobs import TryAgain
from kviz.experiment.setting_types import RawSettings
from kviz.experiment.userdata import Data, File
from kviz.lessons import library, migrations, progress
from kviz.lessons.bounded_toml import check_bounds
from kviz.lessons.checks import check_lesson
from kviz.lessons.lesson_file import lesson_table
from kviz.lessons.places import LESSON, going_to_edit
from kviz.stage.protocol import Patch

MAX_LESSONS = 2000  # in one link or file
_BESIDE = "This browser already has a different version of this lesson. Both are kept."


@dataclass(frozen=True)
class Imported:
    data: Data  # the change to the browser's kept slots
    names: dict[str, str]  # for each incoming lesson, its name in this browser
    message: str

    def redirect(self, settings: RawSettings) -> dict[str, str]:
        """The change that leads settings which name an incoming lesson to its name in this browser."""
        wanted = str(settings.get(LESSON.name))
        return {LESSON.name: self.names[wanted]} if wanted in self.names else {}


def import_lessons(incoming: Data, held: Data) -> Imported:
    """Takes the lessons among `incoming`, and nothing else. This is all that a link may bring.

    A lesson that is past a limit is left out, so that the rest of someone's work still opens.
    """
    if len(library.loaded_names(incoming)) > MAX_LESSONS:
        raise KvizError(
            f"Nothing was opened, because a link or a file may hold {MAX_LESSONS:,} lessons at most."
        )
    changes: dict[str, object] = {}
    names, message, refusals = {}, "", []
    for name in library.loaded_names(incoming):
        source, now = incoming[library.slot_of(name)], {**held, **changes}
        try:
            if not LESSON.accepts(name):
                raise KvizError(f"Its name is longer than the limit of {LESSON.max_length} characters.")
            check_bounds(str(source))
        except KvizError as error:
            refusals.append(f"The lesson {quoted(name)} was left out. {error}")
            continue
        found = library.name_with_text(source, now, preferred=name)
        names[name] = found or library.free_name(name, now)
        if not found:
            changes |= {
                library.slot_of(names[name]): source,
                **migrations.forgetting_marks(names[name], held),
            }
            message = _BESIDE if names[name] != name else message
    return Imported(changes, names, " ".join([*refusals, message]).strip())


def import_saved(incoming: Data, held: Data) -> Imported:
    """Takes a saved file's lessons and answers. Its draft becomes the browser's only if that has none."""
    lessons = import_lessons(incoming, held)
    answers = migrations.with_marks_moved(incoming, library.find_lesson)
    changes = {**lessons.data, **progress.merged(answers, held)}
    for name, kept_name in lessons.names.items():
        changes |= library.saved(kept_name, str(incoming[library.slot_of(name)]))
    draft = lessons.names.get(str(incoming.get(library.DRAFT_SLOT)))
    if draft and library.slot_of(str(held.get(library.DRAFT_SLOT))) not in held:
        changes[library.DRAFT_SLOT] = draft
    return replace(lessons, data=changes)


def _is_from_editor(source: str) -> bool:
    """The editor gives every step an id."""
    steps = lesson_table(source).get("step")
    return isinstance(steps, list) and {isinstance(step, dict) and "id" in step for step in steps} == {True}


def load_file(file: File, settings: RawSettings, data: Data) -> Patch:
    """Checks a teacher's file, and keeps it. With a fault it is refused, unless the editor wrote it."""
    try:
        name, source = library.decode_file(file)
        imported = import_saved({library.slot_of(name): source}, data)
        title = quoted(library.read_source(name, source).title)
        try:
            unchecked = check_lesson(name, source)
        except KvizError as fault:
            if isinstance(fault, TryAgain) or not _is_from_editor(source):
                raise
            message = f"Loaded {title}, which is unfinished. {fault} {imported.message}".strip()
            return replace(going_to_edit(imported.names[name], 1), data=imported.data, message=message)
    except KvizError as error:
        raise KvizError(f"{file.name} was not loaded. {error}") from error
    sentences = [
        f"Loaded {title}. The link of any of its steps carries the whole lesson.",
        imported.message,
        f"Too slow to check now, so try it yourself: step {listed(unchecked)}." if unchecked else "",
    ]
    return Patch(imported.redirect(settings), data=imported.data, message=" ".join(filter(None, sentences)))
