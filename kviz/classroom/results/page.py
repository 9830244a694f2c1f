"""Class results, under Teach: the hardest questions, the results of practice, and the files."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from kviz.classroom.results import presenting
from kviz.classroom.results.adding import MAX_FILES, MAX_UNPACKED_BYTES, with_added
from kviz.classroom.results.questions import Asked, Results, Spread, results_in
from kviz.classroom.results.records import LETTERS, SLOT, ClassFile, restored, stored
from kviz.classroom.results.table import table_of
from kviz.data.limits import MAX_BYTES, MEGABYTE
from kviz.data.wording import counted
from kviz.errors import KvizError
from kviz.experiment import jobs
from kviz.experiment.setting_types import Settings
from kviz.experiment.tables import HEAVY_BYTES
from kviz.experiment.userdata import Data, File, file_in
from kviz.lessons import library
from kviz.lessons.answer_sheet import PROBLEM_ID
from kviz.lessons.lesson import Lesson
from kviz.lessons.teach import RESULTS, TEACH
from kviz.stage.controls import button, upload
from kviz.stage.nodes import present, row, span, strong, table, text, value
from kviz.stage.protocol import Event, Node, Panel, Patch, Scene
from kviz.stage.screen import Screen
from kviz.stage.view import View

_MOST_TIED = 3  # wrong answers
_UNDOABLE = "Removed. To take that back, press Undo."


def _is_heavy(kept: File | None) -> bool:
    return kept is not None and len(kept.content) > HEAVY_BYTES


def _values(spread: Spread) -> Node:
    """For a slider, which has no right answer."""
    votes = sorted((float(answer.given), answer.votes) for answer in spread.answers if answer.votes)
    ends = list(accumulate(count for _, count in votes))
    middle = [votes[bisect_right(ends, rank)][0] for rank in ((ends[-1] - 1) // 2, ends[-1] // 2)]
    low, median, high = (value(number, ".3g") for number in (votes[0][0], sum(middle) / 2, votes[-1][0]))
    return ["The values go from ", low, " to ", high, ". Their median is ", median, "."]


def _commonest_wrong(asked: Asked, spread: Spread) -> Node:
    if spread.share_right is None:
        return _values(spread)
    if spread.share_right == 1:
        return span("No answer was wrong.", tone="muted")
    if asked.question.id.startswith(PROBLEM_ID):
        return span("The problem differs between students.", tone="muted")
    if not (tied := spread.commonest_wrong):
        return span("The files have no wrong number.", tone="muted")
    lines = [
        text(
            f"({label}) {asked.words_of(label)}" if label in LETTERS else label,
            span(f" · {counted(count, 'student')}".replace(" s", "\u00a0s"), tone="muted"),
        )
        for label, count in tied[:_MOST_TIED]
    ]
    others = len(tied) - len(lines)
    return [*lines, text(f"and {others} more, each as often", tone="muted") if others else None]


def _share(spread: Spread, metric: str) -> Node:
    return "" if spread.share_right is None else strong(value(spread.share_right, ".0%", metric=metric))


def _second_round(asked: Asked) -> Node:
    second = asked.round(2)
    if not second.answered:
        return ""
    if second.share_right is None:
        return [f"{counted(second.answered, 'value')}. ", _values(second)]
    return [_share(second, "share_right_again"), " right of ", value(second.answered, "d")]


def _question_row(asked: Asked, lessons: Sequence[Lesson], *, has_rounds: bool) -> list[Node]:
    question, first = asked.question, asked.round(1)
    source = f"class {asked.class_code}, {asked.given[0].answer.date}" if asked.class_code else "homework"
    about = [
        text(strong(question.title)),
        text(question.words) if question.words else None,
        text(f"{question.lesson} · step {question.step} · {source}", tone="muted"),
    ]
    return [
        about,
        value(first.answered, "d", metric="answered"),
        _share(first, "share_right"),
        *([_second_round(asked)] if has_rounds else []),
        _commonest_wrong(asked, first) if first.answered else "",
        presenting.present_button(asked, lessons),
    ]


def _questions_panel(questions: Sequence[Asked], data: Data) -> Panel:
    lessons = [*library.loaded(data), *library.built_in().values(), *library.lectures().values()]
    has_rounds = any(asked.round(2).answered for asked in questions)
    header = [
        "Question",
        "Answered",
        "Right",
        *(["Round 2"] if has_rounds else []),
        "Commonest wrong answer",
        "",
    ]
    rows = [_question_row(asked, lessons, has_rounds=has_rounds) for asked in questions]
    body = [table(header, rows, prose=True) if rows else text("These files have no answer to a step yet.")]
    if any(not one.answer.question.id for asked in questions for one in asked.given):
        body.append(
            text(
                "Files from an earlier kviz do not have the words of their questions. They are matched by the "
                "titles of the lesson and the step, so kviz may not notice that a question was changed since.",
                tone="muted",
            )
        )
    return Panel(name="questions", title="The hardest questions first", body=body)


def _practice_panel(kinds: Sequence[Asked]) -> Panel:
    rows = [
        [
            strong(asked.question.title),
            value(len({one.student for one in asked.given}), "d"),
            value(asked.round(1).answered, "d"),
            _share(asked.round(1), "practice_right"),
        ]
        for asked in kinds
    ]
    header = ["Kind of problem", "Students", "Problems", "Right first time"]
    return Panel(
        name="practice", title="Practice, with the hardest first", body=[table(header, rows, prose=True)]
    )


def _file_row(file: ClassFile, position: int, results: Results, kept: File) -> list[Node]:
    right = sum(bool(answer.is_right) for answer in file.answers)
    facts = [
        "the votes of a class" if file.is_votes else file.student or "no name",
        file.answers[0].date if file.answers else "",
        "" if file.is_votes else f"{right} of {len(file.answers)} right",
    ]
    note = results.counted.notes.get(position)
    about = [
        text(strong(file.name)),
        None if file.fault else text(" · ".join(filter(None, facts)), tone="muted"),
        text(note, tone="bad" if file.fault else "warn") if note else None,
    ]
    return [about, button("Remove", "results.remove", (kept.content_id, position), help=file.name, once=True)]


def _files_panel(results: Results, kept: File) -> Panel:
    """Those with a note come first."""
    notes, left_out = results.counted.notes, results.counted.left_out
    order = sorted(range(len(results.files)), key=lambda at: (at not in left_out, at not in notes))
    rows = [_file_row(results.files[position], position, results, kept) for position in order]
    clearing = button(
        "Remove the files that are not counted", "results.remove", (kept.content_id, *left_out), id="clear"
    )
    body = [table([], rows, prose=True), row(clearing) if left_out else None]
    return Panel(name="files", title="Files", body=present(body))


def _summary(results: Results) -> list[Node]:
    classes = len({asked.class_code for asked in results.questions} - {""})
    students, notes, left_out = len(results.counted.students), results.counted.notes, results.counted.left_out
    counts = [
        *(
            strong(value(students, "d", metric="students")),
            " student" if students == 1 else " students",
            " and ",
        ),
        *(strong(value(classes, "d", metric="classes")), " live class" if classes == 1 else " live classes"),
        f", from {counted(len(results.files), 'file')}. ",
    ]
    if left_out:
        counts.append(span(f"kviz left out {counted(len(left_out), 'file')}. ", tone="bad"))
    if notes:
        counts.append(span(f"Read the note on {counted(len(notes), 'file')}, under “Files”.", tone="warn"))
    return [text(*counts)]


def _adding_panel(summary: Sequence[Node], *, has_files: bool, can_export: bool) -> Panel:
    removal = Patch(data={SLOT: None}, message=_UNDOABLE)
    buttons = row(
        upload("Add files", "results.add", "Choose any number of files, or a zip of them", many=True),
        button("Download the table", "results.table", help="One CSV file", disabled=not can_export),
        button("Remove all files", removal, id="remove_all", disabled=not has_files),
    )
    how = [
        text(
            "Add the files that your students got from “Download my answers”, a zip of them, or the votes of a "
            "live class. This browser keeps them until you remove them. No link or saved work holds them."
        ),
        text(
            f"The limit is {MAX_FILES:,} files in all. At one time you can add {MAX_BYTES // MEGABYTE} MB, "
            f"which may unpack to {MAX_UNPACKED_BYTES // MEGABYTE} MB.",
            tone="muted",
        ),
    ]
    caution = text(
        "The answers are self-reported, and a student can edit them. Use them to see where the class has "
        "trouble, and not for grades. A student's first answer is the one that counts.",
        tone="muted",
    )
    return Panel(name="adding", title="Class results", body=[*(summary or how), buttons, caution])


def _build(settings: Settings, data: Data) -> Scene:
    kept = file_in(data, SLOT)
    try:
        results = jobs.result(results_in, kept, heavy=_is_heavy(kept))
    except jobs.TryAgain:
        raise
    except KvizError as error:
        panel = _adding_panel([text(str(error), tone="bad")], has_files=True, can_export=False)
        return Scene(panels=[panel], areas=["adding"], form="page")
    if kept is None:
        return Scene(
            panels=[_adding_panel([], has_files=False, can_export=False)], areas=["adding"], form="page"
        )
    practice = [asked for asked in results.questions if asked.is_practice]
    panels = [
        _adding_panel(_summary(results), has_files=True, can_export=bool(results.questions)),
        _questions_panel([asked for asked in results.questions if not asked.is_practice], data),
        _files_panel(results, kept),
        *([_practice_panel(practice)] if practice else []),
    ]
    return Scene(
        panels=panels,
        areas=["adding adding", "questions files", "questions practice" if practice else "questions ."],
        columns="minmax(0, 2.3fr) minmax(0, 1fr)",
        rows="auto auto 1fr",
        form="page",
    )


def _add(event: Event, settings: Settings, data: Data) -> Patch:
    return Patch(data={SLOT: jobs.result(with_added, file_in(data, SLOT), event.uploaded())})


def _without(kept: File, positions: Sequence[int]) -> File | None:
    return stored([file for position, file in enumerate(restored(kept)) if position not in positions])


def _remove(event: Event, settings: Settings, data: Data) -> Patch:
    """Positions are those of one list of files, which the event names."""
    (listed, *positions), kept = event.value, file_in(data, SLOT)
    if kept is None or kept.content_id != listed:
        raise KvizError("The list of files has just changed, so nothing was removed. Try again.")
    return Patch(
        data={SLOT: jobs.result(_without, kept, positions, heavy=_is_heavy(kept))}, message=_UNDOABLE
    )


def _table_file(kept: File | None) -> File:
    return File("class-results.csv", table_of(results_in(kept)))


def _download(event: Event, settings: Settings, data: Data) -> Patch:
    kept = file_in(data, SLOT)
    message = "Downloaded. It holds every answer, with the names of the students and of their files."
    return Patch(download=jobs.result(_table_file, kept, heavy=_is_heavy(kept)), message=message)


CLASS_RESULTS = View(
    name=TEACH.name,
    title=TEACH.title,
    screens=Screen(build=_build),
    settings=TEACH.settings,
    actions={
        "results.add": _add,
        "results.remove": _remove,
        "results.table": _download,
        presenting.ACTION: presenting.present_step,
    },
    tools=lambda settings, data: [button("‹ Teach", Patch({RESULTS.name: None}), id="to_teach")],
    uses_points=lambda settings: False,
    shows_work=False,
    place=RESULTS.name,
    link_keys=lambda settings: [RESULTS.name],
)
