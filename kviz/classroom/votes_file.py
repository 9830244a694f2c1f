"""Download the votes: a CSV file with a line for each answer that a round of a question got."""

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
)
