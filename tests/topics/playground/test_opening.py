"""The first minute: the opening example, and editing a large upload."""

from kviz import make_dataset
from kviz.experiment.userdata import File
from kviz.stage.protocol import Event
from tests.helpers import Tab, first_view


def test_it_opens_on_a_good_fit_with_few_points_and_a_curve_clear_of_its_corner():
    tab = first_view("playground")
    numbers = tab.metrics()
    assert tab.words().startswith("Close to the best possible")
    assert 0.85 < numbers["auc"] < 0.93
    assert sum(numbers[cell] for cell in ("tp", "fp", "fn", "tn")) == 60
    assert min(numbers["fp"], numbers["fn"]) > 0


def test_a_small_sigma_or_a_high_degree_overfits():
    for change in ({"sigma": 0.1}, {"sigma": 0.03}, {"kernel": "polynomial", "degree": 12}):
        assert first_view("playground", **change).words().startswith("Overfitting")
    assert first_view("playground", sigma=100).words().startswith("Underfitting")


def test_editing_an_upload_that_is_too_large_for_a_drawing_says_what_is_left_out():
    def message(rows):
        points = make_dataset(n=rows)
        lines = [f"{a},{b},{y}" for (a, b), y in zip(points.X, points.y, strict=True)]
        tab = Tab(
            "playground",
            {"data": "file", "draw.tool": "erase"},
            {"file": File("a.csv", "\n".join(lines).encode())},
        )
        return tab.view.actions["stroke"](
            Event(path=[(0, 0)], radius=(0.1, 0.1)), tab.settings, tab.data
        ).message

    assert "10,000 of the file's 30,000 rows" in message(30_000)
    assert message(300) == ""
