"""The models without a kernel, as the screen offers them: each one's name and settings."""

from collections.abc import Callable
from dataclasses import dataclass

from kviz.experiment.setting_types import Setting, Settings
from kviz.topics.compare.maths import rivals
from kviz.topics.compare.maths.rivals import Rival

TREE_DEPTH = Setting(
    "tree.depth",
    label="tree depth",
    default=4,
    help="The most questions that the tree may ask about one point.",
    ends=("simple", "flexible"),
    low=1,
    high=20,
)
FOREST_TREES = Setting(
    "forest.trees",
    label="forest size",
    title="number of trees",
    default=50,
    help="The number of trees that the forest averages.",
    ends=("one tree", "many trees"),
    low=1,
    high=200,
    log=True,
)
BOOST_ROUNDS = Setting(
    "boost.rounds",
    label="boost rounds",
    title="number of trees",
    default=50,
    help="The number of boosted trees. Each reduces the errors of those before it.",
    ends=("one tree", "many trees"),
    low=1,
    high=300,
    log=True,
)
BOOST_DEPTH = Setting(
    "boost.depth",
    label="boost depth",
    title="depth of each tree",
    default=2,
    help="The depth of each boosted tree.",
    ends=("simple", "flexible"),
    low=1,
    high=6,
)
NET_UNITS = Setting(
    "net.units",
    label="net units",
    title="hidden units",
    default=8,
    help="The number of tanh units in the hidden layer.",
    ends=("simple", "flexible"),
    low=1,
    high=50,
)
NET_DECAY = Setting(
    "net.decay",
    label="net decay",
    title="weight decay",
    default=0.1,
    help="How strongly the network's large weights are penalised.",
    ends=("larger weights", "smaller weights"),
    low=1e-4,
    high=100,
    log=True,
)
_STRAIGHT = "is made of horizontal and vertical lines"


@dataclass(frozen=True, kw_only=True)
class RivalEntry:
    title: str
    full_title: str
    boundary: str  # ends the sentence “Its boundary …”
    settings: tuple[Setting[float], ...]
    make: Callable[[Settings], Rival]
    is_quick: bool = False  # on a small sample it needs no worker


RIVALS = {
    "tree": RivalEntry(
        title="tree",
        full_title="decision tree",
        boundary=_STRAIGHT,
        settings=(TREE_DEPTH,),
        make=lambda settings: rivals.tree(depth=settings[TREE_DEPTH]),
        is_quick=True,
    ),
    "forest": RivalEntry(
        title="forest",
        full_title="random forest",
        boundary=_STRAIGHT,
        settings=(FOREST_TREES,),
        make=lambda settings: rivals.forest(trees=settings[FOREST_TREES]),
    ),
    "boosted": RivalEntry(
        title="boosted trees",
        full_title="boosted trees",
        boundary=_STRAIGHT,
        settings=(BOOST_ROUNDS, BOOST_DEPTH),
        make=lambda settings: rivals.boosted(rounds=settings[BOOST_ROUNDS], depth=settings[BOOST_DEPTH]),
    ),
    "network": RivalEntry(
        title="neural network",
        full_title="neural network",
        boundary="is smooth",
        settings=(NET_UNITS, NET_DECAY),
        make=lambda settings: rivals.network(units=settings[NET_UNITS], penalty=settings[NET_DECAY]),
    ),
}
RIVAL_SETTINGS = tuple(setting for entry in RIVALS.values() for setting in entry.settings)
RIVAL = Setting(
    "others.model",
    label="compare with",
    default="tree",
    help="The model that the simple screen shows beside your kernel model.",
    options={name: entry.full_title for name, entry in RIVALS.items()},
)
