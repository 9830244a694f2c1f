"""The four counts at a threshold, and the measures that are fractions of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from kviz.arrays import Vector

CELLS = ("tp", "fp", "fn", "tn")


class Measure(NamedTuple):
    """A fraction of the confusion matrix. A cell that is named twice counts twice."""

    label: str
    above: tuple[str, ...]
    below: tuple[str, ...]

    def terms(self, counts: Mapping[str, Any]) -> tuple[Any, Any]:
        """The numerator and the denominator, for single counts or for columns of them."""
        return sum(counts[cell] for cell in self.above), sum(counts[cell] for cell in self.below)

    def column(self, counts: Mapping[str, Vector]) -> Vector:
        """The measure for each row of `counts`, NaN where it is 0/0."""
        with np.errstate(invalid="ignore"):
            return np.divide(*self.terms(counts))


MEASURES = {
    "accuracy": Measure("accuracy", ("tp", "tn"), CELLS),
    "precision": Measure("precision", ("tp",), ("tp", "fp")),
    "recall": Measure("recall", ("tp",), ("tp", "fn")),
    "fpr": Measure("false positive rate", ("fp",), ("fp", "tn")),
    "f_measure": Measure("F", ("tp", "tp"), ("tp", "tp", "fp", "fn")),
}


@dataclass(frozen=True)
class Confusion:
    """The counts and measures at one τ. A measure is None where it is 0/0."""

    tp: float
    fp: float
    fn: float
    tn: float
    accuracy: float
    precision: float | None
    recall: float
    fpr: float
    f_measure: float

    @classmethod
    def of(cls, **counts: Any) -> "Confusion":
        """From `tp`, `fp`, `fn` and `tn`."""
        terms = {name: measure.terms(counts) for name, measure in MEASURES.items()}
        measures: dict[str, Any] = {
            name: above / below if below else None for name, (above, below) in terms.items()
        }
        return cls(**counts, **measures)
