"""Each model of the catalogue as a few lines of scikit-learn, for exported scripts."""

from kviz.experiment.penalty import LAM, cost_of
from kviz.experiment.setting_types import Settings


def ridge(settings: Settings) -> str:
    return f"""\
model = KernelRidge(alpha={settings[LAM]!r}, kernel="precomputed").fit(K, y)
scores = model.predict(K_shown)
"""


def svm(settings: Settings) -> str:
    C = cost_of(settings[LAM])
    return f"""\
model = SVC(C={C!r}, kernel="precomputed", tol=1e-8, max_iter=10**8).fit(K, y)  # C = 1/(2λ)
scores = model.decision_function(K_shown)
"""


def svm_with_platt(settings: Settings) -> str:
    return f"""\
{svm(settings)}
# Platt: logistic regression on cross-validated scores, with smoothed targets.
# These are kviz's folds. CalibratedClassifierCV chooses other folds, so it finds other A and B.
# If the bias b of a fold's SVM is not unique, A and B can differ from the screen's here too.
shuffled = np.random.RandomState(0).permutation(len(y))
fold = np.argsort(shuffled[np.argsort(y[shuffled], kind="stable")]) % 5
f = cross_val_predict(model, K, y, cv=PredefinedSplit(fold), method="decision_function")
t = np.where(y > 0, ((y > 0).sum() + 1) / ((y > 0).sum() + 2), 1 / ((y < 0).sum() + 2))
platt = LogisticRegression(tol=1e-10)  # the huge weights make its penalty negligible
platt.fit(np.tile(f, 2)[:, None], np.repeat([1, 0], len(f)), sample_weight=1e12 * np.r_[t, 1 - t])
print("A", platt.coef_[0, 0])
print("B", platt.intercept_[0])
"""


def kernel_logistic(settings: Settings) -> str:
    C = cost_of(settings[LAM])
    return f"""\
# Logistic regression on features Z with Z Zᵀ = K.
values, vectors = np.linalg.eigh(K)
kept = values > 1e-13 * values.max()
to_features = vectors[:, kept] / np.sqrt(values[kept])
# Each point has the weight C = 1/(2λ). That works in every scikit-learn, unlike the argument C.
model = LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-12)
model.fit(K @ to_features, y, sample_weight=np.full(len(y), {C!r}))
scores = model.decision_function(K_shown @ to_features)
"""
