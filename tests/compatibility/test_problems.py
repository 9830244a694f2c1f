"""A kind and a seed give the same problem in every release. Add to problems.json, but never change an entry."""

import json
from pathlib import Path

import pytest

from kviz.practice.kinds import KINDS

RECORDED = json.loads((Path(__file__).parent / "problems.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", sorted({*KINDS, *RECORDED}))
def test_a_seed_keeps_its_numbers_and_its_answer(name):
    for seed, (givens, answer) in RECORDED[name].items():
        assert json.loads(json.dumps(KINDS[name].givens(int(seed)))) == givens
        assert KINDS[name].variant(int(seed)).answer == pytest.approx(answer)
