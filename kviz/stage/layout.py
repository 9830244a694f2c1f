"""Lays a scene out afresh, for some of its panels."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from kviz.stage.view import Panel, Scene


def laid_out(scene: Scene, panels: Sequence[Panel], large: Collection[str] = ()) -> Scene:
    """A copy of the scene with only these panels, and with the `large` ones in the main place."""
    names = [panel.name for panel in panels]
    main = [name for name in names if name in large]
    if not main and len(names) == len(scene.panels):
        return replace(scene, panels=panels)
    # A panel that was a band along the bottom, such as the score strip, stays one.
    last = set(scene.areas[-1].split())
    band = [name for name in names if last == {name} and name not in main and len(names) > 1]
    band = band if len(scene.areas) > 1 and last.isdisjoint(scene.areas[-2].split()) else []
    rest = [name for name in names if name not in main + band]
    if not main and len(rest) % 2:
        main, rest = rest[:1], rest[1:]
    height = 1 if len(rest) <= (1 if main else 2) else 3 if main and len(rest) in (3, 5, 6) else 2
    columns = [[name] * height for name in main]
    columns += [(rest[i : i + height] + [rest[-1]] * height)[:height] for i in range(0, len(rest), height)]
    areas = [" ".join(cells) for cells in zip(*columns, strict=True)] + [" ".join(band * len(columns))] * len(
        band
    )
    widths = [("2.6fr" if name in large else "1.4fr") if name in main else "1fr" for name, *_ in columns]
    rows = ["1fr"] * height + (scene.rows.split()[-1:] or ["1fr"]) * len(band)
    return replace(scene, panels=panels, areas=areas, columns=" ".join(widths), rows=" ".join(rows))
