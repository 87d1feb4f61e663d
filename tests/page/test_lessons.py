"""A lesson as a page."""

import shutil

import pytest
from selenium.webdriver import Keys

from rewritedbg.lessons.lesson import bundled, find_lesson
from tests.page.pages import PHONE

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def learner(tmp_path, monkeypatch):
    """An export neither reads nor writes what a learner has done."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "data"))
    yield
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("lesson", bundled(), ids=lambda each: each.name)
def test_every_page_and_answer_is_held(export, lesson):
    held, script = export("--lesson", lesson.name), lesson.script
    answers = sum(len(each.question.options) + 1 for each in script.pages if each.question)
    assert len(held.page.scenes) == len(script.pages) + answers + bool(script.exercise)
    for scene in held.page.scenes:
        assert scene.step in [frame.step for frame in held.page.runs[scene.run].frames]
    assert str(lesson.folder) not in held.everything


def test_a_lesson_from_elsewhere_needs_trust(cli, export, tmp_path):
    folder = shutil.copytree(find_lesson("rollback").folder, tmp_path / "mine")
    ran = cli("export", "-o", tmp_path / "run.html", "--lesson", folder)
    assert (ran.status, "--trust --lesson" in ran.err) == (2, True)
    assert export("--trust", "--lesson", folder).page.scenes


def test_taking_it(export, browser):
    script = find_lesson("rollback").script
    number = next(at for at, each in enumerate(script.pages) if each.question)
    page = export("--lesson", "rollback").path
    browser.open(page)
    browser.press(*" " * number)
    assert "Predict." in browser.text("#guide")
    assert not browser.rows("#steps")
    assert browser.find("#pattern h2").text == "LOWERING"

    verdicts = set()
    for option in range(len(script.pages[number].question.options)):
        browser.open(page, f"#page={number + 1}")
        browser.find(f'#guide [data-link="action:answer_{option + 1}"]').click()
        verdicts.add(browser.text("#guide")[0])
        assert browser.rows("#steps")
    assert verdicts == {"✓", "✗"}

    browser.press("s")
    guide, step = browser.text("#guide"), browser.step
    browser.open(page, browser.address, PHONE)
    assert (browser.text("#guide"), browser.step) == (guide, step)

    browser.press(*" " * 2 * len(script.pages))
    assert "Mend it." in browser.text("#guide")
    browser.press("H")
    assert script.exercise.solution[0].new.strip().split("\n")[0] in browser.text("#reading")
    browser.press(Keys.ESCAPE, Keys.BACKSPACE)
    assert browser.address == f"#page={len(script.pages)}"


def test_the_keys_that_lessons_name(export, browser):
    browser.open(export("--lesson", "mapping").path, "#page=2")
    browser.press("nn")
    held = browser.text("#tree")
    browser.press("v")
    assert browser.text("#tree") != held
    browser.press("v")
    assert browser.text("#tree") == held
    for key in "tiLK":
        browser.press(key)
        assert browser.text("#reading"), key
        browser.press(Keys.ESCAPE)
