"""A program that uses every public name, with every argument. Each entry is a number or a list of them."""

from io import BytesIO

import numpy as np

import kviz

POINTS = b"id,a,b,c,kind\n1,1,2,9,x\n2,2,1,8,y\n3,3,5,7,x\n4,4,3,5,y\n5,6,6,1,z\n6,5,2,2,y\n"
SCORES = b"truth,p,q\nill,.9,.1\nill,.4,.8\nwell,.6,.3\nwell,.3,.2\nwell,.1,.4\n"


def _fitted(model, train, test):
    model.fit(train.X, train.y)
    return [
        *model.decision_function(test.X[:3]),
        *model.predict(test.X[:3]),
        *model.surface([0, 1], [0.5])[0],
        model.score(test.X, test.y),
        model.dual_coef_[0],
        model.intercept_,
        model.converged_,
        model.stop_reason_ is None,
    ]


def results():
    train = kviz.make_dataset("moons", n=60, noise=0.3, positive_share=0.4, seed=3)
    test = kviz.make_dataset("moons", n=80, seed=4)
    A, B = train.X[:2], test.X[:2]
    read = kviz.read_dataset(BytesIO(POINTS), features=["a", "c"], label="kind", positive="y", negative="x")
    scored = kviz.read_scores(BytesIO(SCORES), score="p", label="truth", positive="ill")
    svm = kviz.SVM(kernel=kviz.Gaussian(sigma=0.7), C=2.0)
    logistic = kviz.KernelLogistic(kernel=kviz.Polynomial(degree=3, offset=1.0), lam=0.2, bias=True)
    ridge = kviz.KernelRidge(kernel=kviz.Gaussian(sigma=0.7), lam=0.2, bias=True)
    found = {
        "make_dataset": [*train.X[:2].ravel(), train.y.sum()],
        "read_dataset": [*read.X.ravel(), *read.y],
        "read_scores": [scored.auc, scored.average_precision],
        "Linear": kviz.Linear()(A, B),
        "Polynomial": kviz.Polynomial(degree=3, offset=0.5)(A, B),
        "Gaussian": kviz.Gaussian(sigma=0.7)(A, B),
        "Formula": kviz.Formula(text="exp(-d) + dot")(A, B),
        "Spectrum": kviz.Spectrum(k=2)(["banana", "nab"], ["anan"]),
        "KernelRidge": _fitted(ridge, train, test),
        "KernelLogistic": [*_fitted(logistic, train, test), *logistic.predict_proba(A)[0]],
        "SVM": [*_fitted(svm, train, test), len(svm.support_), svm.alpha_.sum(), svm.primal_, svm.dual_],
        "KvizError": issubclass(kviz.KvizError, ValueError),
    }
    scores = svm.decision_function(test.X)
    ranking, counts = kviz.Ranking(y=test.y, scores=scores), kviz.Ranking(test.y, scores).at(tau=0.2)
    weighted = kviz.Ranking(test.y, scores, weights=np.where(test.y > 0, 1, 3))
    compared = kviz.compare_auc(ranking_a=ranking, ranking_b=kviz.Ranking(test.y, -test.X[:, 1]))
    platt = kviz.fit_platt(scores=scores, y=test.y, smooth=False)
    figures = kviz.panels(view="playground", data=train, model="svm", sigma=0.3, tau=0.2)
    found |= {
        "Ranking": [
            ranking.auc,
            ranking.average_precision,
            *ranking.auc_interval(level=0.9),
            *ranking.pairs,
            *vars(counts).values(),
            weighted.average_precision,
        ],
        "compare_auc": [compared.difference, *compared.interval, compared.z, compared.p_value],
        "fit_platt": [platt.a, platt.b, platt.boundary, *platt.probability([0, 1])],
        "panels": max(len(trace.x) for trace in figures["roc"].data),
    }
    return {name: np.ravel(numbers).astype(float).tolist() for name, numbers in found.items()}
