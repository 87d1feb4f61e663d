import re
from dataclasses import replace

import pytest
from textual import events

from rewritedbg.tui.screens.search import Search
from tests.tui.driving import SMALL, debugging, sample, steps_after


async def test_the_footers_first_key_walks_through_the_rewrites():
    async with debugging("dot", SMALL) as user:
        assert user.step == 0
        assert "The input, before any pass" in user.sees("#pattern")
        assert user.sees("#keys").startswith("n next rewrite")
        trace = user.session.trace
        steps = await steps_after(user, *"n" * 20)
        assert steps[0] == 9
        applied = list(trace.find("pattern", outcome="applied"))
        assert [each for each in steps if trace.form(each).kind == "pattern"] == applied
        assert "No later step changes the IR." in user.sees("#keys")
        assert await steps_after(user, *"N" * 19) == [*steps[17::-1], 0]


async def test_the_stepping_keys():
    async with debugging("at") as user:
        assert await steps_after(user, *"fssss}{sss") == [0, 1, 2, 3, 4, 10, 4, 5, 6, 7]
        assert await steps_after(user, *"OsopO") == [6, 7, 10, 9, 6]
        assert await steps_after(user, "end", "backspace", "home") == [36, 6, 0]
        assert await steps_after(user, *"}}]][") == [1, 14, 32, 32, 14]
        assert await steps_after(user, *"><p") == [36, 0, 0]
        assert "There is no earlier step." in user.sees("#keys")
        await user.enter("g", "6")
        await user.enter("g", "0")
        assert "step 0/36" in user.sees("#title")


async def test_go_to_refuses_a_step_that_is_not_there():
    async with debugging("at", SMALL) as user:
        await user.enter("g", "99")
        assert "there is no step 99: the run has 36 steps" in user.sees("#box")
        await user.press("backspace", "backspace", "1", "8", "enter")
        assert "step 18/36" in user.sees("#title")


async def test_the_mouse_moves_by_list_link_footer_and_timeline():
    async with debugging("at") as user:
        await user.click("#steps", "LoadLowering")
        assert user.step == 6
        await user.click("#keys", "step")
        assert user.step == 11
        await user.click("#casts", "step 34")
        assert user.step == 34
        await user.click("#timeline", "convert-func-to-llvm")
        assert user.step == 14
        assert user.sees("#timeline").startswith("2 casts")
        await user.click("#timeline", "█")
        assert user.step == 29
        assert user.sees("#timeline").startswith("4 casts")


async def test_a_source_line_leads_to_the_steps_on_its_ops():
    async with debugging("at") as user:
        await user.click("#source", "return")
        assert await steps_after(user, "enter", "enter", "enter") == [25, 28, 10]
        await user.click("#source", "RUN")
        assert "No step is about an op from line 2." in user.sees("#keys")


async def test_the_timeline_leads_to_rollbacks_and_failures():
    async with debugging("failing/illegal_result") as user:
        await user.click("#timeline", "↶")
        assert user.session.cursor.current.kind == "rollback"
        await user.click("#timeline", "✗")
        assert user.session.cursor.current.outcome == "failed"


async def test_arrows_in_the_list_of_steps_move_the_debugger():
    async with debugging("at", SMALL) as user:
        assert await steps_after(user, "shift+tab", "down", "down", "up", "up") == [0, 1, 4, 1, 0]


async def test_breakpoints_stop_in_both_directions():
    async with debugging("at") as user:
        await user.enter("b", "pattern:Load")
        assert "this run has no such pattern" in user.sees("#box")
        await user.press("escape")
        await user.enter("b", "op:llvm.load")
        await user.enter("b", "signature")
        assert await steps_after(user, *"ccc") == [9, 18, 24]
        assert "● op:llvm.load (2 of 2)" in user.sees("#keys")
        assert "▶● 24" in user.sees("#steps")
        assert await steps_after(user, *"cCC") == [36, 24, 18]
        await user.press("b", "tab", "enter", "home")
        assert await steps_after(user, *"cc") == [18, 36]


async def test_break_here_toggles():
    async with debugging("at") as user:
        await user.go(6)
        assert await steps_after(user, "B", "end", "C", "B", "end", "C") == [6, 36, 6, 6, 36, 0]


async def test_a_breakpoint_from_the_command_line_is_where_it_opens():
    async with debugging("at", breaks=["line:5"]) as user:
        assert user.step == 10
        assert "● line:5" in user.sees("#keys")


async def test_search_lists_steps_and_ops_and_goes_round():
    async with debugging("at") as user:
        await user.go(7)
        await user.press("/", *"getel")
        await user.until(lambda: "llvm.getelementptr legal" in user.sees("#found-steps"))
        assert "%7 = llvm.getelementptr" in user.sees("#found-ops")
        await user.press("enter")
        assert "getel match 1 of 2" in user.sees("#keys")
        assert await steps_after(user, ".", ".", ",") == [23, 8, 23]
        await user.enter("/", "nonsense")
        assert isinstance(user.app.screen, Search)
        assert "Nothing matches." in user.sees("#found-steps")


async def test_search_can_select_an_op_without_leaving_the_step():
    async with debugging("at") as user:
        await user.go(20)
        await user.press("/", *"llvm.load")
        await user.until(lambda: "llvm.load" in user.sees("#found-ops"))
        await user.press("tab", "tab", "enter")
        assert user.step == 20
        assert user.lit("#tree") == ["llvm.load"]


async def test_filters_hide_steps_from_the_list_and_from_stepping():
    async with debugging("at") as user:
        assert "17 idle hidden" in user.sees("#steps")
        assert "unchanged" not in user.sees("#steps")
        assert await steps_after(user, *"ssssp") == [1, 4, 6, 11, 6]
        assert await steps_after(user, *"fs") == [6, 7]


async def test_passes_that_change_nothing_are_told_apart_and_can_be_skipped():
    flags = ("--convert-scf-to-cf", "--convert-math-to-llvm", "--convert-func-to-llvm")
    async with debugging(replace(sample("at"), flags=flags)) as user:
        await user.press("f")
        assert "· pass convert-scf-to-cf no change" in user.sees("#steps")
        await user.press("f", "]")
        assert "convert-func-to-llvm (3/3)" in user.sees("#title")


@pytest.mark.parametrize(
    ("typed", "step"),
    [("g18\rs", 25), ("g6\rg20\rp", 18), ("l↓↓\rn", 18), ("bsignature\rc", 18), ("?qn", 6)],
)
async def test_keys_that_come_in_one_burst_go_where_they_would_if_typed_slowly(typed, step):
    names = {"\r": "enter", "↓": "down", "?": "question_mark"}
    async with debugging("at") as user:
        for each in typed:
            user.app.post_message(events.Key(names.get(each, each), each))
        await user.until(lambda: user.step == step and user.app.screen is user.debugger)


async def test_keys_that_still_wait_when_the_app_ends_are_dropped():
    async with debugging("at") as user:
        for each in "sp" * 200:
            user.app.post_message(events.Key(each, each))
        await user.until(lambda: user.step)
    assert not user.app.return_code


async def test_a_failed_run_opens_on_its_cause_and_evidence_jumps():
    async with debugging("failing/illegal_result") as user:
        assert user.session.cursor.current.op_name == "math.sqrt"
        assert "✗ failed" in user.sees("#title")
        await user.press("w")
        finding = user.session.opened.findings[0]
        assert finding.summary in user.sees("#box")
        assert re.search(r"The code to look at: \S*illegal_result.py:12", user.sees("#box"))
        await user.press("y")
        assert finding.summary in user.app.clipboard
        await user.click("#box", "lower_length applied")
        assert user.session.cursor.current.detail == "lower_length"


async def test_help_and_palette_have_every_action():
    async with debugging("at", (160, 90)) as user:
        await user.press("?")
        for action in user.session.actions:
            assert not action.keys or f"{action.key} {action.title}" in user.sees("#box")
        await user.press("escape", "f", "ctrl+p")
        options = user.app.screen.query_one("CommandList")
        await user.until(lambda: options.option_count > len(user.session.actions))
        await user.press(*"failed folds")
        await user.until(lambda: options.option_count == 1)
        await user.click("CommandList", "Hide failed folds")
        await user.until(lambda: user.app.screen is user.debugger)
        await user.until(lambda: "without failed folds" in user.sees("#steps"))


async def test_what_stepping_leaves_on_the_screen_is_what_a_fresh_drawing_shows():
    async with debugging("at") as user:
        await user.press("f")
        for key in "s" * 24 + "p" * 8:
            await user.press(key)
            stepped = user.rows()
            user.debugger.show_step()
            await user.settle()
            assert user.rows() == stepped
