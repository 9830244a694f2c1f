import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import kviz
from tests.helpers import scene_of


def test_importing_kviz_imports_no_streamlit():
    code = "import sys, kviz; kviz.panels(); sys.exit('streamlit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_notebook_gets_the_screens_figures_at_its_tau():
    figures = kviz.panels(model="svm", tau=0.4)
    assert list(figures) == ["surface", "roc", "pr", "pairs", "scores"]
    row = scene_of(model="svm").row(0.4)
    dot = figures["roc"].data[-1]
    assert (dot.x[0], dot.y[0]) == approx((row["fpr"], row["recall"]))
    marked = {trace.name: np.isfinite(trace.x).sum() for trace in figures["surface"].data}
    assert (marked["false positive"], marked["false negative"]) == (row["fp"], row["fn"])


def test_a_data_sets_names_stay_text_for_plotly():
    data = replace(kviz.make_dataset(), feature_names=("<b>x</b>", "$a$"))
    layout = kviz.panels(data=data)["surface"].layout
    assert (layout.xaxis.title.text, layout.yaxis.title.text) == ("&lt;b&gt;x&lt;/b&gt;", "&#36;a&#36;")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [({"sigma": -1}, "0.0001 to 100"), ({"gamma": 1}, "no setting"), ({"view": "os"}, "no view")],
)
def test_a_wrong_argument_is_refused(arguments, cause):
    with pytest.raises(kviz.KvizError, match=cause):
        kviz.panels(**arguments)
