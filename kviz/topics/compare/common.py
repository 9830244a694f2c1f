"""What the Compare page's tabs have in common."""

from collections.abc import Mapping

from kviz.data.wording import listed
from kviz.experiment.fit import Experiment
from kviz.metrics.ranking import Ranking
from kviz.shared_panels.measures import SPLIT_TAG
from kviz.shared_panels.surface import data_notes
from kviz.shared_panels.upload_controls import FORMATS, file_upload
from kviz.stage.nodes import grid, menu, strong, text, tile, value
from kviz.stage.protocol import Node, Panel
from kviz.topics.compare.figures import small_surface
from kviz.topics.compare.maths.standings import Standings

OWN_DATA = menu(
    "Use your own data",
    text("A table needs two columns of numbers and a column of labels."),
    text(FORMATS, tone="muted"),
    file_upload(),
    id="own_data",
)


def auc_tiles(rankings: Mapping[str, Ranking], metric: str) -> Node:
    """A model's AUC on each split. In `metric`, {split} stands for the split's name."""
    tiles = [
        tile(f"{SPLIT_TAG[split]} AUC", value(ranking.auc, metric=metric.format(split=split)))
        for split, ranking in rankings.items()
    ]
    return grid(len(tiles), *tiles)


def highest_auc(found: Standings, split: str) -> list[Node]:
    """A sentence that names every model with the highest AUC."""
    measure = f"{SPLIT_TAG[split]} AUC"
    if not (found.close or found.behind):
        return [strong("It is a tie: "), f"every model has {measure} {found.auc:.3f}. "]
    return [f"The highest {measure} is {found.auc:.3f}, for ", strong(listed(found.leaders)), ". "]


def doubt_about_lead(found: Standings) -> str:
    """How far a lead on test points can be trusted. Empty if it is clear, or if there is none."""
    if not found.close:
        return ""
    if not found.behind:
        return "This lead may be due to chance. "
    return f"The lead over {len(found.close)} of the others may be due to chance. "


def current_panel(experiment: Experiment, *, size: float = 7) -> Panel:
    points = experiment.points
    return Panel(
        name="surface",
        title="Current model",
        figure=small_surface(points, experiment.surface, experiment.rankings["train"].scores, size=size),
        headline=[None if experiment.model.converged_ else "not converged ", *data_notes(points, "train")],
        tag="training",
        alt="The current model's shaded scores and its boundary f = 0, over the training points.",
    )
