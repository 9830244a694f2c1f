import os
import re
import signal
import socket
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from hatchling.metadata.core import ProjectMetadata
from hatchling.plugin.manager import PluginManager

from kviz import __version__, cli
from tests.browser.driver import ROOT, Server


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def test_it_listens_on_this_machine_alone_unless_told(port, capsys):
    options = cli.arguments(["--no-browser", "--port", str(port)])
    cli.announce(options, "127.0.0.1", port)
    assert options.host == "127.0.0.1"
    assert capsys.readouterr().out == f"kviz is at http://127.0.0.1:{port}/  (Ctrl+C stops it)\n"


def test_open_to_a_class_it_gives_the_address_and_a_warning(port, capsys, monkeypatch):
    opened = []
    monkeypatch.setattr(cli.webbrowser, "open", opened.append)
    monkeypatch.setattr(cli, "class_hosts", lambda host: ["10.1.2.3", "192.168.56.1"])
    cli.announce(cli.arguments(["--host", "0.0.0.0", "--port", str(port)]), "127.0.0.1", port)
    _, address, others, warning = capsys.readouterr().out.splitlines()
    assert address == f"Give your class this address: http://10.1.2.3:{port}/"
    assert others == f"If they cannot reach it, try: http://192.168.56.1:{port}/"
    assert "anyone who can reach it can use it" in warning
    assert opened == [f"http://127.0.0.1:{port}/"]


def test_the_token_is_in_neither_the_address_for_the_class_nor_the_browsers_arguments(capsys, monkeypatch):
    opened = []
    monkeypatch.setattr(cli.webbrowser, "open", opened.append)
    monkeypatch.setattr(cli, "class_hosts", lambda host: ["10.1.2.3"])
    cli.announce(cli.arguments(["marks.csv", "--host", "0.0.0.0"]), "127.0.0.1", 8501)
    own, *others = capsys.readouterr().out.splitlines()
    token = re.search(r"http://127.0.0.1:8501/#token=(\w{48}) ", own)[1]
    assert "Give your class this address: http://10.1.2.3:8501/" in others
    assert token not in "".join(others + opened)
    page = Path(url2pathname(urlsplit(opened[0]).path))
    assert token in page.read_text(encoding="utf-8")
    assert os.name == "nt" or page.stat().st_mode & 0o077 == 0


def test_on_another_port_it_says_where_earlier_work_is(port, capsys, monkeypatch):
    monkeypatch.setattr(cli, "DEFAULT_PORT", port)
    taken = cli.free_port("127.0.0.1", None)
    cli.announce(cli.arguments(["--no-browser"]), "127.0.0.1", taken)
    said = capsys.readouterr().out
    assert f"Port {port} is in use, so kviz took port {taken}." in said
    assert f"keeps work by address, so your earlier work is at http://127.0.0.1:{port}/ " in said
    cli.announce(cli.arguments(["--no-browser"]), "127.0.0.1", port)
    assert "earlier work" not in capsys.readouterr().out


@pytest.mark.parametrize("address", ["example.edu/kviz", "ftp://example.edu", "https://example.edu/?sigma=2"])
def test_a_public_address_must_be_a_whole_one(address, capsys):
    with pytest.raises(SystemExit):
        cli.arguments(["--public-address", address])
    assert "the first page's whole address" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl+C to one process.")
def test_it_prints_its_own_address_alone_and_stops_quietly_on_ctrl_c(tmp_path):
    with Server(cwd=tmp_path, env={"PYTHONPATH": str(ROOT)}) as server:
        server.printed_address()
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(30) == 0
        said = [line for line in server.output().splitlines() if line]
    assert said == [f"kviz is at {server.url}/  (Ctrl+C stops it)"]


def test_the_command_the_package_and_the_changelog_give_one_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main(["--version"])
    assert capsys.readouterr().out == f"kviz {__version__}\n"
    assert ProjectMetadata(str(ROOT), PluginManager()).version == __version__
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert re.findall(r"^## (.+)", changelog, re.MULTILINE)[0] == __version__


def test_a_busy_port_is_named(port):
    with pytest.raises(SystemExit, match=f"port {port}.*--port"):
        cli.main(["--port", str(port)])


@pytest.mark.parametrize(("content", "cause"), [(None, "Cannot read"), (b"", "empty")])
def test_a_file_that_cannot_be_used_stops_it_with_the_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "marks.csv").write_bytes(content)
    with pytest.raises(SystemExit, match=cause):
        cli.main([str(tmp_path / "marks.csv")])
