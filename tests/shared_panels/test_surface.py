import numpy as np
import pytest
from pytest import approx

import kviz
from kviz.stage.style import PAPER
from tests.helpers import scene_of


@pytest.mark.parametrize(("split", "hollow"), [("train", 0), ("test", 70)])
def test_training_points_are_filled_and_generated_test_points_hollow_when_measured(split, hollow):
    traces = scene_of(n=40, n_test=70, split=split).panel("surface").figure["data"]
    counts = {True: 0, False: 0}
    for trace in traces:
        if "ids" in trace["meta"]:
            counts[trace["marker"]["color"] == PAPER] += len(trace["x"])
    assert counts == {False: 40, True: hollow}
    assert ({"40 training", "70 test"} <= {trace.get("name") for trace in traces}) == (hollow > 0)


@pytest.mark.parametrize("split", ["train", "test"])
@pytest.mark.parametrize("name", ["surface", "scores"])
def test_each_cell_of_the_confusion_matrix_has_its_points_and_each_mistake_its_shape(name, split):
    scene, tau = scene_of(split=split), 0.3
    points, shapes = {}, {}
    for trace in scene.panel(name).figure["data"]:
        for cell, is_above in zip(trace["meta"].get("outcomes", ()), (True, False), strict=False):
            count = np.sum((trace["customdata"] >= tau) == is_above)
            if "ids" in trace["meta"]:
                points[cell] = points.get(cell, 0) + count
            elif cell:
                shapes[cell] = trace["marker"]["symbol"], count
    row = scene.row(tau)
    assert points == {cell: row[cell] for cell in ("tp", "fn", "fp", "tn")}
    assert shapes == {"fp": ("circle-open", row["fp"]), "fn": ("diamond-open", row["fn"])}


@pytest.mark.parametrize("probability", [False, True])
@pytest.mark.parametrize("tau", [0, 0.7, -1.4, 9])
def test_a_still_figure_has_its_neutral_colour_at_tau(tau, probability):
    settings = {"model": "klr", "probability": probability}
    shading = kviz.panels(tau=tau, **settings)["surface"].data[0]
    (place,) = [place for place, colour in shading.colorscale if colour == PAPER]
    shown = scene_of(**settings).row(tau)["tau_shown"]
    assert shading.zmin + place * (shading.zmax - shading.zmin) == approx(shown)
