"""A whole lesson on paper: each step's words beside its picture, with or without the answers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, cast

from kviz.errors import KvizError
from kviz.experiment import jobs
from kviz.experiment.setting_types import Setting, Settings
from kviz.experiment.settings import TAU
from kviz.experiment.userdata import Data
from kviz.lessons import library
from kviz.lessons.attempt import Attempt, solution
from kviz.lessons.card import chosen_controls, lead, letter_of
from kviz.lessons.ending import RULES_TITLE, rules_of
from kviz.lessons.placeholders import filled, number, paragraphs, said, short_text
from kviz.lessons.places import HANDOUT, LESSON, TO_TEACH
from kviz.lessons.progress import Mark
from kviz.lessons.worked_step import WorkedCard
from kviz.practice import showing
from kviz.stage.controls import button, toggle
from kviz.stage.frozen import frozen_panel
from kviz.stage.layout import strip_of
from kviz.stage.node_text import elements
from kviz.stage.nodes import heading, present, strong, text
from kviz.stage.protocol import Node, Panel, Patch, Scene
from kviz.stage.screen import Screen
from kviz.stage.typesetting import check_amount
from kviz.stage.view import View

ANSWERS = Setting(
    "answers",
    label="with the answers",
    default=False,
    help="Add the correct answers, their explanations, and the pictures of the solutions.",
)
_STRIP_HEIGHT = "9em"


class _Block(NamedTuple):
    """Words, and the panels that stand beside them. The one named `strip` is low and wide."""

    panels: Sequence[Panel]  # the words come first
    strip: str | None = None


def _paragraphs(source: str, attempt: Attempt) -> list[Node]:
    return [text(*parts) for parts in paragraphs(source, attempt)]


def _slider_values(attempt: Attempt) -> Node:
    """Paper has no sliders, so a line says where they stand in the picture."""
    parts: list[Node] = []
    for control in elements(chosen_controls(attempt.step, attempt.nodes)):
        if control["kind"] == "slider" or control["kind"] == "threshold":
            parts += [", " if parts else "In the picture: ", control["label"], "\u00a0=\u00a0"]
            parts.append(number(attempt, control["setting"]))
    return text(*parts, ".", tone="muted") if parts else None


def _block(name: str, words: Sequence[Node], attempt: Attempt, *, holds_back: bool = False) -> _Block:
    step, row = attempt.step, attempt.scene.row(attempt.settings[TAU])
    status = text(*attempt.scene.status) if step.status and attempt.scene.status and not holds_back else None
    pictures = attempt.panels((holds_back and step.first_panels) or step.panels)
    panels = [
        Panel(name=name, body=present([*words, None if holds_back else _slider_values(attempt), status])),
        *(replace(panel, name=f"{name}-{panel.name}") for panel in pictures),
    ]
    strip = strip_of(attempt.scene)
    has_strip = len(pictures) > 1 and any(panel.name == strip and panel.figure for panel in pictures)
    return _Block([frozen_panel(panel, row) for panel in panels], f"{name}-{strip}" if has_strip else None)


def _task(attempt: Attempt) -> list[Node]:
    step = attempt.step
    task = text(lead("Try it."), *filled(step.task, attempt)) if step.task else None
    return [task, *(text("○ ", *short_text(goal, step)) for goal in step.goals if not step.answers)]


def _asking(attempt: Attempt) -> list[Node]:
    """All that a student reads before answering. A step that asks nothing has its explanation too."""
    step = attempt.step
    return [
        *_paragraphs(step.text, attempt),
        text(strong(*filled(step.question, attempt))) if step.answers else None,
        *(text(lead(letter_of(index)), *said(answer, attempt)) for index, answer in enumerate(step.answers)),
        *([] if step.answers else _task(attempt)),
        *([] if step.asks else _paragraphs(step.explain, attempt)),
    ]


def _answering(start: Attempt, solved: Attempt) -> list[Node]:
    step = start.step
    right = [
        text(lead(f"✓ {letter_of(index)}", "good"), *said(answer, start))
        for index, answer in enumerate(step.answers)
        if answer.right
    ]
    reasons = [
        text(lead(letter_of(index), "good" if answer.right else "bad"), *filled(answer.why, solved))
        for index, answer in enumerate(step.answers)
        if answer.why
    ]
    task = _task(start) if step.answers else []  # as on screen, it comes after the prediction
    return [*right, *task, *_paragraphs(step.explain, solved), *reasons]


def _worked_blocks(attempt: Attempt, name: str, opening: list[Node], *, with_answers: bool) -> list[_Block]:
    """A problem is the one that a class is shown."""
    step, worked = attempt.step, WorkedCard(attempt, Mark(), onward=None, is_revealed=with_answers)
    problem, words = worked.problem, [*opening, *_paragraphs(step.text, attempt), *worked.asking()]
    if with_answers:
        words += [
            *showing.paragraphs(problem.solution),
            showing.answer_line(problem),
            *_paragraphs(step.explain, attempt),
            *_task(attempt),
        ]
    if step.number:
        return [_block(name, words, attempt, holds_back=not with_answers)]
    pictures = [
        replace(panel, name=f"{name}-{panel.name}")
        for panel in showing.pictures(problem, is_solved=with_answers)
    ]
    return [_Block([frozen_panel(panel, {}) for panel in (Panel(name=name, body=present(words)), *pictures)])]


def _step_blocks(attempt: Attempt, step_number: int, *, with_answers: bool) -> list[_Block]:
    step, name = attempt.step, f"step{step_number}"
    check_amount(step.formulas)
    title = heading(f"{step_number}. ", *short_text(step.title, step))
    if step.is_worked:
        return _worked_blocks(attempt, name, [title], with_answers=with_answers)
    words = [title, *_asking(attempt)]
    if not (step.asks and with_answers):
        return [_block(name, words, attempt, holds_back=bool(step.answers))]
    if not (step.solution or step.press):
        return [_block(name, [*words, *_answering(attempt, attempt)], attempt)]
    solved = solution(step)
    answer = [heading(f"The answer to {step_number}"), *_answering(attempt, solved)]
    return [
        _block(name, words, attempt, holds_back=bool(step.answers)),
        _block(f"answer{step_number}", answer, solved),
    ]


def _lines(block: _Block) -> list[tuple[str, str]]:
    """A block's rows of the grid, with their heights. The words span them all, so they stay on one page."""
    words, *others = (panel.name for panel in block.panels)
    beside = [name for name in others if name != block.strip] or [words]
    pairs = [beside[start : start + 2] for start in range(0, len(beside), 2)]
    lines = [(f"{words} {pair[0]} {pair[-1]}", "auto") for pair in pairs]
    if block.strip:
        lines.append((f"{words} {block.strip} {block.strip}", _STRIP_HEIGHT))
    return lines


def build_handout(name: str, data: Data, with_answers: bool) -> Iterator[tuple[float, Scene | None]]:
    """A job. It yields its progress, and at the end the scene."""
    lesson = library.find_lesson(name, data)
    summary = [text(lesson.summary)] if lesson.summary else []
    blocks = [_Block([Panel(name="heading", title=lesson.title, body=summary)])]
    for step_number, step in enumerate(lesson.steps, 1):
        try:
            blocks += _step_blocks(Attempt.fresh(step), step_number, with_answers=with_answers)
        except KvizError as error:
            words = [heading(f"{step_number}. {step.title}"), text(str(error), tone="warn")]
            blocks.append(_Block([Panel(name=f"step{step_number}", body=words)]))
        yield step_number / (len(lesson.steps) + 1), None
    if lesson.rules and with_answers:  # they answer the lesson's predictions
        blocks.append(
            _Block([frozen_panel(Panel(name="rules", body=[heading(RULES_TITLE), *rules_of(lesson)]), {})])
        )
    areas, heights = zip(*(line for block in blocks for line in _lines(block)), strict=True)
    panels = [panel for block in blocks for panel in block.panels]
    yield (
        1.0,
        Scene(panels=panels, areas=areas, columns="1.15fr 1fr 1fr", rows=" ".join(heights), form="paper"),
    )


def _build(name: str, settings: Settings, data: Data) -> Scene:
    own = {slot: source for slot, source in data.items() if slot == library.slot_of(name)}
    return cast(Scene, jobs.result(build_handout, name, own, settings[ANSWERS]))


def _tools(settings: Settings, data: Data) -> list[Node]:
    return [
        button("‹ Teach", TO_TEACH, id="to_teach"),
        toggle(ANSWERS),
        button("Print", Patch(prints=True), id="print", primary=True),
    ]


def handout_view(name: str) -> View:
    return View(
        name="lessons",
        title="Learn",
        screens=Screen(build=partial(_build, name)),
        settings=[LESSON, HANDOUT, ANSWERS],
        slots=[library.slot_of(name)],
        tools=_tools,
        uses_points=lambda settings: False,
        shows_work=False,
        place=f"{name}/handout",
        link_keys=lambda settings: [
            LESSON.name,
            HANDOUT.name,
            *([ANSWERS.name] if settings[ANSWERS] else []),
        ],
    )
