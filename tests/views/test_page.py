"""The step-through page, in a real browser."""

import os
import shutil

import pytest
from support import EXAMPLES

from subgoal import Way, load, trace

CHROMIUM = os.environ.get("SUBGOAL_CHROMIUM") or shutil.which("chromium")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH")


@pytest.fixture
def opened(tmp_path):
    from playwright.sync_api import sync_playwright

    troubles = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)

        def opened(traced, width=1280, height=720):
            traced.save(tmp_path / "page.html")
            page = browser.new_page(viewport={"width": width, "height": height})
            page.on("pageerror", troubles.append)
            page.on("dialog", troubles.append)
            page.on(
                "request",
                lambda request: request.url.startswith("file:") or troubles.append(request),
            )
            page.clock.install()
            page.goto((tmp_path / "page.html").as_uri())
            return page

        yield opened
    assert troubles == []


def names(page, look):
    return {
        node.locator("text").first.text_content()
        for node in page.locator(f"svg .node.{look}").all()
    }


def test_stepping_by_button_and_keyboard(opened):
    page = opened(trace(load(EXAMPLES / "maze.ways"), method="backtrack"))
    for _ in range(6):
        page.click("#forward")
    page.keyboard.press("ArrowLeft")
    assert page.inner_text("tr.now td:nth-child(2)") == "F" and names(page, "current") == {"F"}
    assert (names(page, "frontier"), names(page, "dead")) == ({"C", "D"}, {"E", "H", "I"})
    assert page.locator(".edge.best").count() == 2
    # More than colour tells them apart.
    assert (
        page.text_content(".node.current .mark") == "▶"
        and page.text_content(".node.dead .mark") == "✕"
    )
    assert (
        page.locator(".frontier path").first.evaluate(
            "path => getComputedStyle(path).strokeDasharray"
        )
        != "none"
    )
    page.keyboard.press(" ")
    assert page.inner_text("#play") == "Pause"
    page.clock.run_for(10_000)
    assert (page.inner_text("#counter"), page.inner_text("#play")) == ("8 / 8", "Play")
    page.keyboard.press("Home")
    assert page.inner_text("#counter") == "0 / 8"


def test_names_stay_text_and_a_phone_needs_no_sideways_scrolling(opened):
    odd = "</script><img src=x onerror=alert(1)>$&"
    page = opened(
        trace({odd: [Way("b", "c")], "b": Way(), "c": []}, odd, method="bratko", lang="ru"),
        360,
        740,
    )
    assert (
        page.inner_text("tr.now td:nth-child(2)") == odd and page.inner_text("#forward") == "Вперёд"
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert opened(trace({"a": Way()}, "a", max_steps=0)).inner_text("#counter") == "0 / 0"
