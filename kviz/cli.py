"""The `kviz` command."""

import argparse
import os
import socket
import sys
import webbrowser
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from kviz import __version__
from kviz.errors import KvizError
from kviz.experiment.settings import resolve
from kviz.experiment.userdata import File
from kviz.practice import command as practising
from kviz.recording import command as publishing
from kviz.server.budget import SMALL_VARIABLE
from kviz.server.launch import local_host, open_privately, serve
from kviz.server.network import PUBLIC_ADDRESS_VARIABLE, class_hosts, page_address, public_address
from kviz.server.start_file import offer_file
from kviz.shell.saved_work import open_any
from kviz.shell.work_file import MAX_SAVED_BYTES

DEFAULT_PORT = 8501
COMMANDS = {"publish": publishing.main, "practice": practising.main}


def web_address(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
        raise argparse.ArgumentTypeError(
            "give the first page's whole address, such as https://example.edu/kviz/"
        )
    return text


def arguments(argv: list[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="kviz",
        description="See kernel classifiers and their measures.",
        epilog="`kviz publish FOLDER [LESSON ...]` writes lessons as a static site. "
        "`kviz practice FILE.xml [KIND ...]` writes problems for Moodle.",
    )
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="saved work, or a table: CSV, Excel, .ods, SPSS, Stata, Parquet, JSON, NumPy, LIBSVM, ARFF or .mat",
    )
    parser.add_argument(
        "--port", type=int, metavar="N", help=f"default: the first free one from {DEFAULT_PORT}"
    )
    parser.add_argument("--host", default="127.0.0.1", metavar="H", help="0.0.0.0 opens kviz to your network")
    parser.add_argument(
        "--public-address", type=web_address, metavar="URL", help="the address for the class and the QR code"
    )
    parser.add_argument("--small", action="store_true", help="stay under 650 MB of memory")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--version", action="version", version=f"kviz {__version__}")
    return parser.parse_args(argv)


def check_file(path: Path) -> None:
    try:
        with path.open("rb") as stream:
            open_any(File(path.name, stream.read(MAX_SAVED_BYTES)), resolve({})[0], {})
    except OSError as error:
        raise KvizError(f"Cannot read {path}: {error.strerror}.") from error


def free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in range(DEFAULT_PORT, DEFAULT_PORT + 100) if wanted is None else [wanted]:
        try:
            with socket.create_server((host, port), family=family) as trial:
                return trial.getsockname()[1]
        except (OSError, OverflowError) as error:
            reason = error
    raise KvizError(f"Cannot listen on {host}, port {port}: {reason}. Choose another --host or --port.")


def announce(options: argparse.Namespace, local: str, port: int) -> None:
    """Says where the server is, and opens a browser there. Only that address leads to the user's file."""
    own_address = page_address(local, port) + (offer_file(options.file) if options.file else "")
    print(f"kviz is at {own_address}  (Ctrl+C stops it)")
    if options.file:
        print(f"Only that whole address opens {options.file.name}. Keep it to yourself.")
    if options.port is None and port != DEFAULT_PORT:
        print(
            f"Port {DEFAULT_PORT} is in use, so kviz took port {port}. A browser keeps work by address, "
            f"so your earlier work is at {page_address(local, DEFAULT_PORT)} and does not show here.\n"
            f"To reach it, open that address if kviz is running there. "
            f"Otherwise stop the program that uses port {DEFAULT_PORT}, and start kviz again."
        )
    addresses = [page_address(host, port) for host in class_hosts(options.host)]
    if public := public_address():
        addresses.insert(0, public)
    if addresses:
        print(f"Give your class this address: {addresses[0]}")
        if others := addresses[1:]:
            print(f"If they cannot reach it, try: {'  '.join(others)}")
        print("There is no password: anyone who can reach it can use it.")
    sys.stdout.flush()
    if not options.no_browser:
        open_browser = open_privately if options.file else webbrowser.open
        open_browser(own_address)


def main(argv: list[str] | None = None) -> None:
    argv = sys.argv[1:] if argv is None else argv
    if argv and argv[0] in COMMANDS and not Path(argv[0]).is_file():
        return COMMANDS[argv[0]](argv[1:])
    options = arguments(argv)
    try:
        if options.file:
            check_file(options.file)
        port = free_port(options.host, options.port)
    except KvizError as error:
        sys.exit(f"kviz: {error}")
    if options.small:
        os.environ[SMALL_VARIABLE] = "1"
    if options.public_address:
        os.environ[PUBLIC_ADDRESS_VARIABLE] = options.public_address
    local = local_host(options.host)
    shown_host = next(iter(class_hosts(options.host)), local)
    serve(options.host, port, shown_host, on_ready=partial(announce, options, local, port))
