"""Whatever fails while a site is published, the folder holds a whole site, and a retry works."""

import contextlib
import errno
import itertools
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from kviz.cli import main
from kviz.errors import KvizError
from kviz.recording.html_page import site_assets
from kviz.recording.site_folder import MANIFEST, check_folder, write_edition

OLD = {"0.bin": b"old 0", "1.bin": b"old 1", "plotly.min.js": b"plotly"}
NEW = {"0.bin": b"new 0", "kviz-site.js": b"new script"}
OLD_TAKES = "takes-0123456789ab"
USERS_FILES = ["CNAME", "takes-aaaaaaaaaaaa/0.bin", ".kviz-unfinished-notes/0.bin", f"{OLD_TAKES}/notes.js"]
WRITES = [(Path, "open"), *((os, name) for name in ("fsync", "mkdir", "replace", "unlink", "rmdir"))]


def page_for(takes):
    return f"<title>kviz: T</title> {takes}".encode()


def write(folder, files):
    check_folder(folder)
    return write_edition(folder, files.items(), page_for)


def write_released_site(folder):
    """A site as release 0.1.0 laid it out, with files that its owner has added."""
    files = {f"{OLD_TAKES}/{name}": content for name, content in OLD.items()}
    files |= {"index.html": page_for(OLD_TAKES), MANIFEST: f"{OLD_TAKES}\n".encode()}
    for name, content in (files | dict.fromkeys(USERS_FILES, b"mine")).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def served(folder):
    """The takes that a visitor gets, or None without a page."""
    if not (folder / "index.html").exists():
        return None
    takes = contents(folder / (folder / "index.html").read_text().split()[-1])
    return {name: content for name, content in takes.items() if content != b"mine"}


@contextlib.contextmanager
def failing(number, error, lasts):
    """Makes the write with this number fail. If it `lasts`, so do all later ones, as after a kill."""
    calls, failures = itertools.count(), []

    def guarded(function):
        def call(*arguments, **options):
            if next(calls) == number or (lasts and failures):
                failures.append(function)
                raise error
            return function(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch, contextlib.suppress(type(error)):
        for owner, name in WRITES:
            patch.setattr(owner, name, guarded(getattr(owner, name)))
        yield failures


@pytest.mark.slow
@pytest.mark.parametrize("earlier", [None, OLD, NEW], ids=["first", "released", "same"])
@pytest.mark.parametrize(
    ("error", "lasts"),
    [(OSError(errno.ENOSPC, "full"), False), (KeyboardInterrupt(), False), (SystemExit(), True)],
    ids=["full", "stopped", "killed"],
)
def test_a_failure_at_any_write_leaves_a_whole_site_and_a_retry_works(tmp_path, earlier, error, lasts):
    users_files = dict.fromkeys(USERS_FILES if earlier else [], b"mine")
    for number in itertools.count():
        site = tmp_path / str(number)
        if earlier:
            write_released_site(site)
        if earlier is NEW:
            write(site, NEW)
        with failing(number, error, lasts) as failures:
            write(site, NEW)
        assert served(site) in (earlier, NEW)
        assert write(site, NEW).removal_error is None
        assert served(site) == NEW
        assert users_files.items() <= contents(site).items()
        assert len(contents(site)) == len([*users_files, *NEW, "index.html", MANIFEST])
        if not failures:
            break
    assert number > 15


def test_a_full_disk_is_named_and_the_folder_is_as_it_was(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_released_site(tmp_path)
    before = contents(tmp_path)
    monkeypatch.setattr(os, "fsync", full)
    monkeypatch.setattr("kviz.recording.site._files", lambda *arguments: (file for file in NEW.items()))
    (tmp_path / ".lesson.toml").write_text('title = "T"\n[[step]]\ntitle = "S"\ncontrols = ["tau"]')
    with pytest.raises(SystemExit, match="No space left on device"):
        main(["publish", str(tmp_path), str(tmp_path / ".lesson.toml")])
    (tmp_path / ".lesson.toml").unlink()
    assert contents(tmp_path) == before


def test_a_new_disk_counts_as_empty_and_nothing_is_written_beside_it(tmp_path):
    (tmp_path / "disk" / "lost+found").mkdir(parents=True)
    os.utime(tmp_path, (0, 0))
    write(tmp_path / "disk", NEW)
    assert served(tmp_path / "disk") == NEW
    assert tmp_path.stat().st_mtime == 0


def test_the_scripts_of_an_earlier_edition_go_with_it(tmp_path):
    write(tmp_path, site_assets({}, [], []))
    write(tmp_path, NEW)
    assert len(contents(tmp_path)) == len([*NEW, "index.html", MANIFEST])


def test_a_page_that_replaced_the_sites_own_is_kept(tmp_path):
    write_released_site(tmp_path)
    (tmp_path / "index.html").write_text("My course")
    with pytest.raises(KvizError, match=r"kviz did not write .*index\.html"):
        write(tmp_path, NEW)


def test_old_files_that_cannot_be_removed_are_reported(tmp_path):
    write_released_site(tmp_path)
    (tmp_path / OLD_TAKES / "7.bin").mkdir()
    assert "7.bin" in str(write(tmp_path, NEW).removal_error)
    assert served(tmp_path) == NEW


def test_of_two_runs_at_once_the_later_one_publishes(tmp_path):
    def interrupted_files():
        yield "0.bin", b"first run"
        write(tmp_path, NEW)

    write_released_site(tmp_path)
    with pytest.raises(KvizError, match="Another `kviz publish`"):
        write_edition(tmp_path, interrupted_files(), page_for)
    assert served(tmp_path) == NEW


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signals.")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
@pytest.mark.thorough
@pytest.mark.exhaustive
def test_a_signal_leaves_the_earlier_site_and_no_recorders(tmp_path, name):
    site, lesson = tmp_path / "site", tmp_path / "long.toml"
    write_released_site(site)
    before = contents(site)
    lesson.write_text('title = "T"\n[[step]]\ntitle = "S"\nsetup.n = 20\ncontrols = ["sigma", "lam"]')
    arguments = [sys.executable, "-m", "kviz", "publish", site, lesson, "--values", "30"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as command:
        wait_until(lambda: any(site.glob(".kviz-unfinished-*/1.bin")))
        recorders = psutil.Process(command.pid).children()
        command.send_signal(getattr(signal, name))
        wait_until(lambda: all(map(has_ended, recorders)))
        said = command.stderr.read()
    assert recorders
    assert before.items() <= contents(site).items()
    if name == "SIGTERM":
        assert contents(site) == before
        assert "kviz: Stopped." in said
        assert "Traceback" not in said
