import shutil

import pytest

from tests.report.made_up import AWKWARD

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("needs chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=[*OFFLINE, "--disable-gpu"])


@pytest.mark.parametrize("kind", ["run", "study"])
def test_the_page_loads_by_itself_and_names_stay_text(browser, request, kind):
    address = (request.getfixturevalue(kind).path / "report.html").as_uri()
    page, requests, complaints = browser.new_page(viewport={"width": 1280, "height": 800}), [], []
    page.on("request", lambda sent: requests.append(sent.url))
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda complaint: complaints.append(complaint))
    page.goto(address)

    assert (requests, complaints) == ([address], [])
    assert page.locator("script").count() == 0
    assert "<script>" in page.locator(".names li").all_inner_texts()
    assert set(AWKWARD) <= set(page.locator("#rankings td").all_inner_texts())
    assert "<script>" in page.locator("svg text").all_text_contents()
    too_wide = "[...document.querySelectorAll('html, .scroll')].filter(e => e.scrollWidth > e.clientWidth + 1)"
    assert page.evaluate(f"{too_wide}.length") == 0

    page.set_viewport_size({"width": 695, "height": 1000})  # A4 within the margins.
    page.emulate_media(media="print")
    assert page.evaluate(f"{too_wide}.length") == 0
