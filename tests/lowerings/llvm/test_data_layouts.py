"""However a data layout is spelled, the lowerings follow it as the real ones do, or decline."""

import pytest

from rewritedbg.errors import SourceError
from rewritedbg.ir.text import parse_attribute
from rewritedbg.lowerings.passes import Unsupported
from tests.running import assert_lowers_like_llvm, lower

ALIASES = """
#entry = #dlti.dl_entry<index, 32>
#width = 32 : i64
#wide = dense<128> : vector<2xi64>
!word = index
"""
INDEXING = "func.func @f(%a: index) -> index { return %a : index }"
ALLOCATING = "func.func @f() { %0 = fir.allocmem !fir.type<t{a:i32,b:i64,c:i32}>\n return }"
TO_LLVM, FROM_FIR = "--convert-func-to-llvm", "--fir-to-llvm-ir"


def laid_out(entries, body, name="dlti.dl_spec"):
    return f"{ALIASES}module attributes {{{name} = #dlti.dl_spec<{entries}>}} {{\n{body}\n}}"


@pytest.mark.parametrize(
    ("entries", "width"),
    [
        ("#dlti.dl_entry<index, 32>", 32),
        ("index = 0x20", 32),
        ("#entry", 32),
        ("index = #width", 32),
        ("!word = 32", 32),
        (" // narrow\n index = 32", 32),
        ('"note" = "a, index = 16"', 64),
    ],
)
def test_the_width_of_index(entries, width):
    text = laid_out(entries, INDEXING)
    assert f"-> i{width}" in lower(text, TO_LLVM)
    assert_lowers_like_llvm(text, TO_LLVM)


def test_a_modules_layout_may_have_any_name():
    text = laid_out("index = 32", INDEXING, name="our.layout")
    assert "-> i32" in lower(text, TO_LLVM)
    assert_lowers_like_llvm(text, TO_LLVM)


@pytest.mark.parametrize(
    "entries",
    [
        "i64 = #wide",
        "i64 = dense<0x80> : vector<2xi64>",
        'i64 = dense<"0x8000000000000000"> : vector<2xi64>',
        "si64 = dense<[128, 256]> : vector<2xi64>",
    ],
)
def test_alignments_in_fir(entries):
    text = laid_out(entries, ALLOCATING)
    assert "constant(48 : i64)" in lower(text, FROM_FIR)
    assert_lowers_like_llvm(text, FROM_FIR, tool="fir-opt")


@pytest.mark.parametrize(
    ("entries", "body", "flag"),
    [
        ("index = 0", INDEXING, TO_LLVM),
        ("index = -1", INDEXING, TO_LLVM),
        ('"dlti.endianness"="big"', ALLOCATING, FROM_FIR),
        ("!llvm.ptr = dense<[32, 64, 64]> : vector<3xi64>", ALLOCATING, FROM_FIR),
        ("!llvm.struct<()> = dense<256> : vector<2xi64>", ALLOCATING, FROM_FIR),
    ],
)
def test_what_is_not_modelled_is_declined(entries, body, flag):
    with pytest.raises(Unsupported, match=r"no index of|not one for x86-64"):
        lower(laid_out(entries, body), flag)


def test_a_layout_holds_only_entries():
    with pytest.raises(SourceError, match="expected an entry"):
        parse_attribute("#dlti.dl_spec<#x.y<1>>")
