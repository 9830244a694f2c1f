"""A fitted formula: its symbols are typeset once, and its weights are printed between them."""

from collections.abc import Iterable

from kviz.stage.nodes import math, text, value
from kviz.stage.protocol import Node

_LATEX = {
    "₁": "_1",
    "₂": "_2",
    "₃": "_3",
    "₄": "_4",
    "²": "^2",
    "ˣ": "^x",
    "‖": r"\|",
    "√2·": r"\sqrt{2}\,",
    **{f"{name} ": rf"\{name} " for name in ("log", "exp", "sin")},
}


def latex_of(label: str) -> str:
    """A feature's label, such as "log x₁", as LaTeX."""
    for written, latex in _LATEX.items():
        label = label.replace(written, latex)
    return label


def fitted_formula(name: str, weights: Iterable[float], labels: Iterable[str], bias: float = 0.0) -> Node:
    """Such as f(x) = 1.5·x₁² − 0.25·x₁x₂ + 2. A bias of exactly 0 is left out, unless it is the only term."""
    terms: list[tuple[float, list[Node]]] = [
        (weight, ["·", math(latex_of(label))]) for weight, label in zip(weights, labels, strict=True)
    ]
    if bias or not terms:
        terms.append((bias, []))
    (first, feature), *others = terms
    parts = [math(name), " = ", value(float(first), ".3g"), *feature]
    for weight, feature in others:
        parts += [" − " if weight < 0 else " + ", value(float(abs(weight)), ".3g"), *feature]
    return text(*parts, tone="formula")
