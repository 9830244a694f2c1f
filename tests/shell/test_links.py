"""A link names its files by content, and the columns that were read."""

import pytest

from kviz.server.requests import FileMissing
from kviz.stage.node_text import plain
from tests.helpers import ask, uploaded

ROWS = [f"{i % 7},{i % 5 + i % 2},{i * 37 % 11},{i % 2}" for i in range(40)]
BIRDS = "\n".join(["wing,beak,tail,kind", *ROWS]).encode()
OTHER = "\n".join(["wing,beak,tail,kind", *ROWS[:30]]).encode()


def upload(name, content, settings=None, data=None, view="playground", action="upload"):
    return ask(view, settings, data, events=[{"action": action, "file": uploaded(name, content)}])


def query_of(reply):
    link = reply["link"]
    return {key: link["fixed"].get(key, reply["settings"][key]) for key in link["keys"]}


@pytest.fixture
def link():
    settings = upload("birds.csv", BIRDS)["settings"] | {"file.y": "tail"}
    return query_of(ask(settings=settings, data={"file": uploaded("birds.csv", BIRDS)}))


def test_a_link_names_the_guessed_columns_and_classes(link):
    named = [link[f"file.{key}"] for key in ("x", "y", "label", "positive", "negative")]
    assert named == ["wing", "tail", "kind", "1", "0"]


def test_the_server_gives_nothing_for_a_digest_or_for_another_file_of_that_name(link):
    for data in ({}, {"file": uploaded("birds.csv", OTHER)}):
        reply = ask(settings=link, data=data)
        assert "scene" not in reply
        assert "needs the file “birds.csv”" in plain(reply["problem"])
        assert reply["awaited"] == {"file": link["file.id"]}
    with pytest.raises(FileMissing):
        ask(settings=link, data={"file": {"$file": link["file.id"]}})


def test_the_same_content_under_another_name_keeps_the_links_choices(link):
    reply = upload("birds (1).csv", BIRDS, link)
    assert (reply["settings"]["file.y"], "scene" in reply) == ("tail", True)


def test_other_content_is_read_afresh_and_says_so(link):
    reply = upload("birds.csv", OTHER, link)
    assert reply["settings"]["file.y"] == ""
    assert "not the “birds.csv” that the link was made with" in reply["patches"][0]["message"]


@pytest.mark.parametrize("action", ["labels_file", "upload"])
def test_labels_can_come_from_a_second_file(action):
    features = "\n".join(f"{i * 0.37:.2f} {(i * 1.7) % 5:.2f}" for i in range(40)).encode()
    first = upload("x.txt", features, view="data")
    assert "Upload a file of labels" in plain(first["scene"]["panels"][0]["body"])
    labels = "\n".join(str(i % 2) for i in range(40)).encode()
    second = upload("y.txt", labels, first["settings"], {"file": uploaded("x.txt", features)}, "data", action)
    assert "28 training points" in plain(second["scene"]["status"])
    assert query_of(second)["file.labels"] == "y.txt"


def test_a_link_does_not_carry_the_drawing_tool():
    assert "draw.tool" not in query_of(ask(settings={"draw.tool": "spray"}))


def test_a_link_holds_neither_a_row_of_an_upload_nor_a_typed_list_that_is_not_shown():
    rows = "\n".join(f"{20 + n},{30011 + 7 * n * n},{n % 2}" for n in range(20))
    data = {"file": uploaded("pay.csv", f"age,pay,label\n{rows}".encode())}
    reply = ask("kernels.similarity", {"data": "file"}, data, events=[{"action": "row", "ids": [0, 0]}])
    assert (len(reply["patches"]), reply["link"]["fragment"]) == (1, "")
    typed = {"thresholds.typed": "name,label,score\nAnn,1,9\nBo,0,2"}
    assert ask("thresholds.choose", {"scores.source": "bells"}, typed)["link"]["fragment"] == ""
    assert ask("thresholds.choose", {"scores.source": "typed"}, typed)["link"]["fragment"]
