"""The sentences of the one-page sheet hold in its own pictures."""

import pytest

from kviz.experiment.fit import run
from kviz.experiment.verdict import Verdict
from kviz.lessons.sheet import LINES, picture_settings


def pictures_of(symbol):
    [line] = [line for line in LINES if line.symbol == symbol]
    return [picture_settings(changes) for changes in line.pictures.values()]


@pytest.mark.parametrize(("symbol", "rises"), [("σ", False), ("M", True), ("λ", False), ("C", True)])
def test_each_row_goes_between_overfitting_and_underfitting(symbol, rises):
    judgements = [run(settings, {}).judgement for settings in pictures_of(symbol)]
    simple, middle, flexible = judgements if rises else judgements[::-1]
    assert simple.verdict is Verdict.UNDERFIT
    assert flexible.model.train < middle.model.train < simple.model.train
    assert middle.model.new < min(simple.model.new, flexible.model.new)


def test_a_lower_tau_finds_more_positives_and_makes_more_false_ones():
    low, _, high = pictures_of("τ")
    ranking = run(low, {}).rankings["train"]
    at_low, at_high = (ranking.rows(settings.by_name["tau"]) for settings in (low, high))
    assert all(ranking.table[count][at_low] > ranking.table[count][at_high] for count in ("tp", "fp"))
