"""Ranks screens, lessons, kinds of problem and glossary entries for a student's own words."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from math import log
from typing import NamedTuple

from kviz.lessons import glossary, library
from kviz.lessons.glossary import Term, searchable
from kviz.lessons.lesson import Lesson
from kviz.lessons.screens import ListedScreen, screens
from kviz.practice.kind import Kind
from kviz.practice.kinds import KINDS
from kviz.stage.node_text import plain
from kviz.topics.registry import TOPICS

Result = ListedScreen | Lesson | Kind | Term
NAMING, MENTIONING = 3.0, 1.0  # how much a word counts in a title, and in running text
LEAST_SHARE = 0.4  # a result that scores less than this share of the best of its kind is left out
_COMMON = """a about an and are at be between by can do does for from get happens how i if in is it me mean means
my of on or should that the there this to use we what when where which who why with you"""
_PRACTICE_WORDS = "practice practise problem exercise exam compute calculate"
_ENDING = re.compile(r"(?<=[a-z]{3})(?<!s)(ations?|ions?|ing|ies|ed|es|e|s|y)$|(?<=ss)es$")
_WORD = re.compile(r"[a-z0-9]+|[^\W\x00-\x7f]+")


def _stems(words: str) -> list[str]:
    """ "Compute", "computing" and "computation" have one stem."""
    found = _WORD.findall(searchable(words.replace("-", " ")) + " " + _joined_compounds(words))
    return [_ENDING.sub("", word) for word in found if word not in _COMMON.split()]


def _joined_compounds(words: str) -> str:
    return searchable(" ".join(re.findall(r"\w+-\w+", words)))


class _Entry(NamedTuple):
    result: Result
    weights: dict[str, float]  # by stem


def _entry(result: Result, *, names: Iterable[str], mentions: Iterable[str], main: str = "") -> _Entry:
    """A word counts a little more in the `main` name, and most in a short one."""
    weights = dict.fromkeys(_stems(" ".join(mentions)), MENTIONING) | dict.fromkeys(
        _stems(" ".join(names)), NAMING
    )
    main_stems = _stems(main)
    return _Entry(result, weights | dict.fromkeys(main_stems, NAMING + 1 / max(len(main_stems), 1)))


def _screen_entry(screen: ListedScreen) -> _Entry:
    guide, terms = screen.guide, [term for term in glossary.TERMS if term.see == screen.name]
    names = [screen.title, guide.keywords, *(name for term in terms for name in term.names)]
    mentions = [TOPICS.get(screen.page, ""), guide.first_step, *map(plain, guide.explanation)]
    entry = _entry(screen, names=names, mentions=mentions, main=guide.question)
    # The glossary says where each term is best seen, which outweighs a question that only uses the term.
    whole_names = (_stems(name) for term in terms for name in term.names)
    return _Entry(screen, entry.weights | {stems[0]: NAMING + 1 for stems in whole_names if len(stems) == 1})


def _lesson_entry(lesson: Lesson) -> _Entry:
    mentions = [words for step in lesson.steps for words in (step.title, step.text, step.question)]
    return _entry(lesson, names=[lesson.summary], mentions=mentions, main=lesson.title)


@cache
def _entries() -> list[_Entry]:
    lessons = [*library.built_in().values(), *library.lectures().values()]
    return [
        *map(_screen_entry, screens().values()),
        *map(_lesson_entry, lessons),
        *(_entry(kind, names=[_PRACTICE_WORDS], mentions=[], main=kind.title) for kind in KINDS.values()),
        *(_entry(term, names=term.names, mentions=[], main=term.name) for term in glossary.TERMS),
    ]


@cache
def _rarities() -> dict[str, float]:
    counts = Counter(stem for entry in _entries() for stem in entry.weights)
    return {stem: log(1 + len(_entries()) / count) for stem, count in counts.items()}


def _meant_by(stem: str) -> list[str]:
    """An unknown word stands for the known ones that it begins. Japanese and Chinese have no blanks to split at."""
    if stem in _rarities():
        return [stem]
    if stem.isascii():
        return [known for known in _rarities() if len(stem) > 1 and known.startswith(stem)]
    return [known for known in _rarities() if not known.isascii() and (known in stem or stem in known)]


def search(words: str) -> list[Result]:
    """The best first."""
    wanted = [_meant_by(stem) for stem in dict.fromkeys(_stems(words))]

    def score(entry: _Entry) -> float:
        return sum(
            max((entry.weights.get(stem, 0) * _rarities()[stem] for stem in stems), default=0)
            for stems in wanted
        )

    scored = sorted(((score(entry), entry.result) for entry in _entries()), key=lambda pair: -pair[0])
    best = {type(result): points for points, result in reversed(scored)}
    return [result for points, result in scored if points > LEAST_SHARE * best[type(result)]]
