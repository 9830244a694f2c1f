"""Two stages of By hand: the sign of the user's line, and its objective beside the solver's."""

import numpy as np

from kviz.arrays import Vector
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.userdata import Data
from kviz.shared_panels.cautions import not_converged
from kviz.shared_panels.plane import class_marks, fixed_mistakes, mark_size
from kviz.stage.frame import axis, figure
from kviz.stage.nodes import grid, math, span, strong, tile, value
from kviz.stage.number_formats import adds_up, form_that_adds_up, form_that_separates
from kviz.stage.protocol import Figure, Node, Panel, Scene, Trace
from kviz.stage.style import ACCENT, BAD, CLASS_COLOUR, GOOD, INK, MUTED, PAPER, translucent
from kviz.stage.traces import bars, labels, line_through, rule
from kviz.topics.margins import latex
from kviz.topics.margins.board import solve
from kviz.topics.margins.common import COST
from kviz.topics.margins.hand_line import HandLine, hand_line, handle_traces
from kviz.topics.margins.margin_figures import slack_panel

REVEAL = Setting("hand.reveal", label="solver’s line", default=False, help="Draw the line of the SVM.")
COLUMNS = "1.35fr 1fr"
CLOSE = 0.05  # an objective within this share of the best is called close
_FAR = 20  # in plot coordinates: well beyond the frame


def _band(hand: HandLine, start: float, end: float, colour: str) -> Trace:
    """Shades the places whose distance from the line, in the direction of w, is from `start` to `end`."""
    along = np.array([-hand.normal[1], hand.normal[0]])
    corners = hand.pivot + np.outer([start, start, end, end], hand.normal)
    corners += np.outer([-_FAR, _FAR, _FAR, -_FAR], along)
    return line_through(hand.board.to_data(corners), colour, width=0, inside=translucent(colour, 0.12))


def _weights(hand: HandLine) -> list[Node]:
    line = hand.board.for_model(hand.line)
    w1, w2 = value(line.w[0], ".3g", metric="w1"), value(line.w[1], ".3g", metric="w2")
    return [" w = (", w1, ", ", w2, "), b = ", value(line.b, ".3g", metric="b")]


def _scores_figure(scores: Vector, y: Vector, ids: Vector) -> Figure:
    order = np.argsort(scores)
    top = 1.2 * (np.abs(scores).max() or 1.0)
    traces = [rule(y=0)]
    for label, colour in CLASS_COLOUR.items():
        ranks = np.flatnonzero(y[order] == label)
        traces.append(bars(ranks, scores[order][ranks], colour, ids=ids[order][ranks]))
    above, below = "f > 0: predicted positive", "f < 0: predicted negative"
    traces += [
        labels([-0.5], [top], [above], CLASS_COLOUR[1], size=15, position="bottom right"),
        labels([len(y) - 0.5], [-top], [below], CLASS_COLOUR[-1], size=15, position="top left"),
    ]
    x = axis("points, coloured by their true class", (-0.6, len(y) - 0.4), ticks={})
    return figure(traces, x, axis("score f", (-top, top)))


def sign_scene(settings: Settings, data: Data) -> Scene:
    hand = hand_line(settings, data)
    board, problem = hand.board, hand.board.problem
    train, scores = problem.points.train, hand.line.scores(board.places)
    wrong = problem.y * scores <= 0
    traces = [
        *(_band(hand, 0, label * _FAR, colour) for label, colour in CLASS_COLOUR.items()),
        board.across([hand.line], INK, width=3),
        *class_marks(train, problem.ids, scores),
        *fixed_mistakes(train, wrong, mark_size(len(scores))),
        *handle_traces(hand, with_margin=False),
    ]
    alt = "A line, and the class that it predicts on each side. Drag it."
    panels = [
        problem.panel(traces, title="Your line", headline=_weights(hand), alt=alt),
        Panel(
            name="signs",
            title="Score of each point",
            figure=_scores_figure(scores, problem.y, problem.ids),
            tag="training",
            alt="The score of each point, lowest first. Its sign is the predicted class.",
        ),
    ]
    status = [
        strong(
            "It predicts the sign of ",
            math(r"w^\top x + b"),
            ", which is positive on the side that w points to. ",
        ),
        "Your line is wrong for ",
        value(int(wrong.sum()), "d", metric="mistakes"),
        f" of the {len(wrong)} points.",
    ]
    return Scene(panels=panels, areas=["surface signs"], columns=COLUMNS, status=status)


def _margin_traces(hand: HandLine, slacks: Vector, solver: list[Trace]) -> list[Trace]:
    board, problem = hand.board, hand.board.problem
    starts = board.places[slacks > 0]
    ends = starts + np.outer((problem.y * slacks)[slacks > 0], hand.width / 2 * hand.normal)
    return [
        _band(hand, -hand.width / 2, hand.width / 2, MUTED),
        board.across([hand.line], INK, levels=(-1, 1), width=1.6, dash="dash"),
        board.across([hand.line], INK, width=3),
        *solver,
        board.joins(starts, ends, BAD, width=2.5 if len(starts) < 30 else 1, name="slack ξ"),
        *class_marks(problem.points.train, problem.ids, hand.line.scores(board.places)),
        *handle_traces(hand, with_margin=True),
    ]


def _race_figure(norm_term: float, slack_term: float, best: float) -> Figure:
    """The user's two terms end to end, above the solver's objective."""
    reach = 1.05 * max(norm_term + slack_term, 3 * best)
    traces = [bars([best], [0], GOOD, width=0.7, horizontal=True)]
    for name, start, length, colour in (
        ("½‖w‖²", 0, norm_term, ACCENT),
        ("C·Σξ", norm_term, slack_term, BAD),
    ):
        traces.append(bars([length], [1], colour, width=0.7, base=[start], horizontal=True, hover=name))
        if length > 0.13 * reach:
            traces.append(labels([start + length / 2], [1], [name], PAPER, size=14))
    traces.append(rule(x=best, colour=GOOD, dash="dot"))
    rows = axis("", (-0.5, 1.5), ticks={0: "solver", 1: "you"}, grid=False)
    return figure(traces, axis("", (0, reach), ticks={}), rows)


def _objective_panel(norm_term: float, slack_term: float, best: float) -> Panel:
    objective = norm_term + slack_term
    apart = form_that_separates(objective, best, ".4g") if objective > best * (1 + 1e-5) else ".4g"
    form = form_that_adds_up([norm_term, slack_term], digits=int(apart[1:-1]))
    equals = "=" if adds_up([norm_term, slack_term], form) else "≈"
    best_form = form if objective < 2 * best else ".4g"
    tiles = [
        tile(math(latex.NORM_TERM), value(norm_term, form, metric="norm_term"), tone="accent"),
        tile(["+ ", math(latex.SLACK_TERM)], value(slack_term, form, metric="slack_term"), tone="bad"),
        tile(f"{equals} yours", value(objective, form, metric="objective")),
        tile("solver’s", value(best, best_form, metric="best_objective"), tone="good"),
    ]
    return Panel(
        name="objective",
        title="Objective",
        figure=_race_figure(norm_term, slack_term, best),
        headline=[span("smaller is better", tone="muted")],
        body=[grid(len(tiles), *tiles)],
        tag="training",
        alt="Your objective, as the sum of its two terms, and the solver's objective.",
    )


def _verdict(objective: float, best: float) -> list[Node]:
    reason = " No line can beat the solver, which finds the minimum."
    if objective < best * 1.001:
        return [span("You have matched the solver, to within 0.1%.", tone="good"), reason]
    if objective > 2 * best:
        return [strong("Your objective is ", value(objective / best, ".3g"), " times the solver’s.")]
    excess = ["Your objective is ", value(objective / best - 1, ".1%"), " above the solver’s."]
    if objective < best * (1 + CLOSE):
        return [span("You are close. ", *excess, tone="good"), reason]
    return [strong(*excess)]


def objective_scene(settings: Settings, data: Data) -> Scene:
    hand, C = hand_line(settings, data), settings[COST]
    board, X, y = hand.board, hand.board.problem.X, hand.board.problem.y
    line = board.for_model(hand.line)
    best_line, fit = solve(X, y, C)
    slacks, terms, best = line.slacks(X, y), line.terms(X, y, C), fit.model.primal_
    headline = _weights(hand)
    solver = []
    if settings[REVEAL]:
        drawn = board.for_plot(best_line)
        solver = [
            board.across([drawn], GOOD, levels=(-1, 1), width=1.6, dash="dash"),
            board.across([drawn], GOOD, width=3, name="solver"),
        ]
        if fit.width is None or np.isnan(board.chord(drawn)).any():
            solver, headline = [], [span(" The solver predicts one class in the whole plot.", tone="good")]
    traces = _margin_traces(hand, slacks, solver)
    alt = "Your line, its margin and the slack of each point. Drag the handles to move, turn and widen it."
    panels = [
        board.problem.panel(traces, title="Your line", headline=headline, alt=alt),
        _objective_panel(*terms, best),
        slack_panel(slacks, board.problem.ids),
    ]
    return Scene(
        panels=panels,
        areas=["surface objective", "surface slacks"],
        columns=COLUMNS,
        status=not_converged(fit.model.stop_reason_) or _verdict(sum(terms), best),
    )
