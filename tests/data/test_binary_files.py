"""Workbooks and MATLAB files, the limits on size, and damage to any file."""

import contextlib
import io
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook
from scipy.io import savemat
from scipy.sparse import csc_matrix

from kviz.data import limits
from kviz.data.points import choose_points
from kviz.data.reading import read_table
from kviz.data.scores import choose_scores
from kviz.errors import ChoiceNeeded, KvizError

X = np.array([[1.125, -2.25], [0, 30], [-4, 0.5], [2.75, 8], [6, 0], [3.5, 1]])
Y = np.array([1, 0, 1, 0, 0, 1])
ROWS = [["width", "height", "ill"], *np.column_stack([X, Y]).tolist()]


def workbook(**sheets):
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def matlab(compress=True, **variables):
    file = io.BytesIO()
    savemat(file, variables, do_compression=compress)
    return file.getvalue()


FILES = {
    "a workbook": workbook(data=ROWS),
    "numbers stored as text": workbook(data=[[f"{cell}\n" for cell in row] for row in ROWS]),
    "a table set in from the corner": workbook(data=[[], ["Study 4"], *([None, *row] for row in ROWS)]),
    "a sheet of notes first": workbook(notes=[["Made in", 2024], ["by us"]], data=ROWS),
    "true and false": workbook(data=[ROWS[0], *([a, b, c == 1] for a, b, c in ROWS[1:])]),
    "X and unsigned y": matlab(X=X, y=Y.astype("uint8")[:, None]),
    "uncompressed": matlab(False, X=X, y=Y, about="six points", options={"C": 1}),
    "a point in each column": matlab(X=X.T, y=Y),
    "one matrix": matlab(False, data=np.column_stack([X, Y])),
    "three vectors": matlab(label=Y, a=X[:, 0], b=X[:, 1]),
    "a sparse matrix": matlab(False, X=csc_matrix(X), y=Y),
    "a cell array of labels": matlab(False, meas=X, kind=np.where(Y, "yes", "no").astype(object)),
    "a character array of labels": matlab(meas=X, kind=np.where(Y, "yes", "no")),
}


@pytest.mark.parametrize("kind", FILES)
def test_the_points_are_those_that_were_saved(kind):
    data = choose_points(read_table(FILES[kind]))
    assert np.array_equal(data.X, X)
    assert np.array_equal(data.y, 2 * Y - 1)


def test_with_two_sheets_of_data_the_user_chooses():
    content = workbook(spring=ROWS, autumn=ROWS[:-1])
    with pytest.raises(ChoiceNeeded) as asked:
        read_table(content)
    assert [read_table(content, sheet=option).n_rows for option in asked.value.options] == [6, 5]
    with pytest.raises(KvizError, match="no sheet “winter”"):
        read_table(content, sheet="winter")


def test_xval_and_yval_are_the_test_set():
    data = choose_points(read_table(matlab(X=X, y=Y, yval=Y[:4], Xval=X[:4] + 1)))
    assert np.array_equal(data.X, X)
    assert np.array_equal(data.test.X, X[:4] + 1)
    assert "Xval" in " ".join(data.notes)


def swollen_workbook():
    file = io.BytesIO(FILES["a workbook"])
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/more.xml", bytes(limits.MAX_UNPACKED_BYTES))
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: bytes(limits.MAX_BYTES + 1), "20 MB"),
        (lambda: b"1,2,0\n" * 300_000, "200,000 rows"),
        (lambda: (b"1," * 1000 + b"1\n") * 3, "1,000 columns"),
        (lambda: b"1 1:1 2000000000:1\n-1 1:2\n", "1,000 columns"),
        (lambda: b"1 1:1 1000:1\n" * 13_000, "cells"),
        (lambda: b"a,b,c" + b"," * 50_000 + b"d\n" + b"1,2,0\n" * 9, "1,000 columns"),
        (swollen_workbook, "100 MB"),
        (lambda: matlab(X=np.zeros(limits.MAX_UNPACKED_BYTES // 8 + 1)), "100 MB"),
    ],
)
def test_a_file_beyond_a_limit_is_refused_with_that_limit(make, limit):
    with pytest.raises(KvizError, match=limit):
        read_table(make())


CSV = "".join(",".join(map(str, row)) + "\n" for row in ROWS)
WHOLE = [
    *FILES.values(),
    CSV.encode(),
    CSV.encode("utf-16"),
    CSV.replace(",", ";").replace(".", ",").replace("width", '"身長"').encode("cp932"),
    CSV.replace(",", " ").encode(),
    b"1 1:0.5 2:3\n-1 2:4\n1 1:2 2:1e3\n",
    b"@relation r\n@attribute a real\n@attribute 'b' real\n@attribute c {n,y}\n@data\n"
    b"1,2,'y'\n{0 3}\n4,?,n\n",
]
pieces = st.binary(max_size=3) | st.sampled_from(
    [b",", b"\n", b'"', b" ", b"inf", b"#", b"1e999", b"\xff" * 4]
)
edits = st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 4), pieces), max_size=4)


@pytest.mark.filterwarnings("error")
@settings(max_examples=600)
@given(st.sampled_from(WHOLE), edits, st.none() | st.integers(0, 9999))
def test_a_damaged_file_gives_points_or_a_message(whole, edits, cut):
    content = bytearray(whole)
    for place, length, piece in edits:
        start = place % len(whole)
        content[start : start + length] = piece
    with contextlib.suppress(KvizError):
        table = read_table(bytes(content if cut is None else content[: cut % len(whole)]))
        data = choose_points(table)
        assert np.isfinite(data.X).all()
        assert set(data.y) == {-1, 1}
        assert not np.isnan(choose_scores(table, data.feature_names[0]).scores).any()
