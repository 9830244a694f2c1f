"""One sentence for each symbol and term, and the same settings in other tools."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Term(NamedTuple):
    name: str
    spellings: list[str]  # those that the screen underlines, wherever they stand
    sentence: str
    synonyms: Sequence[str] = ()  # other names, which the glossary lists and a search finds
    see: str = "playground"  # the name of the screen where it can be seen
    japanese: str = ""
    chinese: str = ""  # in traditional characters

    @property
    def names(self) -> list[str]:
        return [*self.name.split(", "), *self.spellings, *self.synonyms, *self.foreign_names]

    @property
    def foreign_names(self) -> list[str]:
        return [name for names in (self.japanese, self.chinese) for name in names.split("、") if name]


_ENTRIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
TERMS = [Term(name, **entry) for name, entry in _ENTRIES.items()]

# The first row names the columns. In a model's call, a kernel's row takes the place of “kernel=…”.
TRANSLATIONS = (
    ("kviz", "scikit-learn", "LIBSVM"),
    ("linear", 'kernel="linear"', "-t 0"),
    ("σ, Gaussian", 'kernel="rbf", gamma=1/σ', "-t 2 -g 1/σ"),
    ("M and c, polynomial", 'kernel="poly", degree=M, coef0=c, gamma=1', "-t 1 -d M -r c -g 1"),
    ("λ, SVM", "SVC(C=1/(2*λ), kernel=…)", "-c 1/(2λ)"),
    ("λ, ridge", "KernelRidge(alpha=λ, kernel=…)", "not available"),
    ("λ, KLR", "LogisticRegression(C=1/(2*λ), fit_intercept=False) on φ(x)", "not available"),
    ("", "From version 1.10, write alpha=2*λ in place of its C.", ""),
)


def tooltips() -> dict[str, str]:
    """Each spelling that the screen should explain, and its explanation. A word may also start a sentence."""
    exact = {spelling: term.sentence for term in TERMS for spelling in term.spellings}
    words = [spelling for spelling in exact if spelling[:3].isascii() and spelling[:3].isalpha()]
    return {word[0].upper() + word[1:]: exact[word] for word in words} | exact


def _greek_name(letter: re.Match[str]) -> str:
    return unicodedata.name(letter[0]).split()[-1].lower().replace("lamda", "lambda")


def searchable(words: str) -> str:
    """The same for σ and sigma, F₁ and F1, cut-off and cutoff, and British and American spellings."""
    words = re.sub("[α-ω]", _greek_name, unicodedata.normalize("NFKC", words).casefold())
    words = re.sub(r"[-–_'’]", "", words).replace("iz", "is").replace("bour", "bor")
    return " ".join(words.split())


def _distance(term: Term, wanted: str) -> int | None:
    """0 for a whole name, 1 for a part of a name, 2 for a part of the sentence, and None for no match."""
    names = [searchable(name).replace(" ", "") for name in term.names]
    joined = wanted.replace(" ", "")
    if joined in names or joined.removesuffix("s") in names:
        return 0
    if any(joined in name for name in names):
        return 1
    return 2 if wanted in searchable(term.sentence) else None


def search(wanted: str) -> list[Term]:
    """The terms that contain these letters, with the closest matches first."""
    wanted = searchable(wanted)
    if not wanted:
        return TERMS
    distances = [_distance(term, wanted) for term in TERMS]
    return [term for rank in range(3) for term, found in zip(TERMS, distances, strict=True) if found == rank]
