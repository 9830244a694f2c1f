"""Adds the chosen files to those that are kept. It unpacks zips, within limits."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath

from kviz.classroom.results.reading import read_file
from kviz.classroom.results.records import ClassFile, restored, stored
from kviz.data.limits import MEGABYTE
from kviz.data.progress import report
from kviz.data.wording import quoted
from kviz.errors import KvizError
from kviz.experiment.packed_data import MAX_NAME
from kviz.experiment.userdata import File
from kviz.lessons.answer_sheet import PRACTICE_ID

MAX_FILES, MAX_QUESTIONS = 1000, 1000  # in all
MAX_FILE_BYTES, MAX_UNPACKED_BYTES = 2 * MEGABYTE, 50 * MEGABYTE  # of one file, and of those chosen at once
_MOST_NESTED = 2  # a student's own zip may be in that of the class
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")  # the second is that of an empty zip
_DOCUMENT_PARTS = {"[Content_Types].xml", "mimetype"}  # a workbook is a zip too, which has one of these
_SYSTEM_NAMES = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"}
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile unpacks the others without a limit
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, ValueError, EOFError, OSError, RuntimeError)
_TOO_LARGE = f"It is larger than {MAX_FILE_BYTES // MEGABYTE} MB, which is the limit for one file."
_CANNOT_UNPACK = "It cannot be unpacked: the zip is damaged, has a password, or is of an unusual kind."


def _is_wanted(member: zipfile.ZipInfo) -> bool:
    path = PurePosixPath(member.filename)
    return not (
        member.filename.endswith("/") or path.name.startswith("._") or _SYSTEM_NAMES & set(path.parts)
    )


class _Unpacker:
    """It gives a File for each one to read, and a ClassFile for each one that has a fault already."""

    def __init__(self, room: int) -> None:
        self.files_left, self.bytes_left = room, MAX_UNPACKED_BYTES
        self.zip_names: dict[str, str] = {}  # by digest, those that hold several files

    def _take(self, *, files: int = 0, size: int = 0) -> None:
        self.files_left, self.bytes_left = self.files_left - files, self.bytes_left - size
        if self.files_left < 0:
            raise KvizError(f"Nothing was added, because Class results holds {MAX_FILES:,} files at most.")
        if self.bytes_left < 0:
            limit = MAX_UNPACKED_BYTES // MEGABYTE
            raise KvizError(
                f"Nothing was added, because the files unpack to more than {limit} MB. Choose fewer."
            )

    def _refused(self, name: str, fault: str) -> ClassFile:
        self._take(files=1)
        return ClassFile(name, fault=fault)

    def unpack(self, file: File, depth: int = 0) -> Iterator[File | ClassFile]:
        if file.content.startswith(_ZIP_STARTS):
            try:
                archive = zipfile.ZipFile(io.BytesIO(file.content))
            except _ZIP_FAULTS:
                yield self._refused(file.name, _CANNOT_UNPACK)
                return
            if earlier := self.zip_names.get(file.content_id):
                yield self._refused(file.name, f"It is the same zip as {quoted(earlier)}.")
                return
            if _DOCUMENT_PARTS.isdisjoint(archive.namelist()):
                if sum(map(_is_wanted, archive.infolist())) > 1:
                    self.zip_names[file.content_id] = file.name
                yield from self._members(file.name, archive, depth)
                return
            if len(file.content) <= MAX_FILE_BYTES:
                self._take(size=sum(member.file_size for member in archive.infolist()))
        if len(file.content) > MAX_FILE_BYTES:
            yield self._refused(file.name, _TOO_LARGE)
        else:
            self._take(files=1)
            yield file

    def _members(self, zip_name: str, archive: zipfile.ZipFile, depth: int) -> Iterator[File | ClassFile]:
        members = list(filter(_is_wanted, archive.infolist()))
        if depth == _MOST_NESTED:
            yield self._refused(zip_name, "It is a zip inside two other zips. Unpack it, and add its files.")
            return
        if not members:
            yield self._refused(zip_name, "The zip holds no files.")
        for member in members:
            name = f"{zip_name}/{member.filename}" if depth else member.filename
            if member.file_size > MAX_FILE_BYTES:
                yield self._refused(name, _TOO_LARGE)
                continue
            self._take(size=member.file_size)
            content = _content_of(archive, member)
            if content is None:
                yield self._refused(name, _CANNOT_UNPACK)
            else:
                yield from self.unpack(File(name, content), depth + 1)


def _content_of(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes | None:
    if member.compress_type not in _BOUNDED_METHODS:
        return None
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except _ZIP_FAULTS:
        return None


def with_added(kept: File | None, chosen: File) -> File | None:
    """Files past a limit are refused before any is read. One that cannot be read is kept with its fault."""
    files = restored(kept)
    batch = max((file.batch for file in files), default=0) + 1
    unpacker = _Unpacker(room=MAX_FILES - len(files))
    found = [one for file in chosen.bundled() for one in unpacker.unpack(file)]
    for position, one in enumerate(found):
        report(position / len(found))
        file = read_file(one) if isinstance(one, File) else one
        files.append(file._replace(name=file.name[-MAX_NAME:], batch=batch))
    questions = {answer.question for file in files for answer in file.answers}
    if len({one.id if one.id.startswith(PRACTICE_ID) else one.key for one in questions}) > MAX_QUESTIONS:
        raise KvizError(
            f"Nothing was added, because Class results holds {MAX_QUESTIONS:,} questions at most."
        )
    return stored(files)
