import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from kviz.data.samples import SAMPLES, load_sample


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_is_credited_and_its_classes_can_be_told_apart(name):
    data = load_sample(name)
    assert "scikit-learn" in data.notes[0]
    assert LogisticRegression().fit(scale(data.X), data.y).score(scale(data.X), data.y) > 0.85


def test_iris_is_the_petals_of_its_two_close_species():
    data = load_sample("iris")
    assert np.array_equal(data.X, load_iris().data[50:, 2:])
    assert data.class_names == ("versicolor", "virginica")
