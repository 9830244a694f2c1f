"""A new kernel, model and tab take one file and one entry each, exactly as docs/extending.md says."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from kviz.experiment.catalogue import KERNELS, MODELS
from tests.helpers import ask

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.exhaustive
def test_a_kernel_a_model_and_a_tab_from_the_manual_work_everywhere(tmp_path):
    manual = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")
    kernel, kernel_entry, model, model_entry, tab = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    package = shutil.copytree(ROOT / "kviz", tmp_path / "kviz")
    (package / "kernels" / "laplacian.py").write_text(kernel, encoding="utf-8")
    (package / "models" / "nearest_mean.py").write_text(model, encoding="utf-8")
    catalogue = package / "experiment" / "catalogue.py"
    source = catalogue.read_text(encoding="utf-8")
    source = source.replace("KERNEL_ENTRIES = (", f"{kernel_entry}\nKERNEL_ENTRIES = (LAPLACIAN,")
    source = source.replace("MODEL_ENTRIES = (", f"{model_entry}\nMODEL_ENTRIES = (NEAREST_MEAN,")
    catalogue.write_text(source, encoding="utf-8")
    (package / "topics" / "thresholds" / "recall.py").write_text(tab, encoding="utf-8")
    registry = package / "topics" / "registry.py"
    source = registry.read_text(encoding="utf-8").replace("_MODULES = (", '_MODULES = ("thresholds.recall",')
    registry.write_text(source, encoding="utf-8")

    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])}
    command = [sys.executable, "-m", "tests.experiment.new_entries"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[-1:]) == (0, ["All views work."]), done.stderr


def test_no_other_module_tests_the_name_of_a_kernel_or_a_model():
    names = "|".join([*KERNELS, *MODELS])
    comparison = re.compile(rf'settings\[(shared\.)?(KERNEL|MODEL)\] (==|!=|in|not in) \(?"({names})"')
    sources = {path.name: path.read_text(encoding="utf-8") for path in (ROOT / "kviz").rglob("*.py")}
    assert [name for name, source in sources.items() if comparison.search(source)] == []


def test_only_the_tabs_that_explain_a_built_in_kernel_test_its_class():
    classes = "|".join(entry.kernel_class.__name__ for entry in KERNELS.values())
    class_test = re.compile(rf"(isinstance\(\S+, |issubclass\(\S+, |(\)|_class) is )({classes})\b")
    paths = (ROOT / "kviz").rglob("*.py")
    folders = {path.parent for path in paths if class_test.search(path.read_text(encoding="utf-8"))}
    assert {folder for folder in folders if "kernels" not in folder.relative_to(ROOT).parts} == set()


@pytest.mark.parametrize(
    ("kernel", "first_step"),
    [
        ("gaussian", "Drag the width σ, then the threshold τ"),
        ("polynomial", "Drag the degree M, then the threshold τ"),
        ("linear", "Drag the threshold τ"),
    ],
)
def test_hints_name_the_slider_of_the_chosen_kernel(kernel, first_step):
    reply = ask("playground", {"kernel": kernel, "n": 20, "detail": False})
    assert reply["question"]["first_step"].startswith(first_step)
