import os

import pytest
from selenium import webdriver

from tests.page.pages import Browser, Held
from tests.tools import on_path

QUIET = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
)


@pytest.fixture(scope="session")
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = on_path("chromium")
    for flag in (*QUIET, *["--no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(on_path("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def browser(chromium):
    """A script's error, or anything that the page's policy refuses, fails the test."""
    yield Browser(chromium)
    assert chromium.get_log("browser") == []


@pytest.fixture
def export(cli, tmp_path):
    def call(*arguments):
        ran = cli("export", "-o", tmp_path / "run.html", *arguments)
        assert (ran.status, ran.out) == (0, ""), ran.err
        return Held(tmp_path / "run.html")

    return call
