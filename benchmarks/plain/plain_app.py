"""The baseline: the Playground written plainly, with native sliders, scikit-learn and st.plotly_chart."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from sklearn import metrics
from sklearn.datasets import make_moons
from sklearn.kernel_ridge import KernelRidge

st.set_page_config(layout="wide")
sigma = 10 ** st.sidebar.slider("log σ", -4.0, 2.0, float(st.query_params.get("log_sigma", -0.3)))
tau = st.sidebar.slider("τ", -1.5, 1.5, 0.0)

X, y = make_moons(200, noise=0.25, random_state=0)
X_test, y_test = make_moons(400, noise=0.25, random_state=1)
model = KernelRidge(alpha=0.1, kernel="rbf", gamma=1 / sigma).fit(X, 2 * y - 1)
scores = model.predict(X_test)
xs, ys = np.linspace(-2, 3, 160), np.linspace(-2, 2.5, 160)
z = model.predict(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)).reshape(160, 160)
fpr, tpr, _ = metrics.roc_curve(y_test, scores)
precision, recall, _ = metrics.precision_recall_curve(y_test, scores)
in_order = np.sort(scores[y_test == 1])[::-1, None] > np.sort(scores[y_test == 0])[::-1]

surface = [
    go.Heatmap(x=xs, y=ys, z=z, zsmooth="best"),
    go.Contour(x=xs, y=ys, z=z, contours={"start": tau, "end": tau, "coloring": "none"}),
    go.Scatter(x=X_test[:, 0], y=X_test[:, 1], mode="markers", marker={"color": y_test}),
]
panels = [
    [go.Scatter(x=fpr, y=tpr, fill="tozeroy")],
    [go.Scatter(x=recall, y=precision, fill="tozeroy")],
    [go.Heatmap(z=in_order.astype(np.uint8), showscale=False)],
    [go.Scatter(x=scores, y=y_test, mode="markers")],
]
left, *right = st.columns([2, 1, 1])
left.plotly_chart(go.Figure(surface, {"title": {"text": f"σ {sigma:.6g}, τ {tau:.2f}"}}), key="surface")
for index, traces in enumerate(panels):
    right[index % 2].plotly_chart(go.Figure(traces), height=280, key=f"panel {index}")
left.table(metrics.confusion_matrix(y_test, scores >= tau))
