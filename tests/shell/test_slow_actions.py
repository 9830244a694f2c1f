"""Large lessons and saved work go to a worker, and small ones do not."""

import pickle

import pytest

from kviz.experiment.cache import size_of
from kviz.experiment.jobs import Progress
from kviz.experiment.userdata import File
from kviz.lessons import library
from kviz.server.answer import JobState, build_answer
from kviz.shell import work_file
from kviz.shell.saved_work import HEAVY_WORK_BYTES, open_work
from tests.helpers import request_for, unpack, work_with


def lesson(title, steps):
    return f'title = "{title}"\n' + '[[step]]\ntitle = "B"\n' * steps


def request_to(action, is_large):
    source = lesson(action, 4 if is_large else 1)
    work = work_with(name=action, data={"thresholds.typed": "1" * HEAVY_WORK_BYTES * is_large})
    event = {
        "load_lesson": {"file": File("a.toml", source.encode())},
        "lecture.download": {"value": "a"},
        "open": {"file": File("w.kviz.json", work_file.write(work, {}))},
        "save": {"value": work},
    }[action]
    return request_for("lessons", data={library.slot_of("a"): source}, events=[{"action": action, **event}])


@pytest.mark.parametrize("action", ["load_lesson", "lecture.download", "open", "save"])
def test_a_large_one_waits_for_one_job_and_a_small_one_for_none(action):
    small, first, again = (build_answer(request_to(action, large), {}, None) for large in (False, True, True))
    assert small.calls == {}
    assert unpack(first.parts.to_bytes())["postponed"] == 1
    assert again.calls.keys() == first.calls.keys()
    ((key, call),) = pickle.loads(pickle.dumps(first.calls)).items()
    done = {key: JobState(Progress(1.0, call.function(*call.args), True))}
    for answer in (small, build_answer(request_to(action, True), done, None)):
        reply = unpack(answer.parts.to_bytes())
        assert (len(reply["patches"]), reply["notices"]) == (1, [])


def test_one_browser_s_name_for_a_lesson_does_not_reach_another_that_opens_the_same_file():
    tab = {"shows": "example", "settings": {}, "example": work_with(settings={"lesson": "a"})}
    content = work_file.write(work_with(tabs={"lessons": tab}), {library.slot_of("a"): lesson("A", 1)})
    for held, name in (({library.slot_of("a"): lesson("Other", 1)}, "a.2"), ({}, "a")):
        work = open_work(File("w.kviz.json", content), held).work["work"]
        assert work["tabs"]["lessons"]["example"]["settings"] == {"lesson": name}


def test_the_cache_counts_an_upload_in_a_tab_s_example():
    tab = {"shows": "example", "settings": {}, "example": work_with(data={"file": File("a", bytes(50_000))})}
    assert size_of(work_file.read(File("w", work_file.write(work_with(tabs={"data": tab}), {})))) > 50_000
