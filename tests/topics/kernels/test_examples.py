"""Each tab opens on an example that answers its question."""

from collections import Counter

import numpy as np
import pytest

from kviz.experiment.sources import load
from kviz.stage.node_text import elements, plain
from kviz.topics.kernels.formula import KERNELS, NOT_KERNELS
from kviz.topics.kernels.maths.object_tasks import generate_task
from kviz.topics.kernels.probe import probe_in
from kviz.topics.registry import views_of
from tests.helpers import Tab, first_view


def test_the_trick_opens_on_two_equal_numbers():
    tab = first_view("kernels.trick")
    assert [tab.metrics()["kernel"], tab.metrics()["inner_product"]] == pytest.approx([0.64, 0.64])
    assert "0.16 + 0.32 + 0.16" in tab.words("terms")
    assert tab.words().startswith("Yes")


def test_the_demonstration_has_96_million_features():
    tab = first_view("kernels.trick").demonstrate("millions")
    assert tab.metrics()["features"] // 10**6 == 96


def test_similarity_opens_on_a_near_point_that_is_similar_and_a_far_one_that_is_not():
    tab = first_view("kernels.similarity")
    points = load(tab.settings, {})
    similarities = np.exp(-((points.train.X - probe_in(points, {})) ** 2).sum(axis=1))
    assert similarities.max() > 0.8 > 0.05 > similarities.min()
    assert f"K = {similarities.max():.3f}, and the farthest has K = {similarities.min():.3f}" in tab.words()


@pytest.mark.parametrize(
    ("changes", "measure", "has_curve"),
    [
        ({"kernel": "gaussian"}, "distance", True),
        ({"kernel": "linear"}, "inner product", True),
        ({"kernel": "polynomial", "standardize": True}, "inner product", True),
        ({"kernel": "formula", "formula": "exp(-d)"}, "distance", True),
        ({"kernel": "formula", "formula": "exp(-d) + dot"}, "distance", False),
    ],
)
def test_a_curve_is_drawn_only_where_the_points_lie_on_one(changes, measure, has_curve):
    tab = first_view("kernels.similarity", **changes)
    panel = tab.scene().panel("profile")
    *lines, positives, _ = panel.figure["data"]
    curves = [trace for trace in lines if trace["line"]["dash"] == "solid"]
    assert (panel.title, bool(curves)) == (f"K against {measure}", has_curve)
    assert ("inner product" in tab.words()) == (measure == "inner product")
    for curve in curves:
        assert np.interp(positives["x"], curve["x"], curve["y"]) == pytest.approx(positives["y"], abs=0.01)


def test_the_sum_opens_on_twelve_terms_with_visible_ones_of_both_signs():
    tab = first_view("kernels.bumps")
    (bars,) = (trace for trace in tab.scene().panel("sum").figure["data"] if trace["type"] == "bar")
    assert len(bars["y"]) == 12
    assert bars["y"].min() < -0.2 < 0.2 < bars["y"].max()
    assert bars["y"].sum() == pytest.approx(tab.metrics()["score"])


def test_your_own_kernel_opens_on_a_formula_that_three_points_disprove():
    tab = first_view("kernels.formula")
    assert tab.metrics()["disproof"] < 0
    assert "not a kernel" in tab.words()
    assert "3 points" in tab.words()


@pytest.mark.parametrize("name", KERNELS | NOT_KERNELS)
def test_the_sentence_agrees_with_the_heading_of_each_formula(name):
    tab = first_view("kernels.formula", formula=(KERNELS | NOT_KERNELS)[name])
    assert ("not a kernel" in tab.words()) == (name in NOT_KERNELS)


def test_the_cone_passes_on_few_points_and_fails_on_more():
    assert "Try a larger N" in first_view("kernels.formula", formula=NOT_KERNELS["cone"]).words()
    assert first_view("kernels.formula", formula=NOT_KERNELS["cone"], n=80).metrics()["disproof"] < 0


def test_the_strings_share_a_few_parts_and_are_classified_well():
    tab = first_view("kernels.objects")
    lines = generate_task("strings").split("\n")
    a, b = (Counter(lines[n][i : i + 4] for i in range(2, 23)) for n in (4, 8))
    assert tab.metrics()["kernel"] == sum(a[part] * b[part] for part in a) == 6
    assert "AUC of 0.99" in tab.words()


@pytest.mark.parametrize("view", views_of("kernels"), ids=lambda view: view.name)
@pytest.mark.parametrize("kernel", ["linear", "polynomial", "gaussian"])
def test_the_simple_screen_has_a_sentence_for_any_kernel(view, kernel):
    assert Tab(view.name, {"detail": False, "n": 80, "kernel": kernel, "model": "svm"}).words()


@pytest.mark.parametrize("standardize", [False, True])
def test_the_dashed_lines_mark_where_the_gaussian_kernel_falls_to_one_over_e(standardize):
    tab = first_view("kernels.similarity", sigma=0.25, standardize=standardize)
    ring, corner = (
        next(t for t in tab.scene().panel(name).figure["data"] if t.get("line", {}).get("dash") == "dash")
        for name in ("similarity", "profile")
    )
    points = load(tab.settings, tab.data)
    offsets = points.inputs(np.column_stack([ring["x"], ring["y"]])) - points.inputs(
        probe_in(points, {})[None]
    )
    assert np.exp(-(offsets**2).sum(axis=1) / 0.25) == pytest.approx(1 / np.e)
    assert (corner["x"][1], corner["y"][1]) == pytest.approx((0.5, 1 / np.e))
    assert r"0.37 at the distance \sqrt{\sigma} = 0.5" in tab.words()
    assert "sqrt" not in first_view("kernels.similarity", kernel="linear").words()


@pytest.mark.parametrize("formula", [NOT_KERNELS["cone"], "max(0, 1-d)", "max(1 - 5*d, 0)", "d < 0.05"])
def test_a_formula_that_passes_only_by_luck_is_not_offered(formula):
    tab = first_view("kernels.formula", formula=formula)
    assert "not a kernel" in tab.words()
    assert "✓" not in tab.words("verdict")
    assert "Use it" not in tab.words("verdict")


@pytest.mark.parametrize(
    "formula",
    [
        "1",
        "dot",
        "(dot + 1)^15",
        "dot^3",
        "exp(dot)",
        "exp(5*dot)",
        "exp(-d^2/100)",
        "exp(-100*d^2)",
        "sinc(d)",
        "1 / (1 + d^2)",
        "max(1 - d, 0)^2",
        "(1 + d) * exp(-d)",
        "exp(-d^0.5)",
        "exp(-d^2) * dot^2",
    ],
)
def test_a_true_kernel_is_offered(formula):
    assert "Use it" in first_view("kernels.formula", formula=formula).words("verdict")


@pytest.mark.parametrize("kernel", [{"kernel": "polynomial", "degree": 2}, {"kernel": "gaussian"}])
def test_the_printed_products_add_up_to_the_printed_total(kernel):
    for x, y in np.random.default_rng(0).uniform(-1.5, 1.5, (10, 2)):
        tab = first_view("kernels.trick", **kernel).act("point", ids=[0], x=x, y=y)
        (listing,) = (node for node in elements(tab.scene().panel("terms").body) if node["kind"] == "table")
        by_hand = sum(float(plain(cells[-1]).replace("−", "-")) for cells in listing["rows"])
        assert f"{by_hand:.6g}" == f"{tab.metrics()['inner_product']:.6g}"
