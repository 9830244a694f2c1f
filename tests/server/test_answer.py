import numpy as np
import pytest

from kviz.experiment.drawing import Drawing
from kviz.experiment.userdata import File
from kviz.server.budget import FILES
from kviz.stage.node_text import plain
from kviz.stage.wire import pack
from tests.helpers import ask, unpack

TABLE = b"a,b,y\n" + b"".join(b"%d,%d,%d\n" % (i % 7, i % 5, i % 2) for i in range(40))


def lent(name, content):
    token = name.ljust(32, "0")
    FILES.put(token, File(name, content, token))
    return {"$file": token, "name": name}


def test_arrays_cross_the_wire_whole_and_only_once():
    grid, counts = np.random.RandomState(0).rand(3, 5), np.array([1, 2**40])
    message = {
        "z": grid,
        "again": grid,
        "counts": counts,
        "odd": [np.nan, -np.inf, np.int8(3), '"NaN" Infinity'],
    }
    back = unpack(pack(message))
    assert np.array_equal(back["z"], grid)
    assert back["counts"].tolist() == counts.tolist()
    assert back["odd"] == [None, -np.inf, 3, '"NaN" Infinity']
    assert len(pack(message)) < len(pack({**message, "z": grid + 1}))  # an array travels once


@pytest.mark.parametrize("value", [0.0, 1.5, np.nan, np.inf])
def test_a_flat_or_undefined_surface_is_not_rounded(value):
    z = np.full((80, 80), value, dtype=np.float32)
    assert np.array_equal(unpack(pack(z, packing="rounded")), z, equal_nan=True)


def test_a_drag_rounds_the_surface_and_nothing_else():
    exact, dragged = (ask(settled=settled)["scene"] for settled in (True, False))
    for name, column in exact["sweep"]["columns"].items():
        rows = [np.count_nonzero(scene["sweep"]["thresholds"] >= 0) for scene in (exact, dragged)]
        np.testing.assert_equal(dragged["sweep"]["columns"][name][rows[1]], column[rows[0]])
    np.testing.assert_equal(dragged["panels"][1:], exact["panels"][1:])
    surfaces = [scene["panels"][0]["figure"]["data"][0]["z"] for scene in (exact, dragged)]
    assert 0 < np.abs(np.subtract(*surfaces)).max() < 0.005


def test_a_useless_upload_changes_nothing_and_says_why():
    reply = ask(events=[{"action": "upload", "file": lent("one.csv", b"a,b,y\n1,2,1\n3,4,1\n5,7,1\n")}])
    assert reply["patches"] == []
    assert reply["settings"]["data"] == "moons"
    assert "one.csv was not loaded" in reply["notices"][0]


def test_a_link_holds_neither_an_upload_nor_its_token_nor_a_drawing_traced_from_it():
    data = {"file": lent("secret.csv", TABLE)}
    link = ask(settings={"data": "file", "file": "secret.csv"}, data=data)["link"]
    assert link["fragment"] == ""
    assert "file" in link["keys"]
    traced = ask(
        settings={"data": "file", "file": "secret.csv"}, data=data, events=[{"action": "flip", "ids": [0]}]
    )
    assert traced["settings"]["data"] == "drawn"
    assert traced["link"]["fragment"] == ""
    opened = ask(settings={key: traced["settings"][key] for key in traced["link"]["keys"]})
    assert "made from “secret.csv”" in plain(opened["problem"])


def test_drawing_over_other_data_keeps_the_earlier_drawing():
    mine = {"points": Drawing.blank().add(np.zeros((1, 2)), 1).to_json()}
    flip = [{"action": "flip", "ids": [0]}]
    assert ask(data=mine, events=flip)["patches"][0]["keeps_earlier"]
    assert not ask(settings={"data": "drawn"}, data=mine, events=flip)["patches"][0]["keeps_earlier"]


def test_a_link_names_defaults_too():
    keys = set(ask()["link"]["keys"])
    assert keys >= {
        "data",
        "n",
        "noise",
        "seed",
        "positive_share",
        "model",
        "kernel",
        "sigma",
        "lam",
        "tau",
        "split",
        "bias",
        "standardize",
    }


def test_controls_stay_when_a_view_cannot_be_built():
    reply = ask(settings={"data": "drawn"}, data={"points": Drawing.blank().to_json() | {"rows": "x"}})
    assert "damaged" in plain(reply["problem"])
    assert reply["controls"]


def test_an_unknown_view_is_a_message():
    assert "no view" in plain(ask("../os")["problem"])
