"""The debugger on the greedy driver's steps."""

from rewritedbg.record.source import Source
from tests.tools import llvm_tool
from tests.tui.driving import debugging, steps_after
from tests.views.test_rewriting import LESSON, RECORDED


async def test_steps_that_did_nothing_are_folded_at_first():
    async with debugging(Source(RECORDED)) as user:
        assert "VALUE MAPPING" not in user.sees()
        assert "48 idle hidden" in user.sees()
        assert await steps_after(user, *"ssssss}}PPO") == [1, 2, 3, 4, 6, 9, 10, 21, 10, 9, 3]
        await user.press("f")
        assert await steps_after(user, *"sss") == [4, 5, 6]


async def test_a_folded_visit_opens_while_one_is_in_it():
    async with debugging(Source(RECORDED)) as user:
        await user.go(17)
        assert "visit arith.addi" in user.sees("#steps")
        assert await steps_after(user, *"pOsss") == [16, 13, 14, 15, 16]
        assert await steps_after(user, "o") == [21]
        assert "visit" not in user.sees("#steps")


async def test_an_op_lists_what_was_tried_on_it():
    async with debugging(Source(RECORDED)) as user:
        await user.go(33)
        await user.press("a")
        assert "SubIRHSAddConstant declined 2 times, last at step 52: There's no" in user.sees()


async def test_the_list_of_passes_has_counts_and_waste():
    async with debugging(Source(RECORDED)) as user:
        await user.press("l")
        assert "11 → 6" in user.sees("#branches")
        assert "3× AddIAddConstant" in user.sees("#about")


async def test_a_greedy_pattern_is_disabled():
    tool = (llvm_tool("mlir-opt"), str(LESSON / "input.mlir"), "--canonicalize")
    async with debugging(Source(tool=tool)) as user:
        await user.go(21)
        await user.press("X")
        assert "without AddIAddConstant" in user.sees("#title")
        assert not any(user.session.trace.find("pattern", outcome="applied"))
        assert user.session.cursor.current.op_name == "arith.addi"
