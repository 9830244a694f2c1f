"""The four counts at a threshold, and the measures that are fractions of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from kviz.arrays import Vector

CellName = Literal["tp", "fp", "fn", "tn"]
MeasureName = Literal["accuracy", "precision", "recall", "fpr", "f_measure"]
CELLS: tuple[CellName, ...] = ("tp", "fp", "fn", "tn")


class Measure(NamedTuple):
    """A fraction of the confusion matrix. A cell that is named twice counts twice."""

    label: str
    above: tuple[CellName, ...]
    below: tuple[CellName, ...]

    def terms(self, counts: Mapping[str, Any]) -> tuple[Any, Any]:
        """The numerator and the denominator, for single counts or for columns of them."""
        return sum(counts[cell] for cell in self.above), sum(counts[cell] for cell in self.below)

    def column(self, counts: Mapping[str, Vector]) -> Vector:
        """The measure for each row of `counts`, NaN where it is 0/0."""
        with np.errstate(invalid="ignore"):
            return np.divide(*self.terms(counts))


MEASURES: dict[MeasureName, Measure] = {
    "accuracy": Measure(label="accuracy", above=("tp", "tn"), below=CELLS),
    "precision": Measure(label="precision", above=("tp",), below=("tp", "fp")),
    "recall": Measure(label="recall", above=("tp",), below=("tp", "fn")),
    "fpr": Measure(label="false positive rate", above=("fp",), below=("fp", "tn")),
    "f_measure": Measure(label="F1", above=("tp", "tp"), below=("tp", "tp", "fp", "fn")),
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
