import subprocess

import pytest

from rewritedbg.errors import UserError
from rewritedbg.lowerings.flags import parse_flags
from rewritedbg.pass_options import name_and_options, settings
from tests.running import lower
from tests.tools import llvm_tool

TEXT = "func.func @f(%i: index) -> index { return %i : index }"
WIDTHS = {
    **dict.fromkeys(["32", "040", "0x20", "0X20", "0o40", "0b100000", "{32}", "' 32'"], 32),
    **dict.fromkeys(["08", "0O40", "0x", "+32", "-32", "3_2", "", "{32", "{{32}}", "３２"]),
    "0": 64,
    "00": 64,
    "0x1F": 31,
    "8 index-bitwidth=16": 16,
    "16777215": 16777215,
}


def flag(value):
    return f"--convert-func-to-llvm=index-bitwidth={value}"


@pytest.mark.parametrize(("value", "width"), WIDTHS.items())
def test_a_number_is_read_with_its_radix(value, width):
    if width:
        assert f"-> i{width} " in lower(TEXT, flag(value))
    else:
        with pytest.raises(UserError, match="must be a whole number"):
            parse_flags([flag(value)])


def test_mlir_opt_reads_those_numbers_alike():
    for value, width in WIDTHS.items():
        command = [llvm_tool("mlir-opt"), flag(value)]
        done = subprocess.run(command, input=TEXT, capture_output=True, text=True)
        assert f"-> i{width} " in done.stdout if width else done.returncode, value


def test_quotes_and_braces_hold_a_value_together():
    name, options = name_and_options("""p{a b={1, {2 3}} c="x } y" d={1},{2} e=''}""")
    found = {each.key: each.value for each in settings(options)}
    assert (name, found) == ("p", {"a": "", "b": "1, {2 3}", "c": "x } y", "d": "{1},{2}", "e": ""})


def test_a_pass_is_printed_as_it_can_be_read():
    [given] = parse_flags(["--fir-to-llvm-ir=target-cpu='a b' apply-tbaa"])
    assert parse_flags([f"--pass-pipeline=builtin.module({given})"]) == [given]
