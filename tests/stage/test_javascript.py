"""Runs the stage's unit tests under Node, and holds protocol.d.ts to the Python types."""

import math
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from kviz.experiment.userdata import File
from kviz.stage.protocol import Patch, typescript
from kviz.stage.wire import pack, split

UNIT_TESTS = sorted((Path(__file__).parent / "web").glob("*.test.js"))


@pytest.fixture(scope="module")
def node():
    found = shutil.which("node")
    if not found:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("This test needs Node.js 20 or later, which was not found.")
    return found


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    """A folder of the answers that wire.test.js reads."""
    grid = np.array([[0.5, 1.5, 2.5], [3.5, 4.5, 5.5]], dtype=np.float32)
    arrays = {
        "bytes": np.array([1, 2, 255], dtype=np.uint8),
        "doubles": np.array([0.1, np.nan, -np.inf]),
        "counts": np.array([-1, 0, 2**31 - 1]),
        "large": np.array([2**40]),
        "flags": np.array([True, False]),
        "empty": np.empty(0),
        "grid": grid,
        "transposed": grid.T,
        "nested": [{"again": grid.copy()}],
    }
    plain = {
        "text": "τ ≥ NaN, Infinity",
        "numbers": [math.nan, math.inf, -math.inf, np.float64(0.25)],
        "labels": np.array(["a", "b"]),
        "patch": Patch({"tau": None}, download=File("a.csv", b"x,y")),
    }
    x = np.linspace(-3, 3, 100)
    alike = {
        "z": np.outer(np.sin(x[:80]), x**9).astype(np.float32),
        "counts": np.r_[np.arange(40), -(2**31) + 1, 2**31 - 1],
        "zeros": np.zeros(50, dtype=int),
    }
    messages = {
        "arrays": pack(arrays),
        "plain": pack(plain),
        **{f"surface-{packing}": pack(alike, packing=packing) for packing in ("plain", "exact", "rounded")},
        "held": split({"grid": grid, "new": np.array([7.0])}).to_bytes(
            held=split(grid).names, forget=list(split(arrays["bytes"]).names)
        ),
    }
    folder = tmp_path_factory.mktemp("packed")
    for name, content in messages.items():
        (folder / name).write_bytes(content)
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("path", UNIT_TESTS, ids=lambda path: path.name)
def test_under_node(node, packed, path):
    environment = os.environ | {"KVIZ_PACKED": str(packed)}
    command = [node, "--test", str(path)]
    result = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=120)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_unit_tests_are_found():
    assert "wire.test.js" in [path.name for path in UNIT_TESTS]


def test_protocol_d_ts_is_up_to_date():
    if typescript.TARGET.read_text(encoding="utf-8") != typescript.declarations():
        pytest.fail(f"protocol.d.ts is stale. Run: {typescript.COMMAND}")


@pytest.mark.parametrize(
    ("python", "expected"),
    [
        ("x: int | float | None", "x: number | null;"),
        ("x: NotRequired[str | None]", "x?: string;"),
        ("x: 'Sequence[Vector | None]'", "x: (NumericArray | null)[];"),
        ("x: tuple[float, bool]", "x: [number, boolean];"),
        ("x: tuple[str, ...]", "x: string[];"),
        ("x: Literal['best', False]", 'x: "best" | false;'),
        ("x: Mapping[str, Any]", "x: { [key: string]: unknown };"),
    ],
)
def test_a_field_is_translated(python, expected):
    made = typescript.translate(f"class A(TypedDict):\n    {python}")
    assert made == f"export interface A {{\n  {expected}\n}}\n"


def test_keys_of_a_partial_dict_are_absent_rather_than_null():
    made = typescript.translate("class A(TypedDict, total=False):\n x: str | None\n y: Required[str | None]")
    assert made == "export interface A {\n  x?: string;\n  y: string | null;\n}\n"


def test_a_type_that_cannot_be_sent_is_refused():
    with pytest.raises(TypeError, match="complex has no TypeScript form"):
        typescript.translate("A: TypeAlias = list[complex]")
