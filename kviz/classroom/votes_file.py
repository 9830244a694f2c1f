"""Download the votes: a CSV file with a line for each answer that a round of a question got."""

from collections.abc import Iterator
from string import ascii_uppercase

from kviz.classroom.ballots import is_right, round_name
from kviz.data.spreadsheet import to_csv
from kviz.errors import KvizError
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data, File
from kviz.lessons.library import name_from
from kviz.stage.protocol import Event, Patch
from kviz.stage.protocol.classroom import Ballot, ClassResults

HEADER = (
    "lesson",
    "step",
    "title",
    "question",
    "round",
    "answer",
    "answer in words",
    "right",
    "votes",
    "date",
    "class",
    "question id",
)


def _rows(results: ClassResults, ballot: Ballot, round_number: int) -> Iterator[list[object]]:
    tally = dict(results["tallies"].get(round_name(ballot["id"], round_number), []))
    if not tally:
        return
    choices = ballot["choices"]
    for answer in range(len(choices)) if choices else sorted(tally):
        yield [
            results["title"],
            ballot["step"],
            ballot["title"],
            ballot["question"],
            round_number,
            *((ascii_uppercase[int(answer)], choices[int(answer)]) if choices else (answer, "")),
            "" if ballot["right"] is None else "yes" if is_right(ballot, answer) else "no",
            tally.get(answer, 0),
            results["date"],
            results["code"],
            ballot["id"],
        ]


def download_votes(event: Event, settings: Settings, data: Data) -> Patch:
    results: ClassResults = event.value
    ballots = sorted(results["ballots"], key=lambda ballot: ballot["step"])
    rows = [row for ballot in ballots for number in (1, 2) for row in _rows(results, ballot, number)]
    if not rows:
        raise KvizError("This class has no votes.")
    name = f"votes-{name_from(results['title'])}-{results['date']}.csv"
    message = "The file holds how many chose each answer, and no names. Teach → Class results reads it."
    return Patch(download=File(name, to_csv(HEADER, rows)), message=message)
