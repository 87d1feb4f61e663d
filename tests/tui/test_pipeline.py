"""The pipeline's tree, and following one function or op through it."""

import pytest

from rewritedbg.errors import UserError
from rewritedbg.record.source import Source
from rewritedbg.session.following import function_named
from rewritedbg.session.scanning import finished
from rewritedbg.trace import Step
from tests.tools import llvm_tool
from tests.tui.driving import debugging, steps_after

MODULES = """
module @kernels {
  func.func @idle(%x: i32) -> i32 { return %x : i32 }
  func.func @busy(%x: i32) -> i32 {
    %zero = arith.constant 0 : i32
    %same = arith.addi %x, %zero : i32
    %square = arith.muli %same, %same : i32
    return %square : i32
  }
  func.func @other(%x: f32) -> f32 {
    %less = arith.negf %x : f32
    return %less : f32
  }
}"""
PIPELINE = (
    "builtin.module(symbol-dce, sccp, builtin.module(func.func(canonicalize, cse),"
    "convert-arith-to-llvm, convert-func-to-llvm))"
)


@pytest.fixture
def nested(tmp_path):
    (input := tmp_path / "a.mlir").write_text(f"module {{{MODULES}}}")
    return Source(tool=(llvm_tool("mlir-opt"), str(input), f"--pass-pipeline={PIPELINE}"))


async def test_the_tree_folds_by_module_and_function_and_marks_what_changed(nested):
    async with debugging(nested) as user:
        await user.press("l")
        assert "▸ ◆ builtin.module @kernels" in user.sees("#branches")
        assert "func.func" not in user.sees("#branches")
        await user.press("end", "right", "right", "right")
        tree = user.sees("#branches")
        assert "▾ ◆ canonicalize, cse on 3 ops" in tree
        assert "▸ · func.func @idle" in tree
        assert "▸ ◆ func.func @busy canonicalize 2 5 → 3" in tree
        await user.press("down", "down", "space")
        assert "◆ canonicalize 2 5 → 3" in user.sees("#branches")
        assert "· cse 3" in user.sees("#branches")
        await user.press("down", "enter")
        step = user.session.cursor.current
        assert (
            step.detail.partition("{")[0],
            user.session.index.outline.summary(step.number).name,
        ) == ("canonicalize", "@busy")
        await user.press("l")
        assert "▶ │ │ │ ◆ canonicalize" in user.sees("#branches")
        await user.press("left", "left")
        assert "▸ ◆ func.func @busy" in user.sees("#branches")


async def walked(user):
    """The ops of the patterns and folds that `n` stops at."""
    await user.press("home")
    steps = dict.fromkeys(await steps_after(user, *"n" * (len(user.session.cursor.rewrites) + 1)))
    found = (Step(user.session.trace, each) for each in steps)
    return [each.op_name for each in found if each.kind in ("pattern", "fold")]


async def test_a_function_is_followed_into_the_op_that_replaces_it(nested):
    async with debugging(nested) as user:
        await user.press("l", "end", "right", "right", "right", "down", "down", "F")
        assert "following @busy" in user.sees("#title")
        assert await walked(user) == ["arith.addi", "arith.muli", "func.func", "func.return"]
        assert "negf" not in user.sees("#steps")
        await user.press("l")
        assert "@idle" not in user.sees("#branches")
        await user.press("escape", "r")
        assert "following @busy" in user.sees("#title")
        await user.press("F")
        assert "arith.negf" in await walked(user)
        with pytest.raises(UserError, match="no function @absent"):
            finished(function_named(user.session.index, "absent"))


async def test_an_op_is_followed_through_all_that_it_becomes():
    async with debugging("dot") as user:
        await user.click("#tree", "arith.mulf")
        await user.press("F")
        assert await walked(user) == ["arith.mulf"]
        await user.press("F", "home")
        await user.click("#tree", "scf.for")
        await user.press("F")
        ops = await walked(user)
        assert ops[0] == "scf.for"
        assert {"arith.cmpi", "cf.cond_br"} <= set(ops)
        assert "func.func" not in ops
