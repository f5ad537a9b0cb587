import shutil

import pytest

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    """Not for the session: Playwright runs an event loop, which other tests must not meet."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="module", params=[1200, 390], ids=["wide", "narrow"])
def tab(browser, request):
    return browser.new_page(viewport={"width": request.param, "height": 800})


@pytest.fixture
def visit(tab, tmp_path):
    """Opens a page, which must raise no error, fetch nothing and fit the window."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "request": lambda request: request.url.startswith("file:") or faults.append(request.url),
    }

    def visit(html):
        path = tmp_path / "page.html"
        path.write_text(html, "utf-8")
        tab.goto(path.as_uri())
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield visit
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
