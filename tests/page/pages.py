"""Reading an exported page: as data, and in a browser."""

import base64
import re
import zlib

import msgspec
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from rewritedbg.page.data import Page

LAPTOP, PHONE = (1366, 768), (375, 740)


def unpacked(path):
    packed = re.search(r'id="data">([^<]*)<', path.read_text())[1]
    return zlib.decompress(base64.b64decode(packed))


class Held:
    """What a page's file holds."""

    def __init__(self, path):
        self.path, self.page = path, msgspec.json.decode(unpacked(path), type=Page)
        self.run = self.page.runs[0]
        self.frames = {frame.step: frame for frame in self.run.frames}

    def line(self, number):
        return "".join(self.page.spans[each].text for each in self.page.lines[number].spans)

    def text(self, number):
        return "\n".join(map(self.line, self.page.texts[number]))

    @property
    def notice(self):
        return self.text(self.run.notice)

    @property
    def everything(self):
        """All that anyone could get out of the file."""
        lines = map(self.line, range(len(self.page.lines)))
        return "\n".join([self.path.read_text(), unpacked(self.path).decode(), *lines])


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def open(self, path, address="", size=LAPTOP, theme="dark"):
        driver, (width, height) = self.driver, size
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        scheme = {"name": "prefers-color-scheme", "value": theme}
        driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [scheme]})
        driver.get("about:blank")
        driver.get(path.as_uri() + address)
        self.wait(lambda: self.text("#status"))

    def wait(self, until):
        WebDriverWait(self.driver, 20, 0.05).until(lambda _: until())

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def value(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def rows(self, selector):
        """Those that are shown, without their notes."""
        return self.value(
            """[...document.querySelectorAll(arguments[0] + " .row")]
                .filter((row) => row.checkVisibility())
                .map((row) => [...row.childNodes].filter((part) => part.className !== "note"))
                .map((parts) => parts.map((part) => part.textContent).join(""))""",
            selector,
        )

    def text(self, selector):
        return "\n".join(self.rows(selector))

    @property
    def step(self):
        return int(re.search(r"step (\d+)", self.text("#status"))[1])

    @property
    def address(self):
        return self.value("location.hash")
