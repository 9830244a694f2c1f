"""The ways to start kviz: from a wheel, by Streamlit's own command, and as replicas behind nginx."""

import subprocess
import sys
import zipfile

import pytest

from kviz import make_dataset
from tests.browser.driver import ROOT, Server
from tests.browser.live_class import PHONE, click, counts, sees, start_class, vote
from tests.browser.proxy import nginx

pytestmark = pytest.mark.thorough

_DATA = make_dataset(n=50)
TABLE = "".join(f"{a},{b},{y}\n" for (a, b), y in zip(_DATA.X, _DATA.y, strict=True)).encode()


def test_streamlit_run_serves_a_deep_link_first(new_app):
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        "app.py",
        "--server.port={port}",
        "--server.headless=true",
    ]
    with Server(command=command) as server:
        app = new_app(server.url).open("/margins?view=losses&sigma=2")
        assert app.page.get_attribute("[data-stage]", "data-stage") == "margins.losses"
        assert "sigma=2" in app.go("Playground").page.url
        app.page.go_back()
        app.page.wait_for_selector("[data-stage='margins.losses'][data-busy=false]")
        app.context.close()


def test_the_wheel_runs_from_another_folder(new_app, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    start = f"import kviz.cli; assert kviz.__file__.startswith({str(tmp_path)!r}); kviz.cli.main()"
    command = [sys.executable, "-c", start, "--no-browser", "--port", "{port}"]
    with Server(command=command, cwd=tmp_path, env={"PYTHONPATH": str(tmp_path / "site")}) as server:
        app = new_app(server.url).open("/?n=700")
        assert app.metric("auc") > 0.95
        assert (
            app.page.evaluate("getComputedStyle(document.querySelector('.stApp')).backgroundColor")
            == "rgb(243, 245, 249)"
        )
        assert app.go("Learn").problem() == ""
        app.context.close()


@pytest.fixture
def replicas(tmp_path):
    servers = [Server(env={"STREAMLIT_SERVER_BASE_URL_PATH": "kviz"}, path="/kviz") for _ in range(2)]
    site = (ROOT / "docs" / "nginx.conf").read_text().replace("listen 8080", "listen 127.0.0.1:PORT")
    for shipped, server in zip(("127.0.0.1:8501", "127.0.0.1:8502"), servers, strict=True):
        site = site.replace(shipped, f"127.0.0.1:{server.port}")
    proxy = nginx(tmp_path, site, path="/kviz")
    with servers[0], servers[1], proxy:
        yield proxy, servers


def test_behind_nginx_an_upload_works_and_outlives_its_replica(new_app, replicas, tmp_path):
    proxy, servers = replicas
    app = new_app(proxy.url).open("/").upload("mine.csv", TABLE).set("lam", 0.03).set("sigma", 2)
    auc = app.metric("auc")
    app.set("sigma", 0.001)
    requests = (tmp_path / "access.log").read_text().splitlines()
    (used,) = {line.split(":")[-1] for line in requests if not line.startswith("GET")}  # it stuck to one
    next(server for server in servers if str(server.port) == used).stop()
    assert app.set("sigma", 2).metric("auc") == auc
    assert (app.reload().metric("auc"), app.setting("lam"), app.setting("file")) == (auc, 0.03, "mine.csv")
    assert app.go("Thresholds").problem() == ""
    app.context.close()
    app.forgive_lost_connections()


@pytest.mark.exhaustive
def test_behind_nginx_a_class_meets_on_one_replica_and_waits_for_it(new_app, replicas, tmp_path):
    proxy, servers = replicas
    teacher, phones = new_app(proxy.url), [new_app(proxy.url, **PHONE) for _ in range(6)]
    code = start_class(teacher)
    for phone in phones:
        vote(phone.open(f"/join?code={code}"), "A")
    counts(teacher, joined=6, votes=6)
    requests = (tmp_path / "access.log").read_text().splitlines()
    (used,) = {line.split(":")[-1] for line in requests if "/class/" in line}
    replica = next(server for server in servers if str(server.port) == used)
    replica.stop()
    sees(teacher, "Connecting…")
    replica.start()
    vote(phones[0].reload(), "B")
    counts(teacher, joined=6, votes=6)
    sees(click(teacher, "r"), "Right: 5 of 6")
    for app in (teacher, *phones):
        app.context.close()
        app.forgive_lost_connections()
        app.faults = [fault for fault in app.faults if "502" not in fault]
