"""Every kind of problem, in the order of a course. A new kind is one function and one entry in a list here."""

from collections.abc import Sequence

from kviz.data.wording import listed, quoted
from kviz.errors import KvizError
from kviz.practice.kind import Kind
from kviz.practice.kinds import by_eye, counting, curves, kernels, margins

TOPICS = {"thresholds": "Thresholds and AUC", "kernels": "Kernels", "margins": "Margins", "eye": "By eye"}
KINDS = {kind.name: kind for module in (counting, curves, kernels, margins, by_eye) for kind in module.KINDS}
NUMERICAL = {name: kind for name, kind in KINDS.items() if kind.is_numerical}


def find_kind(name: str) -> Kind:
    if name not in KINDS:
        raise KvizError(
            f"There is no kind of problem called {quoted(name)}. The kinds are {', '.join(KINDS)}."
        )
    return KINDS[name]


def numerical_kinds(names: Sequence[str]) -> list[Kind]:
    """The kinds with these names, each of them once."""
    for name in names:
        if name not in NUMERICAL:
            fault = "is solved by eye" if name in KINDS else "is not a kind of problem"
            raise KvizError(f"{quoted(name)} {fault}. Choose from these kinds: {', '.join(NUMERICAL)}.")
    return [NUMERICAL[name] for name in dict.fromkeys(names)]
