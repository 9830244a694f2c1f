import pytest

from tests.browser.driver import App, Server, chromium, find_chromium
from tests.helpers import need


@pytest.fixture(scope="session")
def browser():
    need(find_chromium(), "Chromium or Chrome on PATH (on Debian: apt-get install chromium)")
    with chromium() as found:
        yield found


@pytest.fixture(scope="session")
def server(browser):
    with Server() as running:
        yield running


@pytest.fixture
def new_app(browser, server):
    """Makes users. A console error, an outside request or a traceback on the server fails the test."""
    apps, logged = [], len(server.output())

    def make(url=server.url, **options):
        apps.append(App(browser, url, **options))
        return apps[-1]

    yield make
    for app in apps:
        app.context.close()
    assert [fault for app in apps for fault in app.faults] == []
    assert "Traceback" not in server.output()[logged:]


@pytest.fixture(scope="session")
def usual_app(browser, server):
    return App(browser, server.url)


@pytest.fixture
def app(usual_app, new_app):
    """A new user in a tab that the tests share. A test that changes the tab itself needs `new_app`."""
    usual_app.forget_everything()
    yield usual_app
    faults = list(usual_app.faults)
    usual_app.leave()  # so that it stops asking for work
    assert faults == []
