"""kviz inside other sites: behind a proxy that strips a prefix, and in an iframe."""

import pytest

from tests.browser.driver import READY
from tests.browser.proxy import nginx

pytestmark = [pytest.mark.thorough, pytest.mark.exhaustive]

PREFIXES = ("/user/me/proxy/8501", "/~/+", "/course/data")  # the last ends in the name of a page
PASS_ON = """
    proxy_pass http://127.0.0.1:{port}/;
    proxy_http_version 1.1;
    proxy_set_header Host $http_host;
    proxy_set_header Upgrade $http_upgrade;
    proxy_set_header Connection $http_connection;
"""
# A stand-in for Community Cloud. It frames the app, copies its address, and adds buttons to its header.
CLOUD = """<!doctype html><link rel="icon" href="data:,"><body style="margin: 0">
<iframe style="display: block; width: 100vw; height: 100vh; border: 0"></iframe>
<script>
const frame = document.querySelector("iframe");
frame.src = "/~/+/" + location.search + location.hash;
const items = ["Share", "Star", "Fork this app"].map((label) => ({ key: label, label }));
addEventListener("message", ({ data }) => {
  const url = new URL(location);
  if (data.type === "SET_QUERY_PARAM") url.search = data.queryParams;
  if (data.type === "UPDATE_HASH") url.hash = data.hash;
  history.replaceState(null, "", url);
  if (data.type === "GUEST_READY")
    frame.contentWindow.postMessage({ stCommVersion: 1, type: "SET_TOOLBAR_ITEMS", items });
});
</script>"""


@pytest.fixture(scope="module")
def proxy(server, tmp_path_factory):
    pass_on = PASS_ON.format(port=server.port)
    locations = "".join(f"location {prefix}/ {{ {pass_on} }}" for prefix in (*PREFIXES, "/blocked"))
    frame = f'<iframe src="{server.url}/?sigma=2" width="1300" height="700"></iframe>'
    site = f"""server {{
        listen 127.0.0.1:PORT;
        {locations}
        location /hostless/ {{ {pass_on.replace("Host $http_host", "X-Unused 1")} }}
        location = /cloud.html {{ default_type text/html; return 200 '{CLOUD}'; }}
        location = /~/+/_stcore/host-config {{ return 200 '{{"allowedOrigins": ["http://127.0.0.1:PORT"]}}'; }}
        location /blocked/_kviz/ {{ return 403; }}
        location = /course.html {{ default_type text/html; return 200 '<link rel="icon" href="data:,">{frame}'; }}
    }}"""
    with nginx(tmp_path_factory.mktemp("nginx"), site, path=PREFIXES[0]) as running:
        yield running


@pytest.mark.parametrize("prefix", [*PREFIXES, "/hostless"])
def test_it_works_behind_a_proxy_that_strips_a_prefix(new_app, proxy, prefix):
    root = f"http://127.0.0.1:{proxy.port}{prefix}"
    app = new_app(root).open("/margins?view=losses")
    assert app.page.get_attribute("[data-stage]", "data-stage") == "margins.losses"
    opening = app.go("Playground").metric("auc")
    changed = app.set("sigma", 0.01).metric("auc")
    assert changed != opening
    assert app.page.url.startswith(root)
    assert app.reload().metric("auc") == changed


def test_a_stage_that_cannot_load_says_why(new_app, proxy):
    app = new_app()
    app.page.goto(f"http://127.0.0.1:{proxy.port}/blocked/")
    message = app.page.get_by_text("kviz could not load").text_content()
    assert f"{proxy.port}/blocked/_kviz/" in message
    app.faults = [fault for fault in app.faults if "/_kviz/assets/" not in fault]


def test_it_works_in_the_iframe_of_another_site(app, proxy):
    auc = app.open("/?sigma=0.01").metric("auc")
    course = f"http://localhost:{proxy.port}/course.html"  # to a browser, another site than 127.0.0.1
    app.page.goto(course)
    frame = app.page.frame_locator("iframe")
    box = frame.locator("[data-typed=sigma]")
    box.fill("0.01")
    box.press("Enter")
    frame.locator("[data-stage][data-busy=false]").wait_for()
    assert float(frame.locator("[data-metric=auc]").first.get_attribute("data-value")) == auc
    app.faults.remove(f"outside request: {course}")


def test_community_clouds_address_follows_the_picture(app, proxy):
    app.page.goto(f"http://127.0.0.1:{proxy.port}/cloud.html?sigma=2#old")
    frame = app.page.frame_locator("iframe")
    box = frame.locator("[data-typed=sigma]")
    box.fill("0.01")
    box.press("Enter")
    app.page.wait_for_url(lambda url: "sigma=0.01" in url and "#" not in url)
    app.page.reload()
    frame.locator(READY).wait_for()
    assert box.input_value() == "0.01"


def test_community_clouds_buttons_stand_beside_the_toolbar(app, proxy):
    app.page.goto(f"http://127.0.0.1:{proxy.port}/cloud.html")
    frame = app.page.frame_locator("iframe")
    frame.locator(READY).wait_for()
    frame.get_by_test_id("stToolbarActionButton").first.click()  # it waits until nothing covers the button
    parts = ("[data-testid=stTopNav]", ".kviz .toolbar", "[data-testid=stToolbarActionButtonLabel]")
    pages, tools, label = (frame.locator(part).first.bounding_box() for part in parts)
    assert pages["x"] + pages["width"] <= tools["x"]
    assert tools["x"] + tools["width"] <= label["x"]
