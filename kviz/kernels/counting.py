"""Kernels on objects that are not vectors: cut both into parts, and count the pairs of parts that match."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from scipy.sparse import csr_array

from kviz.arrays import Matrix
from kviz.errors import KvizError
from kviz.kernels.base import Kernel

Part = tuple[str, Iterable[int]]  # Its name, and the letters or nodes that it covers.


@dataclass(frozen=True)
class SharedPart:
    """Where one part occurs in each of two objects."""

    name: str
    in_first: list[tuple[int, ...]]
    in_second: list[tuple[int, ...]]

    @property
    def matches(self) -> int:
        """What this part adds to the kernel."""
        return len(self.in_first) * len(self.in_second)


class CountingKernel(Kernel):
    """K(a, b) = ⟨φ(a), φ(b)⟩, where φ counts each kind of part. Objects are written as text."""

    on_vectors = False
    always_valid = True

    def parts(self, text: str) -> Iterator[Part]:
        """Every occurrence of a part in the object."""
        raise NotImplementedError

    def __call__(self, A: Sequence[str], B: Sequence[str]) -> Matrix:
        self.check()
        if isinstance(A, str) or isinstance(B, str) or not all(isinstance(text, str) for text in (*A, *B)):
            raise KvizError(f"{type(self).__name__} compares lists of strings. Pass two such lists.")
        if A is B:
            counts = self._counts(A)
            return (counts @ counts.T).toarray()
        counts = self._counts([*A, *B])
        return (counts[: len(A)] @ counts[len(A) :].T).toarray()

    def shared_parts(self, first: str, second: str) -> list[SharedPart]:
        """The terms of K(first, second), largest first."""
        a, b = self._occurrences(first), self._occurrences(second)
        shared = [SharedPart(name, a[name], b[name]) for name in a if name in b]
        return sorted(shared, key=lambda part: -part.matches)

    def _occurrences(self, text: str) -> dict[str, list[tuple[int, ...]]]:
        found = defaultdict(list)
        for name, places in self.parts(text):
            found[name].append(tuple(places))
        return found

    def _counts(self, objects: Sequence[str]) -> csr_array:
        """φ, with a row for each object and a column for each part that occurs."""
        column_of: dict[str, int] = {}
        rows, columns = [], []
        for row, text in enumerate(objects):
            for name, _ in self.parts(text):
                rows.append(row)
                columns.append(column_of.setdefault(name, len(column_of)))
        return csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(objects), len(column_of)))


def check_size(name: str, value: int, least: int) -> None:
    """Raise a KvizError unless `value` can serve as the size of a part."""
    if not isinstance(value, Integral) or value < least:
        raise KvizError(f"{name} is {value!r}. Make it a whole number, {least} or more.")
