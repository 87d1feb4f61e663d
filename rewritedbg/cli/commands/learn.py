"""`rewritedbg learn`."""

from __future__ import annotations

import sys

import click

from rewritedbg.cli.output import result
from rewritedbg.errors import UserError
from rewritedbg.text import counted, one_line


@click.command("learn")
@click.argument("name", required=False, type=click.Path(), metavar="[LESSON]")
@click.option("--list", "lists", is_flag=True, help="Print the lessons, and do not open one.")
@click.option("--check", is_flag=True, help="Hold a lesson against its runs, for its author.")
@click.option("--trust", is_flag=True, help="Let a lesson that is not bundled run its Python.")
@click.option("--theme", type=click.Choice(["dark", "light"]), envvar="REWRITEDBG_THEME")
def command(name: str | None, lists: bool, check: bool, trust: bool, theme: str | None) -> int:
    """Take a guided lesson on MLIR's rewrite drivers.

    LESSON is a name, a number, or the path of one that a teacher wrote.

    \b
    rewritedbg learn
    rewritedbg learn rollback
    rewritedbg learn --trust --check my-lesson/
    """
    from rewritedbg.cli.debugging import launch
    from rewritedbg.cli.learning import course_of, lesson_menu, trusted_course
    from rewritedbg.lessons.lesson import bundled
    from rewritedbg.lessons.menu import choice_of, progress_of

    if click.get_current_context().obj is not None or (lists and (name or check)):
        raise UserError("learn takes a LESSON, or --list")
    if name is None:
        if check:
            raise UserError("--check needs a LESSON")
        if sys.stdout.isatty() and not lists:
            return launch(lesson_menu(), theme=theme)
        lessons = bundled()
        width = max(len(each.name) for each in lessons)
        for number, each in enumerate(lessons, 1):
            progress = progress_of(course_of(each))
            result(f"{number:>2}  {each.name:<{width}}  {each.script.title}  {progress}".rstrip())
        return 0
    course = trusted_course(name, trust, ["learn", "--trust", *["--check"] * check, name])
    lesson = course.lesson
    if not check:
        if not sys.stdout.isatty():
            raise UserError("a lesson needs a terminal; `rewritedbg learn --check` runs without")
        return launch(choice_of(course), theme=theme)
    course.check()
    mends = ", and its solution mends its exercise" * bool(lesson.script.exercise)
    pages = counted(len(lesson.script.pages), "page")
    result(one_line(f"{lesson.name} is sound: its run bears out {pages}{mends}."))
    return 0
