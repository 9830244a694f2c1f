"""The models without a kernel, as the screen offers them: each one's name and settings."""

from collections.abc import Callable
from dataclasses import dataclass

from kviz.experiment.setting_types import Setting, Settings
from kviz.topics.compare.maths import rivals
from kviz.topics.compare.maths.rivals import Rival

TREE_DEPTH = Setting(
    "tree.depth", label="tree depth", default=4, help="Questions in a row, at most.", low=1, high=20
)
FOREST_TREES = Setting(
    "forest.trees",
    label="forest size",
    default=50,
    help="The number of trees that vote.",
    low=1,
    high=200,
    log=True,
)
BOOST_ROUNDS = Setting(
    "boost.rounds",
    label="boost rounds",
    default=50,
    help="Trees added, each to mend the rest.",
    low=1,
    high=300,
    log=True,
)
BOOST_DEPTH = Setting(
    "boost.depth", label="boost depth", default=2, help="The depth of each boosted tree.", low=1, high=6
)
NET_UNITS = Setting(
    "net.units",
    label="net units",
    default=8,
    help="The number of tanh units in the hidden layer.",
    low=1,
    high=50,
)
NET_DECAY = Setting(
    "net.decay",
    label="net decay",
    default=0.1,
    help="Weight decay: the penalty on squared weights.",
    low=1e-4,
    high=100,
    log=True,
)
RIVAL_SETTINGS: tuple[Setting[float], ...] = (
    TREE_DEPTH,
    FOREST_TREES,
    BOOST_ROUNDS,
    BOOST_DEPTH,
    NET_UNITS,
    NET_DECAY,
)


@dataclass(frozen=True, kw_only=True)
class RivalEntry:
    title: str
    make: Callable[[Settings], Rival]
    is_quick: bool = False  # on a small sample it needs no worker


RIVALS = {
    "tree": RivalEntry(
        title="tree", make=lambda settings: rivals.tree(depth=settings[TREE_DEPTH]), is_quick=True
    ),
    "forest": RivalEntry(title="forest", make=lambda settings: rivals.forest(trees=settings[FOREST_TREES])),
    "boosted": RivalEntry(
        title="boosted trees",
        make=lambda settings: rivals.boosted(rounds=settings[BOOST_ROUNDS], depth=settings[BOOST_DEPTH]),
    ),
    "network": RivalEntry(
        title="neural network",
        make=lambda settings: rivals.network(units=settings[NET_UNITS], penalty=settings[NET_DECAY]),
    ),
}
