"""Writes variants of the numerical kinds of problem as Moodle XML."""

import html
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from xml.dom.minidom import Document, Element

import numpy as np
from markdown_it import MarkdownIt
from markdown_it.token import Token

from kviz.data.wording import counted, quoted
from kviz.practice.kind import Kind, different_variants
from kviz.practice.kinds import TOPICS, numerical_kinds
from kviz.practice.problem import Problem
from kviz.stage.markdown import tree

MAX_VARIANTS = 100
SIGNATURE = "Practice problems written by kviz"  # in a comment at the top of the file
# Moodle takes whatever follows a number for a unit, so it would mark 5/6 as 5, and 83% as 83.
HOW_TO_TYPE = "Type a whole number or a decimal number. Do not type a fraction or a percentage."
_DECIMALS = 10


class Export(NamedTuple):
    content: bytes
    description: str  # what it holds


def _formula(renderer: Any, tokens: Sequence[Token], index: int, *unused: Any) -> str:
    """In the delimiters that Moodle's MathJax filter reads by default."""
    token = tokens[index]
    form = r"\({}\)" if token.type == "math_inline" else r"\[{}\]"
    return form.format(html.escape(token.content, quote=False))


_HTML = MarkdownIt("zero")  # it only renders. kviz's own parser reads the text, as it does for the screen
_HTML.add_render_rule("math_inline", _formula)
_HTML.add_render_rule("math_inline_double", _formula)


def as_html(source: str) -> str:
    """On one line, because an XML parser may pass a line's end on by itself, and Moodle then drops it."""
    return _HTML.renderer.render(tree(source).to_tokens(), _HTML.options, {}).strip().replace("\n", " ")


def _number(number: float) -> str:
    """Moodle reads only the ASCII minus. It marks an exact answer strictly, so a float's noise is rounded off."""
    return np.format_float_positional(round(number, _DECIMALS) + 0.0, trim="-")


class _Quiz:
    def __init__(self) -> None:
        self.document = Document()
        self.document.appendChild(self.document.createComment(f" {SIGNATURE} "))
        self.root = self.document.appendChild(self.document.createElement("quiz"))

    def _add(self, parent: Element, tag: str, words: str = "", **attributes: str) -> Element:
        element = parent.appendChild(self.document.createElement(tag))
        for name, value in attributes.items():
            element.setAttribute(name, value)
        if words:
            element.appendChild(self.document.createTextNode(words))
        return element

    def _add_text(self, parent: Element, tag: str, words: str, **attributes: str) -> None:
        """As CDATA, because Moodle's importer drops a blank that stands between two XML entities."""
        holder = self._add(self._add(parent, tag, **attributes), "text")
        holder.appendChild(self.document.createCDATASection(words))

    def _add_markdown(self, parent: Element, tag: str, *paragraphs: str) -> None:
        self._add_text(parent, tag, "".join(map(as_html, paragraphs)), format="html")

    def add_category(self, kind: Kind) -> None:
        names = ["$course$", "top", "kviz", TOPICS[kind.topic], kind.title]
        path = "/".join(name.replace("/", "//") for name in names)
        self._add_text(self._add(self.root, "question", type="category"), "category", path)

    def add_question(self, name: str, problem: Problem) -> None:
        question = self._add(self.root, "question", type="numerical")
        self._add_text(question, "name", name)
        rules = f"{problem.precision} {HOW_TO_TYPE}"
        self._add_markdown(question, "questiontext", problem.text, problem.question, rules)
        self._add_markdown(question, "generalfeedback", problem.solution)
        self._add(question, "defaultgrade", "1")
        answers = [  # Moodle takes the first that matches, and * matches any number
            (_number(problem.answer), "100", "That is right."),
            *((_number(slip.value), "0", slip.why) for slip in problem.slips),
            ("*", "0", "That is not right."),
        ]
        for number, percent, feedback in answers:
            answer = self._add(question, "answer", fraction=percent)
            self._add(answer, "text", number)
            self._add(answer, "tolerance", _number(problem.tolerance))
            self._add_markdown(answer, "feedback", feedback)


def build_export(names: Sequence[str], count: int) -> Iterator[tuple[float, Export | None]]:
    """A job. It yields its progress, and at the end the file with `count` variants of each named kind."""
    quiz, kinds, total, notes = _Quiz(), numerical_kinds(names), 0, []
    for done, kind in enumerate(kinds):
        yield done / len(kinds), None
        variants = different_variants(kind, count)
        quiz.add_category(kind)
        for seed, problem in variants.items():
            quiz.add_question(f"{kind.title} (kind {kind.name}, seed {seed})", problem)
        total += len(variants)
        if len(variants) < count:
            notes.append(
                f"kviz found only {counted(len(variants), 'different variant')} of {quoted(kind.title)}."
            )
    summary = f"The file has {counted(total, 'question')} of {counted(len(kinds), 'kind')}."
    yield 1.0, Export(quiz.document.toprettyxml("  ", encoding="UTF-8"), " ".join([summary, *notes]))
