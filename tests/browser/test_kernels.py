from collections import Counter

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import euclidean_distances, rbf_kernel

from kviz.data.generators import make_dataset
from kviz.experiment.penalty import LAM
from kviz.experiment.sources import load
from kviz.topics.kernels.maths.object_tasks import generate_task
from tests.helpers import settings_of

pytestmark = pytest.mark.thorough

MOONS = make_dataset("moons")


def test_the_trick_gives_one_number_both_ways_as_a_point_is_dragged(app):
    app.open("/kernels?view=trick")
    assert [app.metric("kernel"), app.metric("inner_product")] == pytest.approx([0.64] * 2)
    assert app.drag("pair", (1, 0.5), (-1, 1.5)) > 0
    assert [app.metric("kernel"), app.metric("inner_product")] == pytest.approx([(-0.4 + 1.2) ** 2] * 2)
    app.drag("pair", (0.4, 0.8), (1, -1))
    assert [app.metric("kernel"), app.metric("inner_product")] == pytest.approx([2.5**2] * 2)
    assert app.press("More").set("trick.inputs", 10).metric("features") == 55


def test_more_features_of_the_gaussian_close_the_gap(app):
    app.open("/kernels?view=trick").press("Explain", "Demonstrations", "The Gaussian kernel")
    assert app.metric("gap") > 0.01
    assert app.set("trick.terms", 20).metric("gap") < 1e-8
    assert app.overflowing() == []


def test_the_probe_and_the_gram_matrix_are_linked_to_the_points(app):
    app.open("/kernels?view=similarity&n=200")
    assert app.drag("similarity", (2, 1.5), (0, 0.5)) > 0
    near = rbf_kernel(MOONS.X, [[0, 0.5]], gamma=2)[:, 0]
    assert app.metric("mean_negative") == pytest.approx(near[MOONS.y == -1].mean(), abs=0.01)
    assert app.hover("gram", 20.5, 150.5).lit("similarity") == 2
    app.click("gram", 100.5, 0.6)
    leftmost = min(MOONS.X[MOONS.y == 1].tolist())
    assert app.metric("mean_positive") == pytest.approx(
        rbf_kernel(MOONS.X[MOONS.y == 1], [leftmost], 2).mean()
    )
    narrow = app.metric("directions")
    assert app.slide("sigma", 0.6, 0.9) > 0
    assert app.metric("directions") < narrow
    assert app.set("kernel", "polynomial").metric("rank") == 10
    assert app.overflowing() == []


def test_the_shares_add_up_to_the_score_and_the_plane_follows_tau(app):
    app.open("/kernels?view=bumps&n=200").page.wait_for_selector(".figure[data-plotted]")
    assert app.drag("surface", (2, 1.5), (0.5, -0.5), steps=2) > 0
    expected = KernelRidge(alpha=0.1, kernel="rbf", gamma=2).fit(MOONS.X, MOONS.y).predict([[0.5, -0.5]])[0]
    assert app.metric("sum") == pytest.approx(expected, abs=0.02)
    assert app.metric("sum") == pytest.approx(app.metric("score"))
    assert "positive" in app.status()
    app.page.mouse.click(*app.track("tau", 0.5))
    app.page.mouse.down()
    app.page.mouse.move(*app.track("tau", 0.99))
    app.page.wait_for_function("document.querySelector('.figure[data-plotted]').data[1].z[0] > 1.3")
    assert "negative" in app.status()
    app.page.mouse.up()
    assert app.wait().overflowing() == []


def test_a_typed_formula_is_disproved_or_goes_to_the_playground(app):
    app.open("/kernels?view=formula&n=200").press("a box")
    least = np.linalg.eigvalsh(1.0 * (euclidean_distances(MOONS.X) < 1))[0]
    assert app.metric("least_eigenvalue") == pytest.approx(least)
    assert app.metric("disproof") < 0
    assert app.drag("similarity", (2, 1.5), (0, 0.5)) > 0
    assert app.overflowing() == []
    assert "infinite where d = 0" in app.set("formula", "1 / d").problem()
    app.set("formula", "1 / (1 + d^2)").press("Use it in the Playground")
    app.page.wait_for_selector("[data-stage=playground]")
    address = app.wait().page.url
    assert "kernel=formula" in address

    own = settings_of(n=200)  # the link made its points the experiment
    train, test = load(own, {}).train, load(own, {}).test

    def cauchy(X):
        return 1 / (1 + euclidean_distances(X, train.X, squared=True))

    ridge = KernelRidge(alpha=own[LAM], kernel="precomputed")
    scores = ridge.fit(cauchy(train.X), train.y).predict(cauchy(test.X))
    app.page.evaluate("sessionStorage.clear()")
    assert app.open(address).metric("auc") == pytest.approx(roc_auc_score(test.y, scores))


def test_objects_are_compared_edited_and_classified(app):
    app.open("/kernels?view=objects&objects.k=4").click("gram", 3.5, 2.5)
    lines = generate_task("strings").split("\n")
    a, b = (Counter(lines[n][i : i + 4] for i in range(2, 23)) for n in (8, 12))
    assert "Line 9" in app.text("first")
    assert app.metric("kernel") == sum(a[word] * b[word] for word in a)
    app.page.locator('[data-panel="parts"] tbody tr').first.hover()
    assert app.wait().lit("first") >= 4
    app.drag("scores", (0, 0), (-1.9, 0))
    assert (app.metric("tp"), app.metric("fp")) == (30, 30)
    assert app.slide("objects.k", 3 / 7, 0) > 0
    assert app.metric("auc") < 0.7
    for kind in ("graphs", "trees"):
        assert app.set("objects.kind", kind).metric("auc") > 0.85
        assert app.overflowing() == []
    assert "Line 3: " in app.write("kernels.trees", "+ (a b)\n+ (a b)\n- (a c\n- (a c)").problem()
    assert app.write("kernels.trees", "+ (a b)\n+ (a b)\n- (a c)\n- (a c)").metric("auc") == 1
