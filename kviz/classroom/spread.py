"""The spread of a question's votes, as bars. Nothing in it tells which answer is right."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from kviz.data.wording import counted
from kviz.lessons.card import letter_of
from kviz.stage.frame import axis, figure
from kviz.stage.number_formats import formatted, to_digits
from kviz.stage.protocol import Panel, Trace
from kviz.stage.protocol.classroom import Ballot, Tally
from kviz.stage.style import ACCENT, FAINT
from kviz.stage.traces import bars, labels

MOST_NUMBERS = 6  # that have bars of their own
ROUND_NAMES = ("first round", "second round")
_OTHERS = "others"
_TYPE_SIZE, _LETTER_WIDTH = 20, 0.035  # in pixels, and on the axis of shares


def rounded_answer(number: float) -> float:
    """Typed numbers that agree in two decimals count as one, so 5/6 stands with 0.83. Small ones keep two digits."""
    return to_digits(number, max(2, 2 + len(str(int(abs(number))).lstrip("0"))))


def _number_counts(tallies: Sequence[Tally]) -> tuple[list[str], list[list[int]]]:
    """The commonest numbers in rising order, and then all others."""
    rounds = [Counter[float]() for _ in tallies]
    for counts, tally in zip(rounds, tallies, strict=True):
        for number, votes in tally:
            counts[rounded_answer(number)] += votes
    together = sum(rounds, Counter[float]())
    common = sorted(number for number, _ in together.most_common(MOST_NUMBERS))
    names = [formatted(number, ".6g") for number in common]
    rows = [[counts[number] for number in common] for counts in rounds]
    if len(together) > len(common):
        names.append(_OTHERS)
        rows = [[*row, counts.total() - sum(row)] for row, counts in zip(rows, rounds, strict=True)]
    return names, rows


def _counts(
    ballot: Ballot, tallies: Sequence[Tally], *, has_letters: bool
) -> tuple[list[str], list[list[int]]]:
    """The name of each bar, and its votes in each round."""
    if not ballot["choices"]:
        return _number_counts(tallies)
    positions = range(len(ballot["choices"]))
    names = [letter_of(index) for index in positions] if has_letters else ballot["choices"]
    return names, [[dict(tally).get(index, 0) for index in positions] for tally in tallies]


def spread_panel(ballot: Ballot, tallies: Sequence[Tally], *, has_letters: bool) -> Panel:
    """`tallies` has one for each round so far."""
    names, rows = _counts(ballot, tallies, has_letters=has_letters)
    thickness = 0.8 / len(rows)
    traces: list[Trace] = []
    summaries = []
    for index, row in enumerate(rows):
        shares = np.array(row) / max(sum(row), 1)
        places = np.arange(len(names)) + (index + 0.5) * thickness - 0.4
        words = [f" {formatted(share, '.0%')} ({votes})" for share, votes in zip(shares, row, strict=True)]
        colour = ACCENT if index == len(rows) - 1 else FAINT
        legend = ROUND_NAMES[index] if len(rows) > 1 else None
        traces += [
            bars(shares, places, colour, width=0.92 * thickness, horizontal=True, name=legend),
            labels(shares, places, words, size=_TYPE_SIZE, position="middle right"),
        ]
        summaries.append(", ".join(f"{name}: {votes}" for name, votes in zip(names, row, strict=True)))
    traces.append(
        labels(
            np.zeros(len(names)),
            np.arange(len(names)),
            [f"{name}  " for name in names],
            size=_TYPE_SIZE,
            position="middle left",
        )
    )
    x = axis("", (-_LETTER_WIDTH * (max(map(len, names), default=0) + 2), 1.35), visible=False)
    y = axis("", (max(len(names), 1) - 0.5, -0.5), visible=False)
    return Panel(
        name="votes",
        title="The class's answers",
        figure=figure(traces, x, y),
        headline=[", then ".join(counted(sum(row), "vote") for row in rows)],
        alt=f"The votes. {'. Then '.join(summaries)}.",
    )
