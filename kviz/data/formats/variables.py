"""A table from named arrays, such as the X and y of a MATLAB or NumPy file."""

from dataclasses import replace

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.data import vocabulary
from kviz.data.cells import is_word
from kviz.data.limits import check_shape
from kviz.data.table import MAX_CLASSES, Column, Table, distinct_names
from kviz.data.wording import named, quoted
from kviz.errors import ChoiceNeeded, KvizError

Variables = dict[str, Matrix]  # Each has two dimensions. Text has the type object.


def table_from_variables(variables: Variables, sheet: str | None) -> Table:
    """`sheet` names the matrix to read, where several could hold the points."""
    if not variables:
        raise KvizError("The file holds no matrix of numbers. Save X and y as plain arrays, not in a struct.")
    training, held_out = _divide(variables)
    matrices = _likely_matrices(training)
    chosen = _choose_matrix(matrices, sheet)
    table, used = _table(training, chosen)
    if len(matrices) > 1:
        table = replace(table, sheets=tuple(matrices), sheet=chosen)
    for group in held_out:
        test, test_used = _table(group, next(iter(_likely_matrices(group)), None))
        if len(test.columns) == len(table.columns):
            columns = (replace(c, name=name) for c, name in zip(test.columns, table.names, strict=True))
            table = replace(table, test=Table(tuple(columns), test.lines, name=named(test_used)))
            used += test_used
            break
    unused = [name for name in variables if name not in used]
    return replace(table, notes=(*table.notes, f"Did not use {named(unused)}.")) if unused else table


def column_of(name: str, values: Vector) -> Column:
    """A column from an array of numbers or of text."""
    if values.dtype == object:
        return Column.parse(name, values.tolist())
    with np.errstate(invalid="ignore", over="ignore"):
        return Column(name, values.astype(float) + 0.0)


def _divide(variables: Variables) -> tuple[Variables, list[Variables]]:
    """The variables for training, and those for validation and for testing, in a matching order."""
    roles = {name: vocabulary.role_of(name) for name in variables}
    training = {name: variables[name] for name in variables if roles[name][0] in (None, "training")}
    place = {roles[name][1]: position for position, name in enumerate(training)}
    ordered = sorted(variables, key=lambda name: place.get(roles[name][1], len(place)))
    groups = [
        {name: variables[name] for name in ordered if roles[name][0] == role}
        for role in ("validation", "test")
    ]
    is_lone_vector = sum(min(array.shape) for group in groups for array in group.values()) == 1
    if not training or (is_lone_vector and not _likely_matrices(training)):  # as in y_test beside scores
        return variables, []
    return training, [group for group in groups if group]


def _likely_matrices(variables: Variables) -> list[str]:
    """The matrices that could hold the points."""
    lengths = {array.size for array in variables.values() if 1 in array.shape and not _is_names(array)}
    names = [name for name, array in variables.items() if 1 not in array.shape]
    for is_likelier in (
        lambda name: vocabulary.role_of(name)[0] == "training",
        lambda name: not lengths.isdisjoint(variables[name].shape),
        lambda name: name.lower() == "x",
    ):
        names = list(filter(is_likelier, names)) or names
    return names


def _choose_matrix(matrices: list[str], sheet: str | None) -> str | None:
    if len(matrices) <= 1:
        return next(iter(matrices), None)
    if sheet is None:
        raise ChoiceNeeded("Which matrix holds the training points?", "sheet", matrices)
    if sheet not in matrices:
        raise KvizError(f"There is no matrix {quoted(sheet)}. Choose from {named(matrices)}.")
    return sheet


def _table(variables: Variables, matrix_name: str | None) -> tuple[Table, list[str]]:
    """A matrix beside the vectors that are as long as it is, and the names of all these."""
    vectors = {name: array.ravel() for name, array in variables.items() if 1 in array.shape}
    matrix_names: list[str] = []
    used: list[str] = []
    if matrix_name is None:
        matrix = np.empty((max(map(len, vectors.values())), 0))
    else:
        matrix = _upright(variables[matrix_name], vectors)
        check_shape(*matrix.shape)
        matrix_names, used = _column_names(matrix_name, matrix.shape[1], vectors)
    beside = [name for name, vector in vectors.items() if len(vector) == len(matrix) and name not in used]
    check_shape(len(matrix), matrix.shape[1] + len(beside))
    beside.sort(key=_names_labels)
    names = distinct_names([*matrix_names, *beside])
    columns = tuple(map(column_of, names, [*matrix.T, *(vectors[name] for name in beside)]))
    stands_out = len(beside) == 1 or sum(map(_names_labels, beside)) == 1
    is_label = bool(matrix.size) and stands_out and columns[-1].classes is not None
    used += beside
    table = Table(
        columns=columns,
        lines=np.arange(1, len(matrix) + 1),
        notes=(f"Read {named(used)} from the file.",),
        label=names[-1] if is_label and not vocabulary.names_prediction(names[-1]) else None,
    )
    return table, used


def _upright(matrix: Matrix, vectors: dict[str, Vector]) -> Matrix:
    """The matrix with a point in each row. Vectors of classes tell which way that is, or else its shape."""
    lengths = {
        len(vector) for name, vector in vectors.items() if _names_labels(name) or _could_be_classes(vector)
    }
    rows, columns = matrix.shape
    if (rows in lengths) != (columns in lengths):
        return matrix if rows in lengths else matrix.T
    return matrix if rows >= columns else matrix.T


def _column_names(matrix_name: str, width: int, vectors: dict[str, Vector]) -> tuple[list[str], list[str]]:
    """The names of a matrix's columns, and the variables that they and the matrix come from."""
    lists = [
        name
        for name, vector in vectors.items()
        if len(vector) == width and _is_names(vector) and not vocabulary.mentions_label(name)
    ]
    if len(lists) == 1:
        return vectors[lists[0]].tolist(), [matrix_name, *lists]
    return [f"{matrix_name}{position}" for position in range(1, width + 1)], [matrix_name]


def _is_names(array: Matrix | Vector) -> bool:
    return array.dtype == object and len(set(array.flat)) == array.size and all(map(is_word, array.flat))


def _could_be_classes(vector: Vector) -> bool:
    count = len(set(vector[:1000].tolist()))
    return 2 <= count <= MAX_CLASSES and count < len(vector)


def _names_labels(name: str) -> bool:
    stem = vocabulary.role_of(name)[1]
    return stem == "y" or vocabulary.names_label(stem)
