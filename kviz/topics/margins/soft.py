"""Hard and soft: the margin, its slacks and its support vectors, as C or a point is dragged."""

import numpy as np

from kviz.experiment.screen_settings import DETAIL
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.shared_panels import drawing_tools
from kviz.shared_panels.cautions import not_converged
from kviz.shared_panels.demonstrations import Demonstration, Demonstrations
from kviz.shared_panels.plane import class_marks, mark_size
from kviz.stage.controls import button, choice, slider
from kviz.stage.guide import Guide
from kviz.stage.nodes import grid, math, row, span, strong, text, tile, value
from kviz.stage.number_formats import ALL_DIGITS, IN_FULL, adds_up, form_that_adds_up, up_to_digits
from kviz.stage.protocol import Node, Panel, PanelLayout, Patch, Scene
from kviz.stage.screen import Screen, simple_only, under_more
from kviz.stage.style import BAD, CLASS_COLOUR, GOOD, translucent
from kviz.stage.traces import line_through
from kviz.stage.view import View
from kviz.topics.margins import guides, latex
from kviz.topics.margins import margin_figures as figures
from kviz.topics.margins.common import (
    COST,
    FEW_BLOBS,
    Problem,
    main_kernel_controls,
    problem_controls,
    problem_of,
    unit_blobs,
)
from kviz.topics.margins.maths.hard_margin import NoHardMargin, NotSeparable
from kviz.topics.margins.maths.margin import Margin, fit_margin

KIND = Setting(
    "margin.kind",
    label="margin",
    default="soft",
    help="A hard margin allows no slack at all.",
    options={"soft": "soft", "hard": "hard"},
)
DEMONSTRATIONS = Demonstrations(
    Demonstration(
        id="width",
        title="C sets the width",
        watch="Raise C. The margin becomes narrower, with fewer support vectors.",
        settings={"kernel": "linear", COST.name: 0.01},
        points=lambda: unit_blobs(6, 200, 8),
    ),
    Demonstration(
        id="hard",
        title="Hard margin",
        watch="Drag a support vector, then any other point.",
        settings={"kernel": "linear", KIND.name: "hard"},
        points=lambda: unit_blobs(5, 24, 0, test=False),
    ),
)
COLUMNS = "1.5fr 1fr"


def _cost_controls(settings: Settings) -> list[Node]:
    if settings[KIND] == "hard":
        return [text("Every y·f must be 1 or more, as if C were infinite.", tone="muted")]
    C = settings[COST]
    presets = [
        button(f"{c:g}", Patch({COST.name: c}), id=f"c.{c:g}", pressed=c == C, help=f"C = {c:g}")
        for c in (0.01, 1, 100)
    ]
    return [
        simple_only(slider(COST, low=0.01, high=1000)),
        under_more(
            slider(COST, math(r"\lambda = 1 / (2C)"), " = ", value(1 / (2 * C), ".3g")), row(*presets)
        ),
    ]


def controls(settings: Settings, data: Data) -> list[Node]:
    return [
        under_more(*problem_controls(settings, data)),
        choice(KIND),
        *_cost_controls(settings),
        simple_only(*main_kernel_controls(settings)),
    ]


def guide(settings: Settings) -> Guide:
    return guides.SOFT if settings[KIND] == "soft" else guides.HARD


def _surface_panel(problem: Problem, fit: Margin, *, marks_roles: bool) -> Panel:
    points = problem.points
    scores = problem.grid(fit.model)
    flat = problem.kernel.is_linear
    size = mark_size(len(problem.y))
    sizes = np.where(fit.model.alpha_ > 0, size, 0.75 * size)
    X = points.train.X
    support = figures.rings(X[fit.model.support_], GOOD, size=2 * size, width=2, name="support vector")
    traces = [
        *figures.margin_lines(scores, named=True),
        figures.slack_segments(fit, points, scores, flat) if np.isfinite(fit.C) else None,
        *class_marks(points.train, problem.ids, fit.y * fit.margins, size=sizes, handle="move"),
        *(figures.role_marks(fit, X, size) if marks_roles else [support]),
        *(figures.width_arrow(points, scores, fit.width) if flat and fit.width else []),
    ]
    headline = [" width ", math(latex.WIDTH), " = ", strong(value(fit.width, ".3g", metric="width"))]
    if not flat:
        headline.append(span(" in feature space", tone="muted"))
    alt = "The boundary, the margin's two edges, and a segment for each slack. Drag any point."
    return problem.panel(traces, title="Margin", headline=headline, alt=alt)


def _objective_panel(fit: Margin) -> Panel:
    norm_term = fit.squared_norm / 2
    slack_term = fit.C * fit.total_slack if fit.total_slack else 0.0  # a hard margin's C is infinite
    terms = norm_term, slack_term
    form = form_that_adds_up(terms, digits=4)
    equals = "=" if adds_up(terms, form) else "≈"
    tiles = [
        tile(math(latex.NORM_TERM), value(norm_term, form, metric="norm_term")),
        tile(["+ ", math(latex.SLACK_TERM)], value(slack_term, form, metric="slack_term")),
    ]
    total = value(sum(terms), form, metric="primal")
    dual = tile("dual", value(fit.model.dual_, form, metric="dual"))
    body = [
        simple_only(grid(3, *tiles, tile(f"{equals} objective", total))),
        under_more(grid(4, *tiles, tile(f"{equals} primal", total), dual)),
    ]
    return Panel(
        name="objective",
        title="Objective",
        figure=figures.objective_figure(norm_term, slack_term),
        body=body,
        tag="training",
        alt="The two terms' shares of the objective.",
    )


def _alpha_panel(problem: Problem, fit: Margin) -> Panel:
    kinds = [
        ("α = 0", fit.model.alpha_ == 0, "outside"),
        ("◯ 0 < α < C", fit.free, "free"),
        ("□ α = C", fit.bounded, "bounded"),
    ]
    tiles = [
        tile(label, value(int(rows.sum()), "d", metric=metric), lights=problem.ids[rows].tolist())
        for label, rows, metric in kinds
    ]
    return Panel(
        name="alphas",
        title="Dual variables",
        figure=figures.alpha_figure(fit, problem.points.train, problem.ids),
        body=[grid(3, *tiles)],
        tag="training",
        alt="Each point's α against its margin: C inside the margin, and 0 outside it.",
    )


def _status(fit: Margin) -> list[Node]:
    count = value(len(fit.model.support_), "d", metric="support_vectors")
    support = ["There are ", count, " support vectors"]
    if np.isinf(fit.C):
        return [strong("A hard margin allows no point inside it. "), *support, ", all on its edges."]
    if not fit.bounded.any():
        verdict = strong("This is the hard margin, and a larger C changes nothing. ")
        return [verdict, *support, ", and no slack."]
    mistakes = value(int(np.sum(fit.margins <= 0)), "d", metric="mistakes")
    return [*_remark(fit), " ", *support, ", with ", mistakes, " on the wrong side."]


def _remark(fit: Margin) -> list[Node]:
    if fit.tied_biases:
        return _about_bias(*fit.tied_biases)
    if fit.width is None:
        return ["Here w is 0 or almost 0, so all points get almost the same score."]
    return [strong("If you raise C, the margin and the total slack become smaller or stay the same.")]


def _about_bias(low: float, high: float) -> list[Node]:
    """The range of the optimal b, with its ends rounded inwards."""
    rounded = (
        (up_to_digits(low, digits), -up_to_digits(-high, digits)) for digits in range(3, ALL_DIGITS + 1)
    )
    start, end = next(ends for ends in rounded if ends[0] < ends[1])
    return [
        span("The bias b is not unique: ", tone="warn"),
        "every b from ",
        value(start, IN_FULL, metric="lowest_b"),
        " to ",
        value(end, IN_FULL, metric="highest_b"),
        " is optimal, so another solver may count other mistakes.",
    ]


def _no_solution(problem: Problem, obstacle: NoHardMargin) -> Scene:
    """The scene when there is no hard margin. The points can still be dragged apart, to get one."""
    train = problem.points.train
    traces = class_marks(train, problem.ids, handle="move")
    title = "Beyond numerical precision"
    hint = "Drag the closest opposite points apart."
    if isinstance(obstacle, NotSeparable):
        title = "Not separable"
        hint = "The ringed points alone cannot be separated. Drag them apart."
        ringed, size = train.X[obstacle.rows], 2.2 * mark_size(len(train.y))
        traces.append(figures.rings(ringed, BAD, size=size, width=2.5, name="cannot be separated"))
        if problem.kernel.is_linear:
            hint = "No line separates the ringed points, because their convex hulls overlap. Drag them apart."
            for label, colour in CLASS_COLOUR.items():
                corners, fill = ringed[train.y[obstacle.rows] == label], translucent(colour, 0.15)
                traces.append(line_through([*corners, *corners[:1]], colour, inside=fill))
    body = [
        text(str(obstacle), tone="large"),
        row(button("Use a soft margin", Patch({KIND.name: "soft"}), id="use_soft")),
    ]
    panels = [
        problem.panel(traces, title="Margin", alt=hint),
        Panel(name="objective", title=title, body=body),
    ]
    return Scene(
        panels=panels,
        areas=["surface objective"],
        columns=COLUMNS,
        status=[span(f"{title}. ", tone="warn"), hint],
    )


def build(settings: Settings, data: Data) -> Scene:
    problem = problem_of(settings, data)
    C = settings[COST] if settings[KIND] == "soft" else np.inf
    try:
        fit = fit_margin(problem.kernel, problem.X, problem.y, C)
    except NoHardMargin as obstacle:
        return _no_solution(problem, obstacle)
    return Scene(
        panels=[
            _surface_panel(problem, fit, marks_roles=settings[DETAIL]),
            _objective_panel(fit),
            _alpha_panel(problem, fit),
            figures.slack_panel(fit.slacks, problem.ids),
        ],
        areas=["surface objective", "surface alphas", "surface slacks"],
        columns=COLUMNS,
        rows="1fr 1.7fr 1.25fr",
        main_layout=PanelLayout(
            areas=["surface slacks", "surface objective"], columns=COLUMNS, rows="2.2fr 1fr"
        ),
        status=not_converged(fit.model.stop_reason_) or _status(fit),
    )


VIEW = View(
    name="margins.soft",
    title="Hard and soft",
    screens=Screen(build=build, controls=controls, guide=guide),
    example=FEW_BLOBS | {COST.name: 3.0},
    settings=(KIND, COST),
    actions={"move": drawing_tools.move_point, **DEMONSTRATIONS.actions},
    demonstrations=DEMONSTRATIONS.buttons,
)
