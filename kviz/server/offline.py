"""One self-contained HTML file of a scene, in which τ still drags."""

import base64
import html
import json
import re
from dataclasses import replace
from pathlib import Path

import plotly

from kviz.experiment.screen_settings import PRESENT
from kviz.experiment.setting_types import Settings
from kviz.experiment.settings import TAU
from kviz.lessons.glossary import tooltips
from kviz.shared_panels.experiment_controls import describe
from kviz.stage.controls import threshold
from kviz.stage.frame import is_3d
from kviz.stage.nodes import menu, text
from kviz.stage.protocol import Scene
from kviz.stage.protocol.messages import Question
from kviz.stage.style import PALETTE
from kviz.stage.view import View
from kviz.stage.wire import pack

WEB = Path(__file__).resolve().parent.parent / "stage" / "web"
PLOTLY_JS = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"

_STYLE_SHEETS = ("stage.css", "controls.css", "screens.css")
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>kviz: {title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
<script type="importmap">{modules}</script>
{plotly}
<body class="kviz-offline">
<main></main>
<script type="module">
import {{ showOffline }} from "kviz/stage.js";
showOffline(document.querySelector("main"), "{scene}");
</script>
</body>
</html>
"""


def _inline(source: bytes) -> str:
    return "data:text/javascript;base64," + base64.b64encode(source).decode()


def _question(view: View, settings: Settings) -> Question | None:
    """The first step and the lesson are left out, because a saved page has neither their controls nor a server."""
    guide = view.guide_for(settings)
    if guide is None:
        return None
    return Question(text=guide.question, first_step="", links=[menu("Explain", *guide.explanation)])


def offline_page(view: View, scene: Scene, settings: Settings) -> bytes:
    """The stage's own modules, joined by an import map, with one answer in place of the server."""
    modules = {
        f"kviz/{path.name}": _inline(re.sub(rb'from "\./', b'from "kviz/', path.read_bytes()))
        for path in sorted(WEB.glob("*.js"))
    }
    panels = [replace(panel, menu=()) for panel in scene.panels]
    tools = [text(describe(settings), tone="muted")] if view.name == "playground" else []
    reply = {
        "scene": replace(scene, panels=panels),
        "settings": settings.only(TAU, PRESENT).by_name,
        "tools": [threshold(), *tools] if scene.sweep else tools,
        "question": _question(view, settings),
        "palette": PALETTE,
        "glossary": tooltips(),
    }
    has_3d = any(is_3d(panel.figure) for panel in panels)
    return _PAGE.format(
        title=html.escape(view.title),
        style="".join((WEB / name).read_text(encoding="utf-8") for name in _STYLE_SHEETS),
        modules=json.dumps({"imports": modules}),
        plotly=f'<script src="{_inline(PLOTLY_JS.read_bytes())}"></script>' if has_3d else "",
        scene=base64.b64encode(pack(reply)).decode(),
    ).encode()
