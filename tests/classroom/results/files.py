"""Makes the files that a class hands in, and does the browser's part for Class results."""

import io
import json
import zipfile

from kviz.classroom import votes_file
from kviz.classroom.results.adding import with_added
from kviz.classroom.results.questions import results_in
from kviz.data.spreadsheet import to_csv
from kviz.experiment.userdata import File
from kviz.lessons.answer_sheet import FIRST_COLUMNS, HEADER

WORDS = {"A": "It rises.", "B": "It falls, because σ is small.", "C": "It stays."}


def answers(letters, name="", browser="b1", *, has_words=True):
    """One letter for each step, of which A is right. A dash is no answer."""
    rows = [
        [
            *("Week 1", step, f"Width σ {step}"),
            *(("none recorded", "") if letter == "-" else (letter, "yes" if letter == "A" else "no")),
            *(
                "no goal",
                name,
                "2026-03-04",
                f"Question {step}?",
                WORDS.get(letter, ""),
                f"step.{step}e5",
                browser,
            ),
        ]
        for step, letter in enumerate(letters, 1)
    ]
    return to_csv(HEADER, rows) if has_words else to_csv(FIRST_COLUMNS, [row[:6] for row in rows])


def old_answers(letters):
    return answers(letters, has_words=False)


def votes(*lines, lesson="Week 1", step=1, title="Width σ 1", question="Question 1?", code="KXPT", id="q1.1"):
    """Each line has the round, the answer, its words, whether it is right, and its votes."""
    return to_csv(
        votes_file.HEADER, [[lesson, step, title, question, *x, "2026-03-04", code, id] for x in lines]
    )


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def bundle(files):
    """As web/files.js makes it, from pairs of a name and a content."""
    listing = json.dumps([[name, len(content)] for name, content in files]).encode()
    return File("files", b"kviz-bundle\n" + listing + b"\n" + b"".join(content for _, content in files))


def kept_of(*batches):
    """Each batch is chosen at once. A content without a name gets its number."""
    kept = None
    for batch in batches:
        named = [one if isinstance(one, tuple) else (f"{n}.csv", one) for n, one in enumerate(batch, 1)]
        kept = with_added(kept, bundle(named))
    return kept


def results_of(*batches):
    return results_in(kept_of(*batches))


def figures(results):
    """For each question: its step, how many answered, the share right, and the commonest wrong answers."""
    rounds = [(asked.question.step, asked.round(1)) for asked in results.questions]
    return [(step, one.answered, one.share_right, one.commonest_wrong) for step, one in rounds]
