"""Reordering the list: drag an item, flip a label, or deal the scores out again."""

import math
from typing import Any

from kviz.errors import KvizError
from kviz.experiment.settings import Settings
from kviz.experiment.userdata import Data
from kviz.metrics.ranking import Ranking
from kviz.stage.view import Action, Event, Patch
from kviz.topics.thresholds.build_figures import list_tops
from kviz.topics.thresholds.maths.score_lists import edited
from kviz.topics.thresholds.scores import EDITS_SLOT, MAX_EDITS, edits_of, fingerprint, load_scores, unedited


def held_top(original: Ranking, data: Data) -> int | None:
    """While an item is being dragged, the list stays scrolled as it was."""
    top = edits_of(original, data).get("top")
    return top if isinstance(top, int) and 0 <= top < len(original.order) else None


def _stored(original: Ranking, steps: list[Any], checkpoint: bool = True, top: int | None = None) -> Patch:
    if len(steps) > MAX_EDITS:
        raise KvizError(f"A list keeps at most {MAX_EDITS} edits. Restore the list to go on.")
    edits = {"of": fingerprint(original), "steps": steps, "top": top}
    return Patch(data={EDITS_SLOT: edits if steps else None}, checkpoint=checkpoint)


def _move(event: Event, settings: Settings, data: Data) -> Patch:
    """One drag is one step, which each movement replaces."""
    scores = unedited(settings, data)
    original, item = scores.original, event.ids[0] - scores.first_id
    steps, top = edits_of(original, data)["steps"], held_top(original, data)
    is_new = event.phase == "start" or top is None
    steps = steps if is_new else steps[:-1]
    before = edited(original, steps) if steps else original
    if top is None:
        top = int(list_tops(before)[before.rows(settings["tau"])])
    place = min(max(top + math.floor(event.y), 0), len(before.order) - 1)
    if event.phase != "end":
        return _stored(original, [*steps, ["move", item, place]], is_new, top)
    return _stored(
        original, steps if before.order[place] == item else [*steps, ["move", item, place]], is_new
    )


def _flip(event: Event, settings: Settings, data: Data) -> Patch:
    scores = load_scores(settings, data)
    item, positive = event.ids[0] - scores.first_id, scores.ranking.positive
    if (positive == positive[item]).sum() == 1:
        kind = "positive" if positive[item] else "negative"
        raise KvizError(f"That is the only {kind}, and AUC needs both classes. Flip another item first.")
    steps = edits_of(scores.original, data)["steps"]
    return _stored(
        scores.original, steps[:-1] if steps[-1:] == [["flip", item]] else [*steps, ["flip", item]]
    )


def _reorder(event: Event, settings: Settings, data: Data) -> Patch:
    original = unedited(settings, data).original
    steps = edits_of(original, data)["steps"]
    return _stored(original, [*steps, ["random", len(steps)] if event.value == "random" else [event.value]])


ACTIONS: dict[str, Action] = {"place": _move, "flip": _flip, "order": _reorder}
