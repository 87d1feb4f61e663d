"""An exported page in headless Chromium."""

import random

import pytest
from selenium.webdriver import Keys

from rewritedbg.cli.debugging import run_of
from rewritedbg.page.keys import MOVING
from rewritedbg.page.listener import Listener
from rewritedbg.record.source import Source
from rewritedbg.session.actions import ACTIONS
from rewritedbg.session.runs import Opened
from rewritedbg.session.session import Session
from rewritedbg.views.panes import LISTS
from rewritedbg.views.rows import walk
from rewritedbg.views.tree import Tree
from tests.page.pages import LAPTOP, PHONE
from tests.tools import SAMPLES

DOT = SAMPLES / "dot.mlir"
GREEDY = next(SAMPLES.parent.glob("rewritedbg/lessons/bundled/*-greedy/run.jsonl"))
DECLINED = SAMPLES / "failing/declined.mlir", "--patterns", SAMPLES / "failing/declined.py"
NAMED = {"home": Keys.HOME, "end": Keys.END, "backspace": Keys.BACKSPACE}


@pytest.mark.parametrize("file", [DOT, GREEDY])
def test_keys_and_panes_agree_with_a_session(export, browser, file):
    browser.open(export(file).path)
    session = Listener(Session(Opened.of(run_of(Source(str(file)))), ACTIONS)).session
    keys = {each.name: NAMED.get(each.key, each.key) for each in ACTIONS}
    names = [*MOVING, "filter", "return", *["into", "next"] * 6]
    seen = set()
    for name in random.Random(1).choices(names, k=50):
        browser.press(keys[name])
        session.do(name)
        seen.add(step := session.cursor.step)
        assert (browser.step, browser.address) == (step, f"#step={step}"), name
        rows = session.cursor.step_rows()
        assert browser.rows("#steps") == [rows.line(each).text for each in walk(rows, 0, 999)]
        tree = Tree(session.index, step)
        assert browser.rows("#tree") == [each.text for each in tree.lines(tree.root)]
        for pane in LISTS if file == DOT else LISTS[:1]:
            assert browser.rows(f"#{pane.name}") == [each.text for each in session.lines(pane)]
    assert len(seen) > 8


def test_the_rows_stay_where_they_were(export, browser, tmp_path):
    """Though each step holds another window of a long function."""
    sums = "".join(f"%v{n + 1} = arith.addi %v{n}, %v0 : i32\n" for n in range(500))
    (file := tmp_path / "a.mlir").write_text(f"func.func @f(%v0: i32) {{\n{sums}return\n}}")
    browser.open(export(file, "--convert-arith-to-llvm", "--step", 1001, "--max-steps", 12).path)
    row = '[...document.querySelectorAll("#tree .row")].find((r) => r.innerText[0] == "▶")'
    browser.press("n")
    before, first = browser.value(f"{row}.getBoundingClientRect().y"), browser.rows("#tree")[1]
    browser.press("n")
    assert browser.rows("#tree")[1] != first
    assert browser.value(f"{row}.getBoundingClientRect().y") == before + 2 * 19


def test_each_step_has_a_link(export, browser):
    page = export(DOT).path
    browser.open(page, "#step=52")
    assert browser.step == 52
    row = browser.find("#steps a.row.current ~ a.row:not([hidden])")
    address = row.get_attribute("href")
    row.click()
    assert browser.step > 52
    assert address == f"{page.as_uri()}#step={browser.step}"
    browser.driver.back()
    browser.wait(lambda: browser.step == 52)
    browser.press("g", "17", Keys.ENTER)
    assert browser.step == 17


@pytest.mark.parametrize("step", ["9999", "-1", "<b>", "%00"])
def test_a_link_to_no_step_says_so(export, browser, step):
    browser.open(export(DOT).path, f"#step={step}")
    assert "is not in this page" in browser.text("#said")


def test_a_narrowed_page_says_so_and_marks_its_gaps(export, browser):
    browser.open(export(DOT, "--pass", "convert-to-llvm").path)
    assert "in convert-to-llvm" in browser.text("#notice")
    assert "steps 1 to 21 are not in this page" in browser.text("#steps")
    browser.press("p")
    assert browser.step == 0
    assert "is not in this page" in browser.text("#said")


def test_findings_lead_to_their_steps(export, browser):
    browser.open(export(*DECLINED).path)
    assert browser.text("#finding")
    browser.press("w")
    assert "only factors from 2 to 4" in browser.text("#reading")
    browser.find('#reading .link[data-link="step:6"]').click()
    assert (browser.step, browser.text("#reading")) == (6, "")


def test_breakpoints(export, browser):
    browser.open(export(DOT, "--break", "op:memref.load").path)
    first = browser.step
    browser.press("c")
    assert browser.step > first
    assert "op:memref.load (2 of " in browser.text("#said")


def test_a_value_is_lit_in_every_pane(export, browser):
    browser.open(export(DOT).path, "#step=38")
    browser.find("#mapping .value").click()
    assert browser.find("#tree .lit").text == browser.find("#pattern .lit").text == "%zero"


def test_an_alias_is_explained(export, browser, tmp_path):
    (file := tmp_path / "a.mlir").write_text(
        '"toy.a"() : () -> memref<4x4xf32, affine_map<(i, j) -> (j, i)>>'
    )
    browser.open(export(file, "--reconcile-unrealized-casts").path)
    browser.find("#tree .aliased").click()
    assert browser.text("#reading") == "#map = affine_map<(d0, d1) -> (d1, d0)>"


def test_users_text_stays_text(export, browser, tmp_path):
    markup = "</script><img src=x onerror=alert(1)><!-- &amp; $title é"
    file = tmp_path / "<img src=y>&lt;$data.mlir"
    file.write_text(
        f"// {markup} \x1b[31m\u202e\n"
        "%x = arith.constant 1 : i32\n"
        f'"toy.scale"(%x) {{factor = 6, a = "{markup}"}} : (i32) -> i32\n'
    )
    held = export(file, "--convert-toy-to-arith", *DECLINED[1:])
    browser.open(held.path)
    browser.press("#")
    assert "</script><img src=x onerror=alert(1)>" in browser.text("#reading")
    browser.press(Keys.ESCAPE, "S", "w")
    assert browser.driver.title.startswith(file.name)
    assert f"{markup} \\x1b[31m\\u202e" in browser.text("#source")
    assert markup in browser.text("#reading")
    assert browser.value("[document.images.length, document.scripts.length]") == [0, 2]
    assert "<img" not in held.path.read_text()


def test_the_policy_refuses_all_that_is_not_in_the_file(export, browser, tmp_path):
    (tmp_path / "beside.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    browser.open(export(DOT).path)
    assert browser.value('performance.getEntriesByType("resource")') == []
    refused = browser.driver.execute_async_script(
        """addEventListener("securitypolicyviolation", (e) => arguments[0](e.violatedDirective));
        new Image().src = "beside.svg";"""
    )
    assert refused == "img-src"
    assert browser.driver.get_log("browser")


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_it_fits_the_screen_and_keeps_the_step_in_view(export, browser, size):
    browser.open(export(DOT).path, "#step=60", size)
    if size == PHONE:
        assert (bool(browser.rows("#pattern")), browser.rows("#steps")) == (True, [])
        browser.find('#tabs [data-link="pane:steps"]').click()
    browser.find('#keys [data-link="action:next"]').click()
    assert browser.step > 60
    overflow = browser.value("[document.body.scrollWidth, document.body.scrollHeight]")
    assert overflow == list(size)
    for pane in ("#tree", "#steps"):
        row = f'[...document.querySelectorAll("{pane} .row")].find((r) => r.innerText[0] == "▶")'
        box = browser.value(f"{row}.getBoundingClientRect()")
        at = f"document.elementFromPoint({box['x'] + 30}, {box['y'] + 8})"
        assert browser.value(f"{row}.contains({at})")


def test_the_theme_is_the_systems_until_it_is_switched(export, browser):
    def scheme():
        return browser.value("getComputedStyle(document.body).colorScheme")

    browser.open(export(DOT).path, theme="light")
    assert scheme() == "light"
    browser.press("T")
    assert scheme() == "dark"
