"""A kind of problem, and how a seed gives a fair variant of it."""

import itertools
import math
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kviz.errors import KvizError
from kviz.practice.inputs import Givens, Input
from kviz.practice.problem import Problem

MAX_SEED = 999_999_999
_MOST_DRAWS = 2000
_MOST_REPEATS = 300  # in a row. After so many, a kind is taken to have no other variant


@dataclass(frozen=True, kw_only=True)
class Kind:
    """A kind and a seed must give the same problem in every release, so never change how a kind draws."""

    name: str  # in links and lesson files
    title: str
    topic: str  # a key of kinds.TOPICS
    screens: Sequence[str]  # the tabs that link to it
    draw: Callable[[np.random.RandomState], Givens]  # small round numbers
    # Takes the givens as named arguments. It raises a KvizError that says why, if they have no answer.
    solve: Callable[..., Problem]
    inputs: Sequence[Input] = ()  # one for each given. A kind that is solved by eye has none

    @property
    def is_numerical(self) -> bool:
        return bool(self.inputs)

    def givens(self, seed: int) -> Givens:
        """Draws until there is an answer, and every slip gives a number of its own."""
        random = np.random.RandomState([zlib.crc32(self.name.encode()), seed])  # whose stream is frozen
        for _ in range(_MOST_DRAWS):
            givens = self.draw(random)
            try:
                problem = self.solve(**givens)
            except KvizError:
                continue
            if len(_cleaned(problem).slips) == len(problem.slips):
                return givens
        raise RuntimeError(f"The kind {self.name} drew no fair problem.")

    def variant(self, seed: int) -> Problem:
        return self.solve(**self.givens(seed))

    def own(self, typed: Mapping[str, str]) -> Problem:
        """The problem with a student's own numbers, by the name of each input."""
        return _cleaned(self.solve(**{one.name: one.read(typed[one.name]) for one in self.inputs}))


def different_variants(kind: Kind, count: int, first_seed: int = 1) -> dict[int, Problem]:
    """So many problems by their seeds, of which no two read the same. A kind may have fewer."""
    found: dict[tuple[str, str], tuple[int, Problem]] = {}
    seeds, repeats = itertools.count(first_seed), 0
    while len(found) < count and repeats < _MOST_REPEATS:
        problem = kind.variant(seed := next(seeds))
        repeats = repeats + 1 if (problem.text, problem.question) in found else 0
        found.setdefault((problem.text, problem.question), (seed, problem))
    return dict(found.values())


def _cleaned(problem: Problem) -> Problem:
    defined = [slip for slip in problem.slips if math.isfinite(slip.value)]
    return replace(problem, slips=defined).with_clear_slips()
