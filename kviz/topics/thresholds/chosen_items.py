"""What the Pairs tab says about the chosen item, or the chosen pair."""

import numpy as np

from kviz.stage.controls import button
from kviz.stage.nodes import grid, span, strong, text, tile, value
from kviz.stage.number_formats import form_that_separates
from kviz.stage.protocol import Node, Panel, Patch
from kviz.stage.protocol.nodes import ColourTone
from kviz.topics.thresholds.maths.pairs import pairs_lost, partners
from kviz.topics.thresholds.scores import Scores

KINDS_OF_PAIR: dict[str, ColourTone] = {"in order": "good", "tied": "warn", "out of order": "bad"}


def item_name(scores: Scores, item: int) -> Node:
    lights = [scores.first_id + int(item)]
    if scores.ranking.positive[item]:
        return span(f"▲ {scores.name(item)}", tone="positive", lights=lights)
    return span(f"● {scores.name(item)}", tone="negative", lights=lights)


def pair_words(scores: Scores, positive: int, negative: int) -> list[Node]:
    high, low = scores.direction.sign * scores.ranking.scores[[positive, negative]]
    if high > low:
        kind, credit = "in order", "1"
    elif high < low:
        kind, credit = "out of order", "0"
    else:
        kind, credit = "tied", "½"
    return [strong(span(kind, tone=KINDS_OF_PAIR[kind])), f", so it counts {credit}."]


def auc_share(share: float) -> Node:
    """A share of the AUC, written with two digits and no exponent."""
    return value(share, f".{1 - int(np.floor(np.log10(share)))}f" if share else "d")


def _about_pair(scores: Scores, positive: int, negative: int) -> list[Node]:
    both = scores.ranking.scores
    form = form_that_separates(both[positive], both[negative], ".4g")

    def score_tile(item: int, kind: ColourTone) -> Node:
        score = value(both[item], form, metric=f"chosen_{kind}")
        return tile(item_name(scores, item), score, tone=kind)

    return [
        grid(2, score_tile(positive, "positive"), score_tile(negative, "negative")),
        text("This pair is ", *pair_words(scores, positive, negative)),
    ]


def _about_item(scores: Scores, item: int) -> list[Node]:
    ranking = scores.ranking
    tiles = [
        tile(kind, value(len(others), "d", metric="chosen_" + kind.replace(" ", "_")), tone=tone)
        for (kind, tone), others in zip(KINDS_OF_PAIR.items(), partners(ranking, item), strict=True)
    ]
    lost = pairs_lost(ranking)[item] / ranking.pairs.total
    score = value(ranking.scores[item], ".4g")
    words = [" has the score ", score, ". Its wrong pairs lower AUC by ", auc_share(lost), "."]
    return [grid("1fr 1fr 1.25fr", *tiles), text(item_name(scores, item), *words)]


def chosen_panel(scores: Scores, chosen: list[int], *, clear: Patch) -> Panel:
    if not chosen:
        hint = "Click a cell to see its two items. Click a ▲ or ● beside the cells to see all its pairs."
        return Panel(name="chosen", title="Chosen pair", body=[text(hint, tone="muted")])
    body = _about_pair(scores, *chosen) if len(chosen) == 2 else _about_item(scores, chosen[0])
    title = "Chosen pair" if len(chosen) == 2 else "Chosen item"
    return Panel(name="chosen", title=title, body=body, headline=[button("Clear", clear, id="clear_chosen")])
