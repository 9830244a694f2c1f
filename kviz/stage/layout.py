"""Lays a scene out afresh, for some of its panels."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from kviz.stage.protocol import Panel, Scene


def only(scene: Scene, areas: Sequence[str], *, columns: str = "", rows: str = "") -> Scene:
    """A copy of the scene with only the panels that `areas` names, laid out so: a tab's simple screen."""
    named = {name for line in areas for name in line.split()}
    panels = [panel for panel in scene.panels if panel.name in named]
    return replace(scene, panels=panels, areas=areas, columns=columns, rows=rows)


def laid_out(scene: Scene, panels: Sequence[Panel], large: Collection[str] = ()) -> Scene:
    """A copy of the scene with only these panels, and with the `large` ones in the main place."""
    names = [panel.name for panel in panels]
    main = [name for name in names if name in large]
    if not main and len(names) == len(scene.panels):
        return replace(scene, panels=panels)
    band = _band_of(scene)
    if band not in names or band in main or len(names) == 1:
        band = None
    rest = [name for name in names if name not in main and name != band]
    if not main and len(rest) % 2:
        main, rest = rest[:1], rest[1:]
    height = _height(len(rest), has_main=bool(main))
    columns = [[name] * height for name in main]
    for start in range(0, len(rest), height):
        column = rest[start : start + height]
        columns.append(column + column[-1:] * (height - len(column)))
    areas = [" ".join(cells) for cells in zip(*columns, strict=True)]
    rows = ["1fr"] * height
    if band:
        areas.append(" ".join([band] * len(columns)))
        rows.append(scene.rows.split()[-1] if scene.rows else "1fr")
    widths = ["2.6fr" if name in large else "1.4fr" for name in main] + ["1fr"] * (len(columns) - len(main))
    return replace(scene, panels=panels, areas=areas, columns=" ".join(widths), rows=" ".join(rows))


def _band_of(scene: Scene) -> str | None:
    """The panel that lies along the whole bottom of the scene, as the strip of scores does."""
    last = set(scene.areas[-1].split())
    is_band = len(scene.areas) > 1 and len(last) == 1 and last.isdisjoint(scene.areas[-2].split())
    return last.pop() if is_band else None


def _height(count: int, has_main: bool) -> int:
    """How many of the smaller panels stand in one column."""
    if count <= (1 if has_main else 2):
        return 1
    return 3 if has_main and count in (3, 5, 6) else 2
