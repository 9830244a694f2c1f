"""What every page says in the same words: notes on the data, and doubts about a fit."""

from collections.abc import Mapping, Sequence

from kviz.data.wording import counted
from kviz.models.base import KernelMachine
from kviz.models.platt import Platt
from kviz.stage.nodes import menu, span, text
from kviz.stage.protocol import Node


def notes_menu(notes: Sequence[str]) -> Node:
    """For a headline: a count of the notes that opens them, or nothing."""
    return menu(counted(len(notes), "note"), *map(text, notes)) if notes else None


def not_converged(reason: str | None, which: str = "") -> list[Node]:
    """A status for a model's `stop_reason_`, or nothing if it has none. `which` tells several models apart."""
    label = f"Not converged ({which}): " if which else "Not converged: "
    return [span(label, tone="bad"), reason] if reason else []


def first_not_converged(models: Mapping[str, KernelMachine]) -> list[Node]:
    """A status for the first of the named models that stopped short, or nothing."""
    stopped = (not_converged(model.stop_reason_, which) for which, model in models.items())
    return next(filter(None, stopped), [])


def doubtful_platt(link: Platt | None) -> list[Node]:
    """A status for a fitted sigmoid that loses the order of the scores, or nothing."""
    return [span("Platt's fit is doubtful: ", tone="warn"), link.warning] if link and link.warning else []
