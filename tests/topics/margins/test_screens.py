"""What is particular to the formulas and sliders of these screens."""

import pytest

from kviz.lessons.screens import screens
from tests.topics.listed_screens import formulas, opened, sliders


@pytest.mark.parametrize("detail", [False, True])
def test_each_stage_of_losses_asks_and_answers_a_question_of_its_own(detail):
    tabs = [opened(name, detail=detail) for name in screens() if ".losses." in name]
    assert len({tab.view.guide_for(tab.settings).question for tab in tabs}) == 4
    for tab, loss in zip(tabs, ["0/1", "hinge", "cross-entropy", "squared"], strict=True):
        assert loss in tab.words().split(".")[0]


@pytest.mark.parametrize(("kind", "bounds"), [("soft", r"0 \le \alpha_n \le C"), ("hard", r"\alpha_n \ge 0")])
def test_explain_gives_the_primal_and_the_dual_of_the_chosen_margin(kind, bounds):
    shown = formulas(opened("margins.soft", **{"margin.kind": kind}))
    dual, primal = sorted(formula.source for formula in shown if "subject to" in formula.source)
    assert bounds in dual
    assert (r"\xi" in primal) == (kind == "soft")


@pytest.mark.parametrize(("setting", "way"), [("margin.c", "soft"), ("margin.limit", "limit")])
def test_the_margin_is_wide_at_the_low_end_and_narrow_at_the_high_end(setting, way):
    (slider,) = (node for node in sliders(opened("margins.ways")) if node["setting"] == setting)
    low, high = (opened("margins.ways", **{setting: slider[end]}).metrics() for end in ("low", "high"))
    assert slider["ends"] == ("wide margin", "narrow margin")
    assert low[f"{way}_norm"] < high[f"{way}_norm"]


@pytest.mark.parametrize("x1", [2, -2])
def test_a_positive_perpendicular_part_turns_w_to_the_right_of_x(x1):
    w = opened("margins.representer", **{"span.perp": 0.5, "span.x1": x1, "span.x2": 1}).metrics()
    assert x1 * w["w2"] - 1 * w["w1"] < 0
