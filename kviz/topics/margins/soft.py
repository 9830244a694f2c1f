"""Hard and soft: the margin, its slacks and its support vectors, as C or a point is dragged."""

import numpy as np

from kviz.experiment.settings import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.kernels.vector import Linear
from kviz.shared_panels import drawing_tools
from kviz.shared_panels.cautions import not_converged
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.plane import class_marks, mark_size, plane
from kviz.stage.controls import button, choice, slider, undo
from kviz.stage.nodes import grid, row, span, strong, text, tile, value
from kviz.stage.places import line_through, marks_at
from kviz.stage.style import BAD, CLASS_COLOUR, translucent
from kviz.stage.view import Node, Panel, Patch, Scene, View
from kviz.topics.margins import margin_figures as figures
from kviz.topics.margins.common import COST, Task, task_controls, task_of, unit_blobs
from kviz.topics.margins.maths.hard_margin import NoHardMargin, NotSeparable
from kviz.topics.margins.maths.margin import Margin, fit_margin

KIND = Setting(
    "margin.kind",
    "margin",
    "soft",
    "A hard margin allows no slack at all.",
    options={"soft": "soft", "hard": "hard"},
)
DEMONSTRATIONS = Demonstrations(
    Demonstration(
        "C sets the width",
        "Raise C: the margin narrows and support vectors leave.",
        {"kernel": "linear", COST.name: 0.01},
        lambda: unit_blobs(6, 200, 8),
    ),
    Demonstration(
        "Hard margin",
        "Drag a support vector, then any other point.",
        {"kernel": "linear", KIND.name: "hard"},
        lambda: unit_blobs(5, 24, 0, test=False),
    ),
    own=(KIND, COST),
)
COLUMNS = "1.5fr 1fr"


def controls(settings: Settings, data: Data) -> list[Node]:
    C = settings[COST.name]
    presets = [
        button(f"{c:g}", Patch({COST.name: c}), pressed=c == C, help=f"C = {c:g}") for c in (0.01, 1, 100)
    ]
    soft = [slider(COST, "λ = 1/(2C) = ", value(1 / (2 * C), ".3g")), row(*presets)]
    hard = [text("Every y·f must be 1 or more, as if C were infinite.", tone="muted")]
    own = soft if settings[KIND.name] == "soft" else hard
    return [*task_controls(settings, data), choice(KIND), *own, undo()]


def _surface_panel(task: Task, fit: Margin) -> Panel:
    points, scores, flat = task.points, task.grid(fit.model), isinstance(task.kernel, Linear)
    size = mark_size(len(task.y))
    sizes = np.where(fit.model.alpha_ > 0, size, 0.75 * size)
    traces = [
        *figures.margin_lines(scores, named=True),
        figures.slack_segments(fit, points, scores, flat) if np.isfinite(fit.C) else None,
        *class_marks(points.train, task.ids, fit.y * fit.margins, size=sizes, handle="move"),
        *figures.role_marks(fit, points.train.X, size),
        *(figures.width_arrow(points, scores, fit.width) if flat and fit.width else []),
    ]
    headline = [*task.notes(), " width 2/‖w‖ = ", strong(value(fit.width, ".3g", "width"))]
    headline += [] if flat else [span(" in feature space", tone="muted")]
    alt = "The boundary, the margin's two edges, and a segment for each slack. Drag any point."
    return Panel("surface", "Margin", plane(points, traces), headline=headline, tag="training", alt=alt)


def _objective_panel(fit: Margin) -> Panel:
    norm_term, slack_term = fit.squared_norm / 2, fit.C * fit.total_slack if fit.total_slack else 0.0
    tiles = grid(
        4,
        tile("½‖w‖²", value(norm_term, ".4g", "norm_term")),
        tile("+ C·Σξ", value(slack_term, ".4g", "slack_term")),
        tile("= primal", value(fit.model.primal_, ".4g", "primal")),
        tile("dual", value(fit.model.dual_, ".4g", "dual")),
    )
    figure = figures.objective_figure(norm_term, slack_term)
    return Panel("objective", "Objective", figure, [tiles], alt="The two terms' shares of the objective.")


def _alpha_panel(task: Task, fit: Margin) -> Panel:
    kinds = [("α = 0", fit.model.alpha_ == 0, "outside"), ("◯ 0 < α < C", fit.free, "free")]
    tiles = [
        tile(label, value(int(rows.sum()), "d", metric), lights=task.ids[rows].tolist())
        for label, rows, metric in [*kinds, ("□ α = C", fit.bounded, "bounded")]
    ]
    return Panel(
        "alphas",
        "Dual variables",
        figures.alpha_figure(fit, task.points.train, task.ids),
        [grid(3, *tiles)],
        tag="training",
        alt="Each point's α against its margin: C inside the margin, and 0 outside it.",
    )


def _status(fit: Margin) -> list[Node]:
    support = [strong(value(len(fit.model.support_), "d", "support_vectors"), " support vectors")]
    if np.isinf(fit.C):
        return [*support, " hold the margin, and no point is inside it. Drag one, then any other point."]
    if not fit.bounded.any():
        return [*support, ", and none has α = C: this is the hard margin, and a larger C changes nothing."]
    mistakes = value(int(np.sum(fit.margins <= 0)), "d", "mistakes")
    return [
        *support,
        ", with ",
        mistakes,
        " on the wrong side. A larger C buys less slack with a narrower margin.",
    ]


def _no_solution(task: Task, obstacle: NoHardMargin) -> Scene:
    """The points stay where they can be dragged, so that the margin comes back when they part."""
    train = task.points.train
    traces = class_marks(train, task.ids, handle="move")
    title, hint = "Beyond numerical precision", "Drag the closest opposite points apart."
    if isinstance(obstacle, NotSeparable):
        title, hint = "Not separable", "The ringed points alone cannot be separated. Drag them apart."
        size = 2.2 * mark_size(len(train.y))
        traces.append(
            marks_at(train.X[obstacle.rows], BAD, "circle-open", size, width=2.5, name="in the way")
        )
        if isinstance(task.kernel, Linear):
            hint = "The ringed points' convex hulls overlap, so no line passes between them. Drag them apart."
            for label, colour in CLASS_COLOUR.items():
                corners = train.X[obstacle.rows[train.y[obstacle.rows] == label]]
                traces.append(
                    line_through([*corners, *corners[:1]], colour, inside=translucent(colour, 0.15))
                )
    body = [text(str(obstacle), tone="large"), row(button("Use a soft margin", Patch({KIND.name: "soft"})))]
    panels = [
        Panel("surface", "Margin", plane(task.points, traces), (), task.notes(), "training", hint),
        Panel("objective", title, body=body),
    ]
    return Scene(panels, ["surface objective"], COLUMNS, status=[span(f"{title}. ", tone="warn"), hint])


def build(settings: Settings, data: Data) -> Scene:
    task = task_of(settings, data)
    C = settings[COST.name] if settings[KIND.name] == "soft" else np.inf
    try:
        fit = fit_margin(task.kernel, task.X, task.y, C)
    except NoHardMargin as obstacle:
        return _no_solution(task, obstacle)
    slacks = Panel(
        "slacks",
        "Slacks",
        figures.slack_figure(fit, task.ids),
        tag="training",
        headline=["Σξ = ", strong(value(fit.total_slack, ".3g", "total_slack"))],
        alt="The slack ξ = 1 − y·f of each point that falls short of the margin, longest first.",
    )
    panels = [_surface_panel(task, fit), _objective_panel(fit), _alpha_panel(task, fit), slacks]
    areas = ["surface objective", "surface alphas", "surface slacks"]
    status = not_converged(fit.model.stop_reason_) or _status(fit)
    return Scene(panels, areas, COLUMNS, "1fr 1.8fr 1.1fr", status=status)


VIEW = View(
    "margins.soft",
    "Hard and soft",
    build,
    controls,
    (KIND, COST),
    {"move": drawing_tools.move_point, **DEMONSTRATIONS.actions},
    tools=DEMONSTRATIONS.tools,
)
