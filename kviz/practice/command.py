"""The command `kviz practice FILE.xml [KIND ...]`."""

import argparse
import os
import secrets
import shutil
import signal
import sys
from pathlib import Path
from typing import cast

from kviz.errors import KvizError
from kviz.experiment import jobs
from kviz.practice.kinds import NUMERICAL
from kviz.practice.moodle import MAX_VARIANTS, SIGNATURE, Export, build_export

DEFAULT_VARIANTS = 20
_HEAD_BYTES = 200  # the signature lies within them


def arguments(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="kviz practice", description="Write practice problems as Moodle XML, for a question bank."
    )
    parser.add_argument("file", type=Path, metavar="FILE.xml", help="a new file, or one that kviz wrote")
    parser.add_argument(
        "kinds", nargs="*", default=[], metavar="KIND", help=f"default: all of {', '.join(NUMERICAL)}"
    )
    parser.add_argument(
        "--variants",
        type=int,
        default=DEFAULT_VARIANTS,
        metavar="N",
        help=f"of each kind, from 1 to {MAX_VARIANTS} (default: {DEFAULT_VARIANTS})",
    )
    options = parser.parse_intermixed_args(argv)
    if options.file.suffix.lower() != ".xml":
        parser.error("name the file first, and end its name with .xml")
    if not 1 <= options.variants <= MAX_VARIANTS:
        parser.error(f"--variants must be from 1 to {MAX_VARIANTS}")
    return options


def _check_replaceable(path: Path) -> None:
    """Refuses anything but a writable file that is empty, or that kviz wrote."""
    if not path.is_file():
        raise KvizError(f"{path} exists, and is not a file. Choose another name.")
    with path.open("r+b") as stream:
        head = stream.read(_HEAD_BYTES)
    if head and SIGNATURE.encode() not in head:
        raise KvizError(f"{path} exists, and kviz did not write it. Choose another name, or move it away.")


def _write(path: Path, content: bytes) -> None:
    """Writes beside the file and then renames, so that an earlier file stays whole until the new one is."""
    unfinished = path.with_name(f".kviz-unfinished-{secrets.token_hex(6)}")
    stream = unfinished.open("xb")
    try:
        with stream:
            if path.exists():
                _check_replaceable(path)
                shutil.copymode(path, unfinished)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())  # the disk may report only now that it is full
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def main(argv: list[str]) -> None:
    options = arguments(argv)
    usual_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)  # it stops as on Ctrl+C
    try:
        export = cast(Export, jobs.result(build_export, options.kinds or list(NUMERICAL), options.variants))
        _write(Path(os.path.realpath(options.file)), export.content)
    except KvizError as error:
        sys.exit(f"kviz: {error}")
    except OSError as error:
        sys.exit(f"kviz: Cannot write {options.file}: {error.strerror or error}.")
    except KeyboardInterrupt:
        sys.exit("kviz: Stopped.")
    finally:
        signal.signal(signal.SIGTERM, usual_handler)
    print(f"Wrote {options.file}. {export.description}")
    print("In a Moodle question bank, choose Import, and then Moodle XML format.")
