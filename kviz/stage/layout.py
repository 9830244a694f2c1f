"""Lays a scene out afresh, for some of its panels."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from kviz.stage.protocol import Panel, Scene


def laid_out(scene: Scene, panels: Sequence[Panel], large: Collection[str] = ()) -> Scene:
    """A copy of the scene with only these panels. The `large` ones fill the screen."""
    if any(panel.name in large for panel in panels):
        return _enlarged(scene, panels, large)
    names = [panel.name for panel in panels]
    if len(names) == len(scene.panels):
        return replace(scene, panels=panels)
    band = _band_of(scene)
    if band not in names or len(names) == 1:
        band = None
    rest = [name for name in names if name != band]
    main, rest = rest[: len(rest) % 2], rest[len(rest) % 2 :]
    height = _height(len(rest), has_main=bool(main))
    columns = [[name] * height for name in main]
    for start in range(0, len(rest), height):
        column = rest[start : start + height]
        columns.append(column + column[-1:] * (height - len(column)))
    areas = [" ".join(cells) for cells in zip(*columns, strict=True)]
    rows = ["1fr"] * height
    if band:
        areas.append(" ".join([band] * len(columns)))
        rows.append(scene.rows.split()[-1] if scene.rows.endswith("em") else "1fr")
    widths = ["1.4fr"] * len(main) + ["1fr"] * (len(columns) - len(main))
    return replace(scene, panels=panels, areas=areas, columns=" ".join(widths), rows=" ".join(rows))


def _enlarged(scene: Scene, panels: Sequence[Panel], large: Collection[str]) -> Scene:
    """The other panels go below the screen's edge, where they need not shrink, and are reached by scrolling."""
    strip = strip_of(scene)
    others = [panel for panel in panels if panel.name not in large]
    lines = [([panel for panel in panels if panel.name in large], "100%")]
    lines += [([panel], scene.rows.split()[-1]) for panel in others if panel.name == strip]
    lines += [([panel], "100%" if panel.figure else "70%") for panel in others if panel.name != strip]
    width = len(lines[0][0])
    return replace(
        scene,
        panels=[panel for line, _ in lines for panel in line],
        areas=[" ".join([panel.name for panel in line] * (width // len(line))) for line, _ in lines],
        columns=" ".join(["1fr"] * width),
        rows=" ".join(height for _, height in lines),
    )


def strip_of(scene: Scene) -> str | None:
    """The name of the low panel along the bottom of the scene, if it has one."""
    return _band_of(scene) if scene.rows.endswith("em") else None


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
