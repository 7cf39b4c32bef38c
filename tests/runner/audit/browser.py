"""Fixtures for tests in real Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("There is no Chromium on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """A page that must end without an error. It lists what it asked for in `requested`."""
    page = chromium.new_page(viewport={"width": 1400, "height": 860})
    page.errors, page.requested = [], []
    page.on("pageerror", lambda error: page.errors.append(error.stack))
    page.on("console", lambda message: message.type in ("error", "warning") and page.errors.append(message.text))
    page.on("request", lambda request: page.requested.append(request.url))
    yield page
    page.close()
    errors = [error for error in page.errors if "willReadFrequently" not in error]  # about the tests' own reading
    assert not errors, errors


def settle(page):
    page.wait_for_selector('.viewer[aria-busy="false"]')


def colored_pixels(page, canvas, test):
    """The count, mean place and extent of a canvas's pixels whose r, g and b pass a JavaScript test."""
    return page.evaluate(
        f"""() => {{
            const canvas = document.querySelector("{canvas}");
            const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
            const found = {{count: 0, x: 0, y: 0}}, low = [1e9, 1e9], high = [0, 0];
            for (let i = 0; i < pixels.length / 4; i++) {{
                const [r, g, b] = pixels.subarray(4 * i, 4 * i + 3), point = [i % canvas.width, (i / canvas.width) | 0];
                if (!({test})) continue;
                found.count++, found.x += point[0], found.y += point[1];
                point.forEach((at, n) => (low[n] = Math.min(low[n], at), high[n] = Math.max(high[n], at)));
            }}
            found.x /= found.count * canvas.width, found.y /= found.count * canvas.height;
            return {{...found, width: high[0] - low[0], height: high[1] - low[1]}};
        }}"""
    )
