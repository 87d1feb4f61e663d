import re
from pathlib import Path

import pytest

from rewritedbg.cli.learning import course_of
from rewritedbg.lessons.facts import stops_of
from rewritedbg.lessons.lesson import bundled


def rewrite(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_the_list_names_every_lesson_in_order(cli):
    rows = cli("learn").out.splitlines()
    assert len(rows) == 12
    assert rows[0].split(maxsplit=2) == ["1", "legality", "Legality and targets"]
    assert cli("learn", "--list").out.splitlines() == rows


@pytest.mark.parametrize("name", [each.name for each in bundled()])
def test_bundled_lessons_are_sound_and_checking_writes_nothing(cli, name, learner_home):
    ran = cli("learn", "--check", name)
    assert (ran.status, ran.err) == (0, "")
    assert ("its solution mends its exercise" in ran.out) == (name != "greedy")
    assert not (learner_home / "data").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rollbak"], "did you mean 'rollback'?"),
        (["13"], "there is no lesson, file or folder '13'"),
        (["--check"], "--check needs a LESSON"),
        (["3"], "a lesson needs a terminal"),
    ],
)
def test_bad_usage(cli, arguments, message):
    ran = cli("learn", *arguments)
    assert ran.status == 2
    assert message in ran.err


def test_a_strangers_code_runs_only_when_trusted(cli, own_lesson):
    sign = own_lesson / "ran"
    rewrite(own_lesson / "lowering.py", "\n\n", f"\nopen({str(sign)!r}, 'w').close()\n")
    refused = cli("learn", "--check", own_lesson)
    assert refused.status == 2
    assert f"runs {own_lesson / 'lowering.py'}" in refused.err
    assert f"rewritedbg learn --trust --check {own_lesson}" in refused.err
    assert not sign.exists()
    assert cli("learn", "--check", "--trust", own_lesson / "lesson.toml").status == 0
    assert sign.exists()


@pytest.mark.parametrize(
    ("old", "new", "message", "shown_line"),
    [
        ('title = "', 'title = = "', "this is not TOML", "title = ="),
        ("summary =", "sumary =", "sumary: there is no such key", "sumary ="),
        ('"lower_add" }', '"lower_add", ops = "x" }', "page 3, at, ops: there is no such", "ops ="),
        ('look = "pattern"', 'look = "tree"', "page 2, look: it cannot be 'tree'", '"tree"'),
        ('at = { pattern = "lower_add" }', "", "page 3: it needs the key `at`", "[[page]]"),
        ('"input.mlir"', '"gone.mlir"', "folder has no file 'gone.mlir'", "gone.mlir"),
        ('"input.mlir"', f'"{__file__}"', "run, input: the lesson's folder has no", "input ="),
        ('"lower_add" }', '"lower_sub" }', "page 3, at: no step of the run fits", "lower_sub"),
        ('"lower_add" }', '"lower_add", nth = 2 }', "only 1 of the run's steps fit", "nth = 2"),
        ('"no-rule"', '"ignored"', "(verdict log.note no-rule), but none does", "options]]"),
        ('outcome = "illegal"', 'op = "log.*"', "but options 2 and 3 do", "options]]"),
        ("old = 'legal(", "old = 'legl(", "found once in exercise.py, not 0 times", "legl("),
        ('"toy.print")\'', '"toy")\'', "does not meet the goal", "solution ="),
        (', end = { ir = ["toy.print"] }', "", "a goal needs `end`", "goals ="),
        ('"lowering.cpp"', '"gone.cpp"', "run, twin: the lesson's folder has no", "gone.cpp"),
        ('"lowering.cpp"', '"exercise.cpp"', "no twin of the pattern 'split_beep'", "twin ="),
        ('"  RewritePatternSet"', '"Nothing"', "found once in exercise.cpp", 'old = "Nothing"'),
        (', twin = "exercise.cpp"', "", "need each other", "[exercise]"),
        ("goals =", 'at = { op = "toy.mul" }\ngoals =', "exercise, at: no step", "toy.mul"),
    ],
)
def test_a_fault_is_reported_at_its_place(cli, own_lesson, old, new, message, shown_line):
    rewrite(own_lesson / "lesson.toml", old, new)
    ran = cli("learn", "--trust", "--check", own_lesson)
    headline, line, *_ = ran.err.splitlines()
    assert ran.status == 2
    assert re.match(rf"{re.escape(str(own_lesson))}/lesson.toml:\d+:\d+: error: ", headline)
    assert message in headline
    assert shown_line in line


@pytest.mark.parametrize("lesson", bundled(), ids=lambda each: each.name)
def test_each_wrong_answer_has_a_reason_and_each_lowering_a_twin(lesson):
    stops = stops_of(lesson, course_of(lesson).tour().record(lambda _: None))
    for page, stop in zip(lesson.script.pages, stops, strict=True):
        for at, option in enumerate(page.question.options if page.question else ()):
            assert bool(option.why_not) == (at != stop.answer), option.say
    assert all(each.twin for each in lesson.setups.values() if each.patterns)


def test_an_exercise_must_start_broken(cli, own_lesson):
    rewrite(
        own_lesson / "exercise.py",
        "    lowering.add(",
        '    lowering.target.legal("toy.print")\n    lowering.add(',
    )
    assert "all met before anything" in cli("learn", "--trust", "--check", own_lesson).err


def test_anchors_outlive_a_change_of_step_numbers(cli, own_lesson):
    rewrite(own_lesson / "input.mlir", "  %sum =", '  "log.start"() : () -> ()\n' * 3 + "  %sum =")
    assert cli("learn", "--trust", "--check", own_lesson).status == 0


def test_the_manuals_lesson_is_sound(cli, tmp_path):
    manual = (Path(__file__).parents[2] / "docs/lessons.md").read_text()
    files = re.findall(r"```\w+\n(?:#|//) (\S+)\n(.*?)```", manual, re.DOTALL)
    for name, text in files:
        (tmp_path / name).write_text(text)
    assert "is sound" in cli("learn", "--trust", "--check", tmp_path).out
