"""One sentence for each symbol and term, and our symbols in the words of other tools."""

import tomllib
from pathlib import Path
from typing import NamedTuple


class Term(NamedTuple):
    name: str
    spellings: list[str]  # those that the screen underlines, wherever they stand
    sentence: str


_ENTRIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
TERMS = [Term(name, **entry) for name, entry in _ENTRIES.items()]

# The first row names the columns. In a model's call, a kernel's row takes the place of “kernel=…”.
TRANSLATIONS = (
    ("kviz", "scikit-learn", "LIBSVM"),
    ("linear", 'kernel="linear"', "-t 0"),
    ("σ, Gaussian", 'kernel="rbf", gamma=1/σ', "-t 2 -g 1/σ"),
    ("M and c, polynomial", 'kernel="poly", degree=M, coef0=c, gamma=1', "-t 1 -d M -r c -g 1"),
    ("λ, SVM", "SVC(C=1/(2*λ), kernel=…)", "-c 1/(2λ)"),
    ("λ, ridge", "KernelRidge(alpha=λ, kernel=…)", "has no ridge"),
    ("λ, KLR", "LogisticRegression(C=1/(2*λ), fit_intercept=False) on φ(x)", "has no KLR"),
)


def tooltips() -> dict[str, str]:
    """Each spelling that the screen should explain, and its explanation. A word may also start a sentence."""
    exact = {spelling: term.sentence for term in TERMS for spelling in term.spellings}
    words = [spelling for spelling in exact if spelling[:3].isascii() and spelling[:3].isalpha()]
    return {word[0].upper() + word[1:]: exact[word] for word in words} | exact


def search(wanted: str) -> list[Term]:
    """The terms that contain these letters, with those that have them in their names first."""
    wanted = wanted.strip().casefold()
    named = [term for term in TERMS if wanted in " ".join([term.name, *term.spellings]).casefold()]
    return named + [term for term in TERMS if term not in named and wanted in term.sentence.casefold()]
