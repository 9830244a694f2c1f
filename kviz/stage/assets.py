"""Where the files that a browser needs are."""

from pathlib import Path

import plotly

WEB = Path(__file__).resolve().parent / "web"
PLOTLY_JS = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"
STYLE_SHEETS = ("stage.css", "controls.css", "screens.css", "lectures.css", "pages.css", "classroom.css")
THUMBNAILS = WEB / "thumbnails"
