"""Labels that come from a second file."""

import io

import numpy as np
import pandas as pd
import pytest

from kviz.data.points import NoLabels, read_dataset
from kviz.errors import KvizError

RANDOM = np.random.default_rng(0)
POINTS = pd.DataFrame({"age": RANDOM.integers(20, 60, 200), "mass": RANDOM.normal(size=200).round(3)})
Y = RANDOM.choice([-1, 1], 200)
NPY = io.BytesIO()
np.save(NPY, Y)
LABELS = {
    "numbers": "".join(f"{y:e}\n" for y in Y).encode(),
    "words": "\n".join(np.where(Y > 0, "spam", "not spam")).encode(),
    "a header": pd.Series(Y, name="ill").to_csv(index=False).encode(),
    "an index": pd.Series(Y, name="ill").to_csv().encode(),
    "one line": " ".join(map(str, Y)).encode(),
    "JSON": str(Y.tolist()).encode(),
    "NumPy": NPY.getvalue(),
}


def read(labels=None, points=POINTS):
    return read_dataset(io.StringIO(points.to_csv(index=False)), labels_file=labels and io.BytesIO(labels))


@pytest.mark.parametrize("kind", LABELS)
def test_the_labels_are_joined_row_by_row(kind):
    data = read(LABELS[kind])
    assert np.array_equal(data.X, POINTS.to_numpy())
    assert np.array_equal(data.y, Y)


def test_points_without_labels_ask_for_a_second_file():
    with pytest.raises(NoLabels, match="second file"):
        read()


def test_another_number_of_rows_is_refused_with_both_counts():
    with pytest.raises(KvizError, match=r"200 rows.* 3 rows"):
        read(b"1\n0\n1\n")


def test_ids_in_another_order_are_refused():
    labels = pd.DataFrame({"id": range(200, 0, -1), "label": Y}).to_csv(index=False).encode()
    with pytest.raises(KvizError, match="Sort both files"):
        read(labels, POINTS.assign(id=range(1, 201)))
