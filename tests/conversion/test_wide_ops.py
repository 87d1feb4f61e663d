"""An op with very many operands, some of them repeated, all of which are replaced."""

import pytest

from rewritedbg.ir.text import parse_module
from rewritedbg.trace import events as ev
from tests.running import assert_lowers_like_llvm, trace_of

PASSES = ("--convert-arith-to-llvm", "--convert-func-to-llvm", "--convert-cf-to-llvm")


def module(count, type):
    """The user comes first in the text, so its operands are also used before they are defined."""
    used = [f"%v{n % count}" for n in range(count + 9)] + ["%a"]
    defined = "".join(f"  %v{n} = arith.addi %a, %a : {type}\n" for n in range(count))
    return f"""func.func @f(%a: {type}) {{
  cf.br ^define
^use:
  "x.use"({", ".join(used)}) : ({", ".join([type] * len(used))}) -> ()
  return
^define:
{defined}  cf.br ^use
}}"""


@pytest.mark.parametrize("type", ["i32", "index"])
def test_it_is_lowered_as_by_mlir(type):
    assert_lowers_like_llvm(module(40, type), *PASSES)


def test_its_operands_are_the_values_that_are_defined_later():
    [user] = (op for op in parse_module(module(40, "i32")).op.walk() if op.name == "x.use")
    assert [each.name for each in user.operands[38:42]] == ["%v38", "%v39", "%v0", "%v1"]
    assert all(each.block.region and user in each.users for each in user.operands)


def test_its_trace_grows_with_the_operands_and_not_with_their_square():
    def operands_written(count):
        events = trace_of(module(count, "index"), *PASSES).events
        return sum(len(each.operands) for each in events if type(each) is ev.Modify)

    assert 0 < operands_written(400) <= 10 * operands_written(40)
