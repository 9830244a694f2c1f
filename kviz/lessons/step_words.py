"""A step's title, question and answers as plain text, for a file. Their numbers are those of its set-up."""

from collections.abc import Callable
from functools import partial

from kviz.errors import KvizError
from kviz.experiment.settings import TAU
from kviz.lessons.attempt import Attempt
from kviz.lessons.lesson import Step
from kviz.lessons.placeholders import paragraphs, said, short_text
from kviz.practice.kinds import find_kind
from kviz.stage.node_text import elements, plain
from kviz.stage.protocol import Node
from kviz.stage.protocol.sweep import Row


def one_line(node: Node, row: Row | None = None) -> str:
    return " ".join(plain(node, row).split())


def _at_start(step: Step, source: str, nodes_for: Callable[[Attempt], Node]) -> str:
    """The picture is built only if the words quote one of its numbers. If it cannot be, they stay as typed."""
    try:
        start = Attempt.fresh(step)
        nodes = nodes_for(start)
        has_number = any(node["kind"] == "value" for node in elements(nodes))
        return one_line(nodes, start.scene.row(start.settings[TAU]) if has_number else None)
    except KvizError:
        return one_line(source)


def title_words(step: Step) -> str:
    return plain(short_text(step.title, step))


def question_words(step: Step) -> str:
    """For a challenge, its task. For a problem, whose numbers differ between students, the title of its kind."""
    if step.problem:
        return find_kind(step.problem).title
    source = step.question if step.has_answer else step.task
    return _at_start(step, source, lambda start: [[*parts, " "] for parts in paragraphs(source, start)])


def answer_words(step: Step) -> list[str]:
    return [_at_start(step, answer.say, partial(said, answer)) for answer in step.answers]
