"""Puts the student's own numbers into a lesson's text, wherever it says {auc} or {start.recall:.2f}."""

import re
from functools import partial

from kviz.data.wording import quoted
from kviz.errors import KvizError
from kviz.experiment.settings import TAU
from kviz.lessons.attempt import START, Attempt
from kviz.lessons.conditions import NAME
from kviz.lessons.lesson import Answer, Step
from kviz.stage import markdown
from kviz.stage.nodes import strong, text, value
from kviz.stage.number_formats import tau_text
from kviz.stage.protocol import Node
from kviz.stage.sweep import TAU_SHOWN

_PLACE = re.compile(rf"\{{({NAME})(?::(d|\.[0-9][f%]|\.[1-9]g))?\}}")
_MEANT_AS_PLACE = re.compile(rf"\{{\s*({NAME})\s*(?:[:!]\s*[^{{}}\s]*\s*)?\}}")
_SIGN = re.compile(" ([=≥≤+−]) ")  # a line does not break at these


def check_places(source: str) -> None:
    """Raise a KvizError for a placeholder that `filled` would leave in the text as it is."""
    for found in _MEANT_AS_PLACE.finditer(source):
        if not _PLACE.fullmatch(found[0]):
            name = found[1]
            raise KvizError(
                f"The placeholder {quoted(found[0])} is not valid. Write {{{name}}}, or add a format with no "
                f"blanks: {{{name}:.2f}}, {{{name}:.3g}}, {{{name}:.1%}} or {{{name}:d}}."
            )


def number(attempt: Attempt, name: str, form: str | None = None) -> Node:
    """The value under that name, following τ if it does so on the view. τ has one form on every screen."""
    if name == TAU.name:
        return value(TAU_SHOWN)
    if name == START + TAU.name:
        return tau_text(attempt.start.scene.row(attempt.start.settings[TAU]))
    readout = attempt.readout(name)
    if isinstance(readout.value, bool):
        return "on" if readout.value else "off"
    return readout.value if isinstance(readout.value, str) else value(readout.value, form or readout.form)


def _filled_words(words: str, attempt: Attempt) -> list[Node]:
    """{{x}} gives {x}, unless x is the name of a number."""
    parts = _PLACE.split(_SIGN.sub("\u00a0\\1\u00a0", words))
    nodes: list[Node] = [parts[0]]
    for name, form, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        is_doubled = str(nodes[-1]).endswith("{") and after.startswith("}")
        if is_doubled and name.removeprefix(START) not in attempt.readouts:
            nodes += [name, after]
        else:
            nodes += [strong(number(attempt, name, form)), after]
    return nodes


def filled(source: str, attempt: Attempt) -> list[Node]:
    """The parts of a text that goes on within one paragraph."""
    if not attempt.step.is_markdown:
        return _filled_words(re.sub(r"[ \t\r\n]+", " ", source).strip(), attempt)
    first, *others = paragraphs(source, attempt) or [[]]
    return [*first, *(text(*parts) for parts in others)]


def said(answer: Answer, attempt: Attempt) -> list[Node]:
    """The parts of an answer. It is one line, so "0." and "- 1" are not lists."""
    if attempt.step.is_markdown:
        return markdown.line(answer.say, partial(_filled_words, attempt=attempt))
    return filled(answer.say, attempt)


def paragraphs(source: str, attempt: Attempt) -> list[list[Node]]:
    """The parts of each paragraph. An empty line starts a new one."""
    if attempt.step.is_markdown:
        return markdown.paragraphs(source, partial(_filled_words, attempt=attempt))
    return [filled(part, attempt) for part in re.split(r"\n\s*\n", source) if part.strip()]


def short_text(source: str, step: Step) -> list[Node]:
    """A title or a label. It may hold formulas, but no placeholders, and "1. Start" is not a list."""
    return markdown.line(source) if step.is_markdown else [source]
