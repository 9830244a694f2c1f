from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kviz.errors import KvizError
from kviz.kernels.graphs import WeisfeilerLehman
from kviz.kernels.strings import Spectrum
from kviz.kernels.trees import Subtree

STRINGS = st.lists(st.text("ab", max_size=9), min_size=1, max_size=4)
LABELS = st.sampled_from("ab")
TREES = st.recursive(
    st.tuples(LABELS),
    lambda inner: st.builds(lambda a, below: (a, *below), LABELS, st.lists(inner, min_size=1, max_size=3)),
    max_leaves=6,
)
GRAPHS = st.tuples(
    st.lists(LABELS, min_size=5, max_size=5),
    st.sets(st.sampled_from([(a, b) for a in range(5) for b in range(a)])),
)


@given(STRINGS, STRINGS, st.integers(1, 4))
def test_the_spectrum_kernel_is_the_inner_product_of_counts_of_every_possible_word(A, B, k):
    def features(texts):
        words = ["".join(letters) for letters in product("ab", repeat=k)]
        return np.array([[sum(t.startswith(w, i) for i in range(len(t))) for w in words] for t in texts])

    assert np.array_equal(Spectrum(k)(A, B), features(A) @ features(B).T)
    assert np.array_equal(Spectrum(k)(A, A), features(A) @ features(A).T)


@given(TREES, TREES, st.integers(0, 4))
def test_the_subtree_kernel_counts_pairs_of_equal_subtrees(s, t, limit):
    def write(tree):
        return f"( {tree[0]} {' '.join(map(write, tree[1:]))})" if tree[1:] else tree[0]

    def subtrees(tree):
        return [tree, *(found for child in tree[1:] for found in subtrees(child))]

    def height(tree):
        return max((1 + height(child) for child in tree[1:]), default=0)

    pairs = sum(a == b and height(a) <= limit for a in subtrees(s) for b in subtrees(t))
    assert Subtree(limit)([write(s)], [write(t)])[0, 0] == pairs


@given(GRAPHS, GRAPHS, st.integers(0, 3))
def test_the_graph_kernel_is_the_inner_product_of_colour_histograms(g, h, rounds):
    def write(labels, edges):
        names = [f"{label}{node}" for node, label in enumerate(labels)]
        return " ".join([*(f"{names[a]}-{names[b]}" for a, b in edges), *names])

    def histogram(colours, edges):
        counts = Counter(colours)
        for _ in range(rounds):
            around = [[colours[a + b - v] for a, b in edges if v in (a, b)] for v in range(5)]
            colours = [(own, *sorted(others)) for own, others in zip(colours, around, strict=True)]
            counts.update(colours)
        return counts

    a, b = histogram(*g), histogram(*h)
    assert WeisfeilerLehman(rounds)([write(*g)], [write(*h)])[0, 0] == sum(a[c] * b[c] for c in a)


def test_colour_refinement_cannot_tell_a_hexagon_from_two_triangles():
    graphs = ["C1-C2-C3-C4-C5-C6-C1", "C1-C2-C3-C1, C4 - C5 - C6 - C4"]
    assert (WeisfeilerLehman(3)(graphs, graphs) == 4 * 36).all()


@pytest.mark.parametrize(
    ("kernel", "first", "second", "name", "places"),
    [
        (Spectrum(3), "banana", "canal", "ana", [(1, 2, 3), (3, 4, 5)]),
        (Subtree(1), "(S (NP a dog) ran)", "(VP fed (NP a dog))", "(NP a dog)", [(1, 2, 3)]),
        (WeisfeilerLehman(1), "C1-C2-N-O", "O-N-C", "1: N(C O)", [(1, 2, 3)]),
    ],
)
def test_shared_parts_add_up_to_the_kernel_and_say_where_they_are(kernel, first, second, name, places):
    shared = {part.name: part for part in kernel.shared_parts(first, second)}
    assert sum(part.matches for part in shared.values()) == kernel([first], [second])[0, 0]
    assert [tuple(sorted(found)) for found in shared[name].in_first] == places


@pytest.mark.parametrize(
    ("kernel", "objects"),
    [(Spectrum(0), ["ab"]), (Spectrum(1.5), ["ab"]), (Spectrum(), "abc"), (Spectrum(), np.eye(2))],
)
def test_misuse_is_refused(kernel, objects):
    with pytest.raises(KvizError):
        kernel(objects, objects)
