import numpy as np
import pytest
from scipy.spatial.distance import pdist

from kviz.topics.kernels.maths.diagrams import draw_graph, draw_tree
from kviz.topics.kernels.maths.object_tasks import KINDS, generate_task, read_task


@pytest.mark.parametrize("kind", KINDS)
def test_no_two_nodes_are_drawn_on_top_of_each_other(kind):
    for text in read_task(kind, generate_task(kind, n=20)).objects:
        assert pdist(KINDS[kind].draw(text).xy).min() > 0.5


def test_a_parent_is_centred_above_its_children():
    assert draw_tree("(a (b c d) e)").xy.tolist() == [[2.25, 0], [1.5, -1], [1, -2], [2, -2], [3, -1]]


@pytest.mark.parametrize("text", ["C", "C N", "C1-C2-C3-C1 O"])
def test_lone_nodes_have_a_place(text):
    xy = draw_graph(text).xy
    assert np.isfinite(xy).all()
    assert (pdist(xy) > 0.5).all()
