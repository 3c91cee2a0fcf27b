"""The web page as users meet it: `barec serve` in a process of its own, and Chromium."""

import shutil
import signal
import subprocess
import sysconfig
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def served(*options: object) -> Iterator[str]:
    """The address of a server on a free port. It must print nothing but that, and stop at Ctrl+C."""
    line = [Path(sysconfig.get_path("scripts")) / "barec", "serve", "--port", "0", "--no-browser", *map(str, options)]
    with tempfile.TemporaryFile("w+") as errors, subprocess.Popen(line, stdout=-1, stderr=errors, text=True) as server:
        try:
            yield server.stdout.readline().split()[3]
        finally:
            server.send_signal(signal.SIGINT)
            rest = server.communicate(timeout=30)[0]
        errors.seek(0)
        said = [line for line in (rest + errors.read()).splitlines() if not line.startswith("barec: Stopped")]
        assert not said, said


def in_browser(visit: Callable[[Any], Any], address: str, width: int = 1280, height: int = 900) -> Any:
    """What `visit` returns, given Playwright's page. The page may raise no error, and load nothing from elsewhere."""
    from playwright.sync_api import sync_playwright

    def work() -> Any:
        chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
        assert chromium, "These checks need chromium on the PATH."
        with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
            page, faults = browser.new_page(viewport={"width": width, "height": height}), []
            page.on("pageerror", lambda error: faults.append(error))
            page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
            page.goto(address)
            found = visit(page)
            assert not faults, faults
            return found

    with ThreadPoolExecutor(1) as thread:  # Playwright will not share a thread with a notebook's event loop
        return thread.submit(work).result()


def settled(page: Any) -> None:
    """Wait until every change has been graded."""
    page.wait_for_selector("#desk[aria-busy=false]")
