"""Ranking against scikit-learn, for the ROC curve, AUC and average precision: `python -m benchmarks.ranking`.

It exits with an error if the two disagree, or if Ranking is the slower at any size.
"""

import sys
from functools import partial
from timeit import repeat

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

from kviz.arrays import Vector
from kviz.metrics.ranking import Ranking

Results = tuple[Vector, Vector, float, float]


def with_kviz(y: Vector, scores: Vector) -> Results:
    ranking = Ranking(y, scores)
    return ranking.table["fpr"], ranking.table["recall"], ranking.auc, ranking.average_precision


def with_scikit_learn(y: Vector, scores: Vector) -> Results:
    fpr, recall, _ = roc_curve(y, scores, drop_intermediate=False)
    return fpr, recall, roc_auc_score(y, scores), average_precision_score(y, scores)


def main() -> None:
    print("| scores | distinct | Ranking | scikit-learn | times faster |\n|--:|--:|--:|--:|--:|")
    ratios = []
    for n, decimals in ((400, 15), (20_000, 15), (200_000, 15), (200_000, 1)):
        random = np.random.RandomState(0)
        y = (random.rand(n) < 0.3).astype(int)
        scores = (random.randn(n) + y).round(decimals)
        runs = [partial(method, y, scores) for method in (with_kviz, with_scikit_learn)]
        for result, reference in zip(*(run() for run in runs), strict=True):
            np.testing.assert_allclose(result, reference, atol=1e-12)
        ours, theirs = (1000 * min(repeat(run, number=1, repeat=7)) for run in runs)
        ratios.append(theirs / ours)
        print(f"| {n:,} | {len(np.unique(scores)):,} | {ours:.2f} ms | {theirs:.2f} ms | {ratios[-1]:.1f} |")
    if min(ratios) < 1:
        sys.exit("Ranking is slower than scikit-learn.")


if __name__ == "__main__":
    main()
