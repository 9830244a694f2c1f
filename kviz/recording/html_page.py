"""The HTML around a recording: one file that holds everything, or the page of a site and the files that it loads."""

import base64
import html
import json
from collections.abc import Mapping, Sequence

from kviz.experiment.catalogue import KERNEL_KEYS
from kviz.lessons.glossary import tooltips
from kviz.lessons.lesson import Lesson
from kviz.lessons.migrations import mark_moves
from kviz.recording.answer_files import answer_files
from kviz.stage.assets import PLOTLY_JS, STYLE_SHEETS, WEB
from kviz.stage.protocol.recording import Place, Recording
from kviz.stage.protocol.work import Rules, ViewRules
from kviz.stage.style import PALETTE

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>kviz: {title}</title>
<link rel="icon" href="{icon}">
{head}
<body class="kviz-offline">
<main><p class="loading">kviz is loading. If this message stays, the page's scripts could not run. They need a \
recent browser with JavaScript. {needs}</p></main>
{start}
</body>
</html>
"""
_FILE_NEEDS = (
    "On a web server, this file needs a Content-Security-Policy that allows inline and data: scripts."
)
_SITE_NEEDS = (
    "The site must be opened from a web server that has all of its files, and whose Content-Security-Policy "
    "allows scripts from 'self'. To try it on your computer, run “python -m http.server” in its folder."
)
_START = """import {{ showRecording }} from "{prefix}standalone.js";
showRecording(document.querySelector("main"), {recording}, {answers});
"""
SITE_PREFIX = "kviz-"  # tells a site's scripts, styles and icon from files that its owner has added


def rules_for(view: str) -> Rules:
    """For a page that has only this view, and keeps no workspace."""
    own = ViewRules(
        title="", has_example=True, shows_work=False, example={}, tab_settings=[], score_lists=None
    )
    return Rules(
        views={view: own},
        first_view=view,
        default_source="",
        source_titles={},
        source_settings=[],
        list_settings=[],
        kernel_keys=KERNEL_KEYS,
    )


def plain_page(title: str, *, icon: str, head: Sequence[str], needs: str, start: str) -> str:
    """A page without Streamlit. `needs` says what else it needs, in case its scripts do not run."""
    return _PAGE.format(title=html.escape(title), icon=icon, head="\n".join(head), needs=needs, start=start)


def _inline(content: bytes, kind: str = "text/javascript") -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _modules(prefix: str) -> dict[str, bytes]:
    """The stage's modules by name. They import each other with this prefix."""
    return {
        path.name: path.read_bytes().replace(b'from "./', f'from "{prefix}'.encode())
        for path in sorted(WEB.glob("*.js"))
    }


def _style() -> str:
    return "".join((WEB / name).read_text(encoding="utf-8") for name in STYLE_SHEETS)


def in_script(value: object) -> str:
    """JSON in which no text can end the script."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _recording(
    places: Mapping[str, Place], file_starts: Sequence[int], lessons: Sequence[Lesson], *, is_presented: bool
) -> str:
    recording = Recording(
        places=places,
        file_starts=file_starts,
        presented=is_presented,
        moved_slots=mark_moves(lessons),
        rules=rules_for("lessons"),
        palette=PALETTE,
        glossary=tooltips(),
    )
    return in_script(recording)


def html_page(
    title: str,
    places: Mapping[str, Place],
    answers: Sequence[bytes],
    *,
    with_plotly: bool = False,
    is_presented: bool = False,
) -> bytes:
    """One file that holds the stage and the answers."""
    files = dict(answer_files(places, answers))
    imports = {f"kviz/{name}": _inline(module) for name, module in _modules("kviz/").items()}
    head = [
        f"<style>{_style()}</style>",
        f'<script type="importmap">{json.dumps({"imports": imports})}</script>',
        f'<script src="{_inline(PLOTLY_JS.read_bytes())}"></script>' if with_plotly else "",
    ]
    start = _START.format(
        prefix="kviz/",
        recording=_recording(places, list(files), (), is_presented=is_presented),
        answers=in_script([base64.b64encode(content).decode() for content in files.values()]),
    )
    return plain_page(
        title,
        icon=_inline((WEB / "icon.svg").read_bytes(), "image/svg+xml"),
        head=head,
        needs=_FILE_NEEDS,
        start=f'<script type="module">\n{start}</script>',
    ).encode()


def site_assets(
    places: Mapping[str, Place], file_starts: Sequence[int], lessons: Sequence[Lesson]
) -> dict[str, bytes]:
    """The files that a site's page loads, by name. They lie beside the files of answers."""
    start = _START.format(
        prefix=f"./{SITE_PREFIX}",
        recording=_recording(places, file_starts, lessons, is_presented=False),
        answers='new URL(".", import.meta.url)',
    )
    assets = _modules(f"./{SITE_PREFIX}") | {
        "site.js": start.encode(),
        "site.css": _style().encode(),
        "icon.svg": (WEB / "icon.svg").read_bytes(),
    }
    return {SITE_PREFIX + name: content for name, content in assets.items()}


def site_page(title: str, folder: str) -> bytes:
    """A page that loads its scripts as files, because a host's policy may refuse any others."""
    path = f"{folder}/{SITE_PREFIX}"
    head = [
        f'<link rel="stylesheet" href="{path}site.css">',
        *(f'<link rel="modulepreload" href="{path}{module.name}">' for module in sorted(WEB.glob("*.js"))),
    ]
    return plain_page(
        title,
        icon=f"{path}icon.svg",
        head=head,
        needs=_SITE_NEEDS,
        start=f'<script type="module" src="{path}site.js"></script>',
    ).encode()
