"""One page to print: what σ, M, λ, C and τ do. Its pictures and numbers come from the Playground."""

from typing import NamedTuple

from kviz.experiment.fit import run
from kviz.experiment.setting_types import Setting, Settings, SettingValue
from kviz.experiment.settings import TAU, resolve
from kviz.experiment.userdata import Data
from kviz.lessons import glossary
from kviz.lessons.places import TO_CONTENTS
from kviz.shared_panels.plane import class_marks, plane, shading
from kviz.stage.controls import button
from kviz.stage.nodes import equation, strong, table, text
from kviz.stage.protocol import Node, Panel, Patch, Scene
from kviz.stage.screen import Screen
from kviz.stage.traces import contour
from kviz.stage.view import View

SHEET = Setting("sheet", label="sheet", default=False, help="The one-page sheet is shown for printing.")
SHEET_TITLE = "What σ, M, λ, C and τ do"
_POINTS: dict[str, SettingValue] = {"n": 60, "noise": 0.3, "seed": 3, "bias": True}


class Line(NamedTuple):
    """One setting: its words, and the set-up of its pictures at a low, a middle and a high value."""

    title: str
    latex: str
    words: str
    symbol: str
    pictures: dict[str, dict[str, SettingValue]]  # by the value, as it is printed


LINES = (
    Line(
        "σ: the width of the Gaussian kernel",
        r"K(x, x') = \exp(-\|x - x'\|^2 / \sigma)",
        "A small σ gives a wiggly boundary, which can overfit. A large σ gives a smooth one, which can underfit.",
        "σ",
        {f"{sigma:g}": {"sigma": sigma, "lam": 0.1} for sigma in (0.02, 1, 50)},
    ),
    Line(
        "M: the degree of the polynomial kernel",
        r"K(x, x') = (\langle x, x' \rangle + c)^M",
        "M = 1 gives a straight line, which can underfit. A high M gives a wiggly boundary, which can overfit.",
        "M",
        {str(degree): {"kernel": "polynomial", "degree": degree, "lam": 0.01} for degree in (1, 3, 10)},
    ),
    Line(
        "λ: the weight of the penalty",
        r"\text{loss} + \lambda \|w\|^2",
        "A small λ fits the points closely, and can overfit. A large λ keeps the weights small, and can underfit.",
        "λ",
        {f"{lam:g}": {"sigma": 2, "lam": lam} for lam in (0.0001, 0.1, 10)},
    ),
    Line(
        "C: the cost of slack in an SVM",
        r"\tfrac12 \|w\|^2 + C \textstyle\sum_n \xi_n",
        "C = 1/(2λ), so it works against λ. A large C fits the points closely, and can overfit.",
        "C",
        {f"{cost:g}": {"model": "svm", "sigma": 2, "lam": 0.5 / cost} for cost in (0.1, 5, 5000)},
    ),
    Line(
        "τ: the threshold",
        r"\text{positive if } f(x) \ge \tau",
        "τ does not change the model or its AUC. A lower τ finds more positives ▲, but makes more false positives.",
        "τ",
        {f"{tau:g}".replace("-", "−"): {"sigma": 1, "lam": 1, "tau": tau} for tau in (-0.5, 0, 0.5)},
    ),
)


def picture_settings(changes: dict[str, SettingValue]) -> Settings:
    return resolve(_POINTS | changes, ())[0]


def _picture(name: str, title: str, settings: Settings) -> Panel:
    experiment, tau = run(settings, {}), settings[TAU]
    points, (xs, ys, z) = experiment.points, experiment.grid
    traces = [
        shading(xs, ys, z, experiment.rankings["train"].scores, mark=tau, bar=False),
        *class_marks(points.train, points.ids("train"), legend=False, size=5),
        contour(xs, ys, z, tau, width=1.5),
    ]
    alt = f"The training points and the boundary for {title}."
    return Panel(name=name, title=title, figure=plane(points, traces, axes=False), alt=alt)


def _build(settings: Settings, data: Data) -> Scene:
    panels = [Panel(name="heading", title=SHEET_TITLE)]
    areas = ["heading " * 4]
    for number, line in enumerate(LINES):
        words = [text(strong(line.title)), equation(line.latex), text(line.words)]
        pictures = [
            _picture(f"picture{number}-{place}", f"{line.symbol} = {value}", picture_settings(changes))
            for place, (value, changes) in enumerate(line.pictures.items())
        ]
        panels += [Panel(name=f"words{number}", body=words), *pictures]
        areas.append(" ".join(panel.name for panel in panels[-4:]))
    header, *rows = glossary.TRANSLATIONS
    areas.append("translation " * 4)
    names = table(header, [[strong(ours), *theirs] for ours, *theirs in rows], prose=True)
    return Scene(
        panels=[*panels, Panel(name="translation", body=[names])],
        areas=areas,
        columns="2.5fr 1fr 1fr 1fr",
        rows=" ".join(["auto"] * len(areas)),
        form="paper",
    )


def _tools(settings: Settings, data: Data) -> list[Node]:
    return [
        button("‹ All lessons", TO_CONTENTS, id="all_lessons"),
        button("Print", Patch(prints=True), id="print", primary=True),
    ]


SHEET_VIEW = View(
    name="lessons",
    title="Learn",
    screens=Screen(build=_build),
    settings=[SHEET],
    tools=_tools,
    uses_points=lambda settings: False,
    shows_work=False,
    place="sheet",
    link_keys=lambda settings: [SHEET.name],
)
