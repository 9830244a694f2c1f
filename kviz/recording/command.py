"""The command `kviz publish FOLDER [LESSON ...]`."""

import argparse
import signal
import sys
from pathlib import Path

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from kviz.data.wording import quoted
from kviz.errors import KvizError
from kviz.experiment.userdata import File
from kviz.lessons import library
from kviz.lessons.checks import check_step
from kviz.lessons.lesson import Lesson
from kviz.lessons.lesson_file import naming_step
from kviz.recording.site import Published, publish
from kviz.recording.site_folder import check_folder

_AFTER_FAILURE = "An earlier site is only ever replaced by a complete one. You can run the command again."


def arguments(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="kviz publish", description="Write lessons and lectures as a site that any file host can serve."
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a new folder, or an earlier site")
    parser.add_argument(
        "lessons",
        nargs="*",
        metavar="LESSON",
        help="a lesson's file, or a built-in one's name (default: all the built-in ones)",
    )
    parser.add_argument("--values", type=int, metavar="N", help="record up to about N values of every slider")
    options = parser.parse_intermixed_args(argv)
    if options.values is not None and options.values < 2:
        parser.error("--values must be 2 or more")
    return options


def _from_file(path: Path) -> Lesson:
    try:
        lesson, _ = library.read_file(File(path.name, path.read_bytes()))
        for number, step in enumerate(lesson.steps, 1):
            with naming_step(number, step.title):
                check_step(step)
    except KvizError as error:
        raise KvizError(f"{path} cannot be published. {error}") from error
    return lesson


def find_lessons(names: list[str]) -> list[Lesson]:
    shipped = library.built_in() | library.lectures()
    found: dict[str, Lesson] = {}
    for name in dict.fromkeys(names or shipped):
        if name not in shipped and not Path(name).is_file():
            raise KvizError(
                f"{quoted(name)} is not a file or a built-in lesson. Those are: {', '.join(shipped)}."
            )
        lesson = shipped.get(name) or _from_file(Path(name))
        if found.setdefault(lesson.name, lesson) is not lesson:
            raise KvizError(f"Two files would both be called {quoted(lesson.name)} in links. Rename one.")
    return list(found.values())


def main(argv: list[str]) -> None:
    options = arguments(argv)
    usual_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)  # it stops as on Ctrl+C
    try:
        check_folder(options.folder)
        with threadpool_limits(1):
            lessons = find_lessons(options.lessons)
            with tqdm(desc="Recording", unit=" pictures") as bar:

                def report(done: int, total: int) -> None:
                    bar.total = total
                    bar.update(done - bar.n)

                site = publish(options.folder, lessons, options.values, report)
    except KvizError as error:
        sys.exit(f"kviz: {error}")
    except OSError as error:
        cause = f"Cannot use {error.filename or options.folder}: {error.strerror or error}."
        sys.exit(f"kviz: {cause}\n{_AFTER_FAILURE}")
    except KeyboardInterrupt:
        sys.exit(f"kviz: Stopped.\n{_AFTER_FAILURE}")
    finally:
        signal.signal(signal.SIGTERM, usual_handler)
    _describe(site, options.folder)


def _describe(site: Published, folder: Path) -> None:
    print(
        f"Wrote {site.answers:,} pictures to {folder}, in {site.files:,} files and {site.size / 1e6:.1f} MB."
    )
    print(f"The site has no password. {site.contents}")
    if site.removal_error:
        print(f"Some files that the site no longer uses could not be removed: {site.removal_error}")
    if site.limited_steps:
        print(
            "These steps cannot offer everything on a site. Each says so, and one with a goal offers its solution:"
        )
        print("\n".join(f"  {line}" for line in site.limited_steps))
        print("To choose which controls move, offer only one or two in the step.")
    print("Copy the folder to any web host. To try it first, run this, and open http://127.0.0.1:8000/")
    print(f'  python -m http.server --bind 127.0.0.1 --directory "{folder}"')
