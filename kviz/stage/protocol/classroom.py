"""A live class: what the presenter's browser keeps, and what passes between it, the room and the phones."""

from typing import Literal, NotRequired, TypeAlias, TypedDict

# Each number that was sent, and how many phones sent it. A letter is its position among the answers.
Tally: TypeAlias = list[tuple[float, int]]
# By round, and then by seat. A round is named by its ballot's id, a slash, and its number.
Votes: TypeAlias = dict[str, dict[str, float]]


class Ballot(TypedDict):
    """What a step asks of a class. It holds the right answer, so no phone gets it."""

    id: str
    step: int
    title: str
    question: str
    choices: list[str]  # with none, the answer is a number
    right: tuple[float, float] | None  # the lowest and the highest right number
    setting: str  # the slider whose value is sent, if no answer is right
    label: str  # that slider's


class Phase(TypedDict):
    """How far a question has got. It takes votes while it shows only their count."""

    round: int
    shows: Literal["count", "spread", "answer"]


class ClassKeys(TypedDict):
    key: str  # whoever has it steers the class
    code: str
    lesson: str
    title: str
    idle_seconds: int  # the class ends after so long on one step


class ClassChange(TypedDict, total=False):
    starts: ClassKeys
    phases: dict[str, Phase]  # by ballot
    command: Literal["invite", "download", "end"]


class ClassPlace(TypedDict):
    """Where the presenter is."""

    lesson: str
    step: int
    ballot: str  # the id of that step's, or ""
    choices: int  # how many it has. With none, it takes any number


class Shown(ClassPlace):
    """All that a phone's picture depends on."""

    source: str | None  # the lecture's text, unless it is built in
    phases: dict[str, Phase]


class ClassState(TypedDict):
    """The part of a presenter's request that comes from the class."""

    code: str
    page: str  # the address in the presenter's browser
    phases: dict[str, Phase]
    tallies: dict[str, Tally]  # by round


class Seat(TypedDict):
    """The part of a phone's request that admits it."""

    code: str
    seat: str
    news: int  # counts the changes that it has heard of, so that no earlier reply is taken for this one


class ClassResults(TypedDict):
    """What the file of votes is made from."""

    code: str
    title: str
    date: str
    ballots: list[Ballot]
    tallies: dict[str, Tally]


class ToRoom(TypedDict, total=False):
    """The first message has the presenter's `key`, or a phone's `seat`."""

    key: str
    shown: Shown
    votes: Votes  # those that the presenter's browser has kept
    ends: bool
    seat: str
    vote: tuple[str, float]  # a round, and the answer


class FromRoom(TypedDict):
    joined: NotRequired[int]
    votes: NotRequired[Votes]  # to the presenter: the rounds that have changed
    step: NotRequired[int]  # to a phone, whenever its picture may have changed
    counted: NotRequired[dict[str, float]]  # to a phone: its own votes, by round
    refusal: NotRequired[str]
    has_ended: NotRequired[bool]
