"""Every kind of problem, in the order of a course. A new kind is one function and one entry in a list here."""

from kviz.data.wording import listed, quoted
from kviz.errors import KvizError
from kviz.practice.kind import Kind
from kviz.practice.kinds import by_eye, counting, curves, kernels, margins

TOPICS = {"thresholds": "Thresholds and AUC", "kernels": "Kernels", "margins": "Margins", "eye": "By eye"}
KINDS = {kind.name: kind for module in (counting, curves, kernels, margins, by_eye) for kind in module.KINDS}


def find_kind(name: str) -> Kind:
    if name not in KINDS:
        raise KvizError(
            f"There is no kind of problem called {quoted(name)}. The kinds are {listed(list(KINDS))}."
        )
    return KINDS[name]
