from contextlib import nullcontext

import pytest

from rewritedbg.cli.learning import course_of
from rewritedbg.lessons.actions import ANSWERS as ANSWER_ACTIONS
from rewritedbg.lessons.actions import LESSON_ACTIONS
from rewritedbg.lessons.bookmark import Bookmark, Place
from rewritedbg.lessons.lesson import bundled, find_lesson
from rewritedbg.lessons.menu import choice_of, progress_of
from rewritedbg.lessons.workspace import Workspace
from rewritedbg.trace import Step
from rewritedbg.views.lines import plain
from rewritedbg.views.panes import PATTERN
from tests.tui.driving import LARGE, SMALL, debugging

# For each question: the right option, and the step that it reveals.
ANSWERS = {
    "legality": [
        (3, "verdict log.note no-rule"),
        (1, "verdict toy.print legal"),
        (2, "verdict toy.beep illegal"),
    ],
    "patterns": [
        (1, "pattern toy.scale applied"),
        (2, "pattern toy.scale declined"),
        (2, "fold arith.addi folded"),
    ],
    "mapping": [
        (2, "pattern toy.square applied"),
        (2, "pattern toy.double applied"),
        (3, "commit builtin.module done"),
    ],
    "types": [
        (2, "pattern toy.add applied"),
        (2, "commit builtin.module done"),
        (3, "cast builtin.unrealized_conversion_cast materialized"),
    ],
    "signatures": [(1, "pattern func.func applied"), (1, "commit builtin.module done")],
    "one-to-n": [
        (2, "pattern func.func applied"),
        (3, "pattern toy.product declined"),
        (2, "commit builtin.module done"),
    ],
    "rollback": [(3, "pattern toy.square rolled-back"), (2, "pattern toy.square applied")],
    "passes": [
        (3, "cast builtin.unrealized_conversion_cast stayed"),
        (2, "cast builtin.unrealized_conversion_cast cancelled"),
        (2, "rollback builtin.module done"),
    ],
    "old-names": [(3, "pattern func.func applied"), (2, "commit builtin.module done")],
    "depth": [(2, "pattern toy.double applied"), (1, "pattern toy.square applied")],
    "no-rollback": [
        (3, "pattern toy.price applied"),
        (2, "pattern toy.add declined"),
        (2, "cast builtin.unrealized_conversion_cast unused"),
    ],
    "greedy": [
        (3, "visit arith.muli erased"),
        (1, "fold arith.addi folded"),
        (2, "pattern arith.addi applied"),
        (1, "iteration builtin.module done"),
    ],
}


def taking(name, size=LARGE):
    return debugging(choice_of(course_of(find_lesson(str(name)))), size)


def as_shown(text):
    return " ".join(text.replace("`", "").split())


def copy_of(name):
    lesson = find_lesson(name)
    return Workspace(lesson, lesson.script.exercise)


async def to_exercise(user):
    while not user.session.exercise:
        await user.press("space")


@pytest.mark.parametrize("lesson", bundled(), ids=lambda each: each.name)
async def test_a_lesson_is_played_to_its_end_on_a_small_screen(lesson):
    answers, exercise = list(ANSWERS[lesson.name]), lesson.script.exercise
    async with taking(lesson.name, SMALL) as user:
        for page in lesson.script.pages:
            if page.question:
                for text in (page.question.ask, *(each.say for each in page.question.options)):
                    assert as_shown(text) in user.sees("#guide")
                option, revealed = answers.pop(0)
                await user.press(str(option))
                step = Step(user.session.cursor.trace, user.step)
                assert f"{step.kind} {step.op_name} {step.outcome}" == revealed
                assert "✓ Right" in user.sees("#guide")
            assert as_shown(page.text) in user.sees("#guide")
            assert "▶" in user.sees("#tree")
            await user.press("space")
        assert not answers
        if exercise is None:
            assert "The lesson is over." in user.sees("#keys")
            return
        assert f"Mend it. {as_shown(exercise.text)}" in user.sees("#guide")
        assert not course_of(lesson).is_solved
        await user.press("e")
        user.app.screen.query_one("TextArea").text = lesson.solved(exercise)
        await user.press("ctrl+s")
        assert f"✓ Mended. {as_shown(exercise.done)}" in user.sees("#guide")
        assert "✗" not in user.sees("#guide")
    assert course_of(lesson).is_solved


async def test_an_open_question_hides_what_would_answer_it():
    async with taking("rollback") as user:
        assert "def as_power" in user.sees("#pattern")
        assert not any(each in user.sees() for each in ("rolled back", "STEPS", "succeeded"))
        await user.press("4")
        assert "There is no such answer." in user.sees("#keys")
        await user.press("1")
        assert "✗ No. That holds for the ops of the input, but not" in user.sees("#guide")
        assert "The answer: It builds its ops, and is then undone" in user.sees("#guide")
        assert "as_power rolled back" in user.sees("#steps")


async def test_the_debugger_works_under_the_guide():
    async with taking("rollback", SMALL) as user:
        await user.click("#guide", "It builds its ops")
        assert "✓ Right" in user.sees("#guide")
        await user.press("s", "x")
        assert "as_power made toy.two" in user.sees("#explanation")
        await user.press("G")
        assert "GUIDE" not in user.sees()
        assert all(each in user.sees() for each in ("STEPS", "PATTERN", "VALUE MAPPING", "CASTS"))
        await user.press("space", "backspace")
        assert "GUIDE 1/5" in user.sees().replace("━", " ")
        assert "✓ Right" in user.sees("#guide")


async def test_the_lessons_own_files_are_only_read():
    async with taking("patterns") as user:
        await user.press("e")
        assert "That is for the exercise" in user.sees("#keys")
        await user.press("space", "1")
        await user.click("#pattern", "lowering.py", times=2)
        assert "The lowering" in user.sees()


async def test_typing_is_saved_and_survives_a_mistake_and_a_restart():
    async with taking("legality", SMALL) as user:
        await to_exercise(user)
        await user.press("e", *"if x:", "enter", "(", "escape")
        assert copy_of("legality").read().startswith("if x:\n    (from")
        assert "It does not run." in user.sees("#guide")
        assert "exercise.py:2:" in user.sees("#guide").replace(" ", "")
    async with taking("legality") as user:
        assert "It does not run." in user.sees("#guide")
        await user.press("R")
        assert "kept beside it as exercise.1.py" in user.sees("#keys")
        assert "✗ The run succeeds" in user.sees("#guide")
    assert copy_of("legality").path.with_suffix(".1.py").read_text().startswith("if x:")


async def test_silencing_the_error_is_not_mending_it():
    async with taking("legality") as user:
        await to_exercise(user)
        copy = copy_of("legality")
        copy.write(copy.read().replace(".illegal(", ".legal("))
        await user.press("r")
        assert "✓ The run succeeds ✗ toy.add has become arith.addi" in user.sees("#guide")
        assert "not mended yet" in user.sees("#keys")
        assert not copy.is_solved


async def test_the_users_editor_mends_the_copy(tmp_path, monkeypatch):
    editor = tmp_path / "editor.sh"
    editor.write_text('sed s/to=I32/to=I64/ "$2" > "$2.new" && mv "$2.new" "$2"')
    monkeypatch.setenv("VISUAL", f"sh {editor}")
    async with taking("passes") as user:
        monkeypatch.setattr(user.app, "suspend", nullcontext)  # There is no terminal to give up.
        await to_exercise(user)
        await user.press("E")
        assert "✓ Mended" in user.sees("#guide")
    lesson = find_lesson("passes")
    assert "to=I32" in lesson.broken(lesson.script.exercise)


async def test_a_hint_leads_on_to_a_solution():
    async with taking("mapping", SMALL) as user:
        await to_exercise(user)
        assert "its operand comes from arith.subi" in user.sees("#pattern")
        await user.press("h")
        assert "behind op.operands[0]" in user.sees()
        await user.press("enter")
        assert "+ inner = op.operands[0].op" in user.sees()


async def test_an_exercise_does_not_open_on_its_answer():
    async with taking("rollback") as user:
        await to_exercise(user)
        assert user.step == 0
        assert not any(each in user.sees() for each in ("rolled back", "no rule", "leftover"))
        await user.press("w")
        assert "no rule that makes math.absi legal" in user.sees("#box")


async def test_an_exercise_that_fails_shows_what_a_compiler_would_say():
    async with taking("legality", SMALL) as user:
        await to_exercise(user)
        assert "error: failed to legalize operation 'toy.print'" in user.sees("#guide")


async def test_a_pattern_is_shown_with_its_twin():
    async with taking("mapping") as user:
        await user.press("2", "space", "2")
        twin = user.session.lines(PATTERN)
        assert "struct LowerDouble : OpConversionPattern<toy::DoubleOp>" in plain(twin)
        await user.press("K")
        seen = user.sees("#box")
        assert (
            seen.index("def lower_double")
            < seen.index("struct LowerDouble")
            < seen.index("def lower_square")
        )


async def test_an_exercises_twin_is_mended_along_with_it():
    lesson = find_lesson("mapping")
    async with taking("mapping") as user:
        await to_exercise(user)
        await user.press("K")
        assert "inner = adaptor.getInput()" in user.sees("#box")
        copy_of("mapping").write(lesson.solved(lesson.script.exercise))
        await user.press("escape", "r", "K")
        assert "inner = op.getInput()" in user.sees("#box")


async def test_a_lesson_remembers_its_page_and_answers_until_it_is_started_over():
    async with taking("patterns") as user:
        await user.press("space", "2", "space")
    async with taking("patterns") as user:
        assert user.session.page_name == "3/5"
        assert "You left off here" in user.sees("#keys")
        await user.press("backspace")
        assert "✗ No. It would work too" in user.sees("#guide")
        await user.press("R", "space")
        assert "Predict." in user.sees("#guide")


async def test_a_finished_lesson_is_ticked_and_opens_at_its_start():
    async with taking("greedy") as user:
        await user.press(*["space"] * 12)
    assert progress_of(course_of(find_lesson("greedy"))) == "✓"
    async with taking("greedy") as user:
        assert user.session.page_name == "1/8"


@pytest.mark.parametrize(
    "text",
    [
        b"",
        b"\xff",
        b'{"page": 99}',
        b'{"page": -1}',
        b'{"given": {"1": 7}}',
        b'{"given": {"0": 0}}',
    ],
)
def test_a_damaged_bookmark_is_the_start(text):
    bookmark = Bookmark(find_lesson("patterns"))
    bookmark.write(Place(2, {1: 0}))
    assert bookmark.read() == Place(2, {1: 0})
    bookmark.path.write_bytes(text)
    assert bookmark.read() == Place()


async def test_a_lesson_goes_on_where_nothing_can_be_saved(learner_home):
    learner_home.write_text("a file where the folder should be")
    async with taking("patterns") as user:
        await user.press("space")
        assert "Your page will not be remembered" in user.sees("#keys")
        assert "Predict." in user.sees("#guide")


async def test_a_lesson_on_a_built_in_pass_needs_no_code_and_its_text_stays_text(tmp_path):
    (tmp_path / "a.mlir").write_text("func.func @f() {\n  return\n}\n")
    (tmp_path / "lesson.toml").write_text(
        'title = "[b]T"\nsummary = "S"\n'
        'run = { input = "a.mlir", passes = ["--convert-func-to-llvm"] }\n'
        '[[page]]\nat = { pattern = "Return*" }\ntext = "[red]x[/] \\u001b[2J"\n'
    )
    async with taking(tmp_path) as user:
        assert "[red]x[/] \\x1b[2J" in user.sees("#guide")
        assert "func.return → ReturnOpLowering" in user.sees("#pattern")
        await user.press("space")
        assert "The lesson is over" in user.sees("#keys")


def test_no_key_of_a_lesson_has_two_actions():
    keys = [key for action in (*LESSON_ACTIONS, *ANSWER_ACTIONS) for key in action.keys]
    assert len(keys) == len(set(keys))


def test_a_copy_that_is_not_utf_8_can_be_started_over():
    lesson = find_lesson("legality")
    workspace = Workspace(lesson, lesson.script.exercise)
    original = workspace.read()
    workspace.path.write_bytes(b"# caf\xe9")
    assert workspace.start_over().read_bytes() == b"# caf\xe9"
    assert workspace.read() == original
