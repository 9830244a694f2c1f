"""The folder of a published site, in which a new edition replaces the earlier one in a single step.

An edition is `index.html` and the folder of recorded answers and scripts that it names. New files go into a
scratch folder inside the site's folder. They then move to their own folder, and a last rename replaces
`index.html`. Until then no file of the earlier edition changes, so the work may stop at any moment.
"""

import hashlib
import os
import re
import secrets
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from kviz.errors import KvizError
from kviz.recording.html_page import SITE_PREFIX
from kviz.stage.assets import PLOTLY_JS

PAGE = "index.html"
MANIFEST = "kviz-site.txt"  # names each folder before it is made, so that no other is ever removed
_SCRATCH = re.compile(r"\.kviz-unfinished-[0-9a-f]{12}")
_ANSWERS = re.compile(r"takes-[0-9a-f]{12}")  # sites that are already published have this name
_FILE_OF_ANSWERS = re.compile(rf"\d+\.bin|{SITE_PREFIX}\w+\.(js|css|svg)|{re.escape(PLOTLY_JS.name)}")


class Written(NamedTuple):
    files: int
    size: int  # bytes
    removal_error: OSError | None  # why files that the site no longer uses are still there


def _page(folder: Path) -> str:
    return (folder / PAGE).read_text(encoding="utf-8", errors="replace") if (folder / PAGE).exists() else ""


def _listed_answers(folder: Path) -> list[str]:
    """The folders of recorded answers that kviz wrote, and that still exist."""
    manifest = folder / MANIFEST
    names = manifest.read_text(encoding="utf-8", errors="replace").split() if manifest.exists() else []
    return [name for name in names if _ANSWERS.fullmatch(name) and (folder / name).is_dir()]


def check_folder(folder: Path) -> None:
    """Refuses a folder unless it is new, empty or an earlier site. Hidden files and lost+found do not count."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise KvizError(f"{folder} is a file. Name the site's folder first: kviz publish FOLDER {folder}")
    is_used = any(not name.startswith(".") and name != "lost+found" for name in os.listdir(folder))
    if is_used and not (folder / MANIFEST).is_file():
        raise KvizError(f"{folder} exists, and kviz did not write it. Choose a new or an empty folder.")
    page = _page(folder)
    if page and "<title>kviz: " not in page and not _ANSWERS.search(page):
        raise KvizError(f"kviz did not write {folder / PAGE}. Move that file away, or choose another folder.")


def _remove_answers(answers: Path) -> None:
    """Removes a folder of recorded answers. Files that someone else has put there stay."""
    for name in filter(_FILE_OF_ANSWERS.fullmatch, os.listdir(answers)):
        (answers / name).unlink()
    if not os.listdir(answers):
        answers.rmdir()


def _remove_unused(folder: Path) -> OSError | None:
    """Removes what kviz wrote and the page does not name. Gives the error that stopped it, if any.

    Scratch folders go first. Another run that is still at work then cannot replace the page after it is read.
    """
    try:
        for name in filter(_SCRATCH.fullmatch, os.listdir(folder)):
            shutil.rmtree(folder / name)
        page = _page(folder)
        for name in _listed_answers(folder):
            if name not in page:
                _remove_answers(folder / name)
    except OSError as error:
        return error
    return None


def _write_file(path: Path, content: bytes) -> int:
    """Writes a file and returns its size. It waits for the disk, which may report only then that it is full."""
    with path.open("wb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
    return len(content)


def _write_and_replace(
    folder: Path, scratch: Path, files: Iterable[tuple[str, bytes]], page_for: Callable[[str], bytes]
) -> tuple[int, int]:
    """Gives the number of files, and their size."""
    names, size, digest = [], 0, hashlib.sha256()
    for name, content in files:
        size += _write_file(scratch / name, content)
        digest.update(content)
        names.append(name)
    answers = f"takes-{digest.hexdigest()[:12]}"  # named by content, so that no cache mixes two editions
    size += _write_file(scratch / PAGE, page_for(answers))
    listed = sorted({*_listed_answers(folder), answers})
    size += _write_file(scratch / MANIFEST, "".join(f"{name}\n" for name in listed).encode())

    check_folder(folder)  # recording may have taken minutes
    (scratch / MANIFEST).replace(folder / MANIFEST)
    (folder / answers).mkdir(exist_ok=True)  # if the earlier edition has this name, it has the same content
    for name in names:
        (scratch / name).replace(folder / answers / name)
    (scratch / PAGE).replace(folder / PAGE)
    return len([*names, PAGE, MANIFEST]), size


def write_edition(
    folder: Path, files: Iterable[tuple[str, bytes]], page_for: Callable[[str], bytes]
) -> Written:
    """Writes these named files into a new folder, and the page that `page_for` gives for that folder's name."""
    folder.mkdir(parents=True, exist_ok=True)
    _remove_unused(folder)  # what a killed run has left may be filling the disk
    scratch = folder / f".kviz-unfinished-{secrets.token_hex(6)}"
    scratch.mkdir()
    try:
        count, size = _write_and_replace(folder, scratch, files, page_for)
    except FileNotFoundError as error:
        if scratch.exists():
            raise
        raise KvizError(
            f"The unfinished files in {folder} have gone. Another `kviz publish` may have started there."
        ) from error
    finally:
        removal_error = _remove_unused(folder) if scratch.exists() else None
    return Written(count, size, removal_error)
