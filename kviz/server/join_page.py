"""The page on which a phone joins a class. It has no Streamlit, which would be most of what a phone loads."""

import functools

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from kviz.classroom import phone
from kviz.lessons.glossary import tooltips
from kviz.recording.html_page import in_script, plain_page, rules_for
from kviz.server.assets import asset_path
from kviz.stage.assets import STYLE_SHEETS
from kviz.stage.style import PALETTE


@functools.cache
def _page() -> str:
    """Its addresses are relative, because a proxy may add a prefix."""
    assets = f".{asset_path()}"
    data = {
        "rules": rules_for(phone.VIEW),
        "palette": PALETTE,
        "glossary": tooltips(),
        "assets": asset_path(),
    }
    return plain_page(
        "Join a class",
        icon=f"{assets}icon.svg",
        head=[f'<link rel="stylesheet" href="{assets}{name}">' for name in STYLE_SHEETS],
        needs="",
        start=f'''<script type="module">
import {{ showJoinPage }} from "{assets}join.js";
showJoinPage(document.querySelector("main"), {in_script(data)});
</script>''',
    )


async def send_join_page(request: Request) -> Response:
    return HTMLResponse(_page(), headers={"Cache-Control": "no-cache", "Referrer-Policy": "same-origin"})
