from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest
from sklearn.metrics import roc_curve

from kviz.experiment.fit import run
from kviz.experiment.settings import resolve_strictly
from kviz.practice.kinds import KINDS
from kviz.practice.kinds.by_eye import POINTS, SERIES, order
from tests.practice.plane_checks import check_formulas, tab_of


def boundary_length(panel):
    """In widths of the picture, along the lines of its grid."""
    positive = np.asarray(panel.figure["data"][0]["z"]) > 0
    return sum(np.diff(positive, axis=axis).sum() for axis in (0, 1)) / len(positive)


@pytest.mark.parametrize("varied", SERIES)
def test_the_three_boundaries_differ_clearly_on_every_sample_that_can_be_drawn(varied):
    series = SERIES[varied]
    smoothest_first = series.values if varied == "degree" else series.values[::-1]
    for sample in series.samples:
        problem = order(varied, sample, "B, C, A")
        lengths = {panel.title: boundary_length(panel) for panel in problem.figures(False)}
        smoothest, middle, wiggliest = sorted(lengths, key=lengths.get)
        assert 1.4 * lengths[smoothest] < lengths[middle] < lengths[wiggliest] / 1.4
        assert f"{smoothest} has the smoothest" in problem.solution
        assert f"{wiggliest} follows the points most closely" in problem.solution
        settings = POINTS | series.others | {"seed": sample}
        fits = (run(resolve_strictly(settings | {varied: number}), {}) for number in smoothest_first)
        counts = [fit.rankings["train"].at(0) for fit in fits]
        assert all(a.fp + a.fn >= b.fp + b.fn + 2 for a, b in pairwise(counts))


def test_the_right_order_is_that_of_the_values_which_only_the_solution_shows():
    for seed in range(12):
        problem = KINDS["order"].variant(seed)
        values = {panel.title[0]: float(panel.title.split(" = ")[1]) for panel in problem.figures(True)}
        assert problem.choices[problem.answer] == ", ".join(sorted(values, key=values.get))
        assert problem.choices[problem.slips[0].value] == problem.choices[problem.answer][::-1].replace(
            " ,", ", "
        )
        for letter, panel in zip("ABC", problem.figures(False), strict=True):
            words = (panel.title, list(panel.headline), panel.alt)
            assert words == (letter, [], f"The training points, and the boundary of model {letter}.")


@pytest.mark.parametrize("varied", SERIES)
def test_the_row_of_settings_holds_the_three_models(varied):
    problem = order(varied, SERIES[varied].samples[0], "A, B, C")
    check_formulas(problem)
    row = [np.asarray(panel.figure["data"][0]["z"]) for panel in tab_of(problem).scene().panels[:5]]
    for panel in problem.figures(False):
        assert any(np.array_equal(panel.figure["data"][0]["z"], surface) for surface in row)


def curve_of(panel):
    trace = panel.figure["data"][0]
    return list(trace["x"]), list(trace["y"])


def test_only_the_right_curve_is_that_of_the_scores_in_the_text():
    for seed in range(200):
        problem = KINDS["match"].variant(seed)
        positives, negatives = (
            [float(word) for word in sentence.split("scores ")[1].split(", ")]
            for sentence in problem.text.split(". ")[:2]
        )
        x, y, _ = roc_curve([1] * 4 + [0] * 4, positives + negatives, drop_intermediate=False)
        panels = problem.figures(False)
        curves = [curve_of(panel) for panel in panels]
        assert [place for place in range(3) if curves[place] == (list(x), list(y))] == [problem.answer]
        assert ", ".join(np.where(np.diff(y) > 0, "up", "right")) in problem.solution
        assert [panel.title for panel in panels] == list(problem.choices)
        heights = [np.array(y)[1:][np.diff(x) > 0] for x, y in curves]
        assert all(np.abs(a - b).mean() >= 3 / 16 for a, b in combinations(heights, 2))


def test_the_tab_of_a_match_has_the_same_curve():
    for seed in range(5):
        problem = KINDS["match"].variant(seed)
        x, y = curve_of(problem.figures(True)[problem.answer])
        assert tab_of(problem).metrics()["auc"] == pytest.approx(np.diff(x) @ y[1:])


@pytest.mark.parametrize("name", ["order", "match"])
def test_every_choice_is_right_about_equally_often(name):
    problems = [KINDS[name].variant(seed) for seed in range(300)]
    counts = Counter(problem.answer for problem in problems)
    assert len(counts) == len(problems[0].choices)
    assert max(counts.values()) < 2 * min(counts.values())
