"""The demo in its own process, driven through Chromium."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.launch import SHEETSMITH
from tests.support.limits import PATIENCE_SECONDS

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_WHEN_READY = """async (seconds) => {
  const ready = () => document.querySelector("#preview-app[aria-busy=false]") && window.simcordPreview.ready;
  for (const start = Date.now(); !ready(); await new Promise((wake) => setTimeout(wake, 40)))
    if (Date.now() - start > seconds * 1000) throw new Error("The page stays busy");
}"""
expect.set_options(timeout=PATIENCE_SECONDS * 1000)


def _starting(label):
    return re.compile("^" + re.escape(label).replace("/", r"\/"))  # Playwright writes it between slashes.


class Demo:
    def __init__(self, page):
        self.page = page
        self.chat = page.locator("#channel-message-list")

    def idle(self):
        """The last action has been answered, and its answer drawn."""
        self.page.evaluate(_WHEN_READY, PATIENCE_SECONDS)

    def type(self, command, text=""):
        """Picks the command from the list, then types into its first option."""
        self.idle()
        box = self.page.locator("#channel-composer-input")
        box.click()
        box.press_sequentially(f"/{command}")
        self.page.locator(".command-entry-title").get_by_text(re.compile(rf"^/?{command}$")).first.click()
        if text:
            self.page.locator(".command-option-input").first.press_sequentially(text)
            self.page.keyboard.press("Escape")
        self.page.locator("#send-message").click()

    def enter(self, line):
        """Types a whole line and presses Enter, with no picking."""
        self.idle()
        box = self.page.locator("#channel-composer-input")
        expect(box).to_have_value("")
        box.fill(line)
        box.press("Enter")

    def tap(self, label):
        self.idle()
        self.chat.get_by_role("button", name=label, exact=True).last.click()

    def pick(self, menu, label):
        self.idle()
        self.chat.get_by_role("combobox", name=menu).last.click()
        self.page.get_by_role("option", name=_starting(label)).first.click()

    def pick_more(self, menu, *labels):
        """In a menu that takes several."""
        self.idle()
        self.chat.get_by_role("combobox", name=menu).last.click()
        for label in labels:
            self.page.get_by_role("option", name=_starting(label)).first.click()
        self.page.locator(".select-apply").click()

    def view_as(self, name):
        self.idle()
        self.page.select_option("#viewer-picker", label=name)
        self.idle()

    def shows(self, text):
        self.idle()
        expect(self.chat).to_contain_text(text)


@contextmanager
def open_demo(width=1100, height=900, scale=1, dice=None, folder=None):
    """`dice` is a file of the faces to roll next. It runs in `folder`."""
    assert CHROMIUM, "Chromium is not on PATH, and CHROMIUM does not name it"
    command = [SHEETSMITH, "demo", "--no-browser"]
    if dice:
        command = [sys.executable, "-m", "tests.support.loaded_demo", str(dice)]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=folder) as process,
        sync_playwright() as playwright,
    ):
        try:
            url = re.search(r"http://\S+", process.stdout.readline())[0]
            browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)
            page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale)
            page.set_default_timeout(PATIENCE_SECONDS * 1000)
            errors = []
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(url)
            demo = Demo(page)
            demo.shows("Welcome to Sheetsmith")
            yield demo
            browser.close()
            assert not errors
        finally:
            process.terminate()
        assert process.wait(PATIENCE_SECONDS) == 0
