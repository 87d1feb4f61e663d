import re
from pathlib import Path

import pytest

from rewritedbg.errors import SourceError
from rewritedbg.ir.dialects.fir import types as fir
from rewritedbg.ir.registry import op_names
from rewritedbg.ir.text import cases, parse_module, parse_type, print_module
from tests.tools import normalized, run_tool

TESTS = Path(__file__).parents[2]
LATE = (TESTS / "lowerings/fir/cases.fir").read_text()
EARLY = Path(__file__).with_name("fir_before_codegen.fir").read_text()
TEXTS = [EARLY, *(LATE[start:end] for start, end in cases(LATE))]


def reprinted(text, generic=False):
    return print_module(parse_module(text), generic)


@pytest.mark.parametrize("text", TEXTS, ids=lambda _: "")
def test_both_forms_say_the_same(text):
    generic = reprinted(text, generic=True)
    assert reprinted(reprinted(text), generic=True) == generic
    assert reprinted(generic) == reprinted(text)


@pytest.mark.parametrize("text", TEXTS, ids=lambda _: "")
def test_fir_opt_agrees_on_both_forms(text):
    theirs = normalized(text, "fir-opt")
    assert normalized(reprinted(text), "fir-opt") == theirs
    assert normalized(reprinted(text, generic=True), "fir-opt") == theirs
    assert normalized(reprinted(theirs), "fir-opt") == theirs
    generic = run_tool("fir-opt", text, "--mlir-print-op-generic")
    assert normalized(reprinted(generic), "fir-opt") == theirs


def test_every_op_is_in_those_texts():
    used = {
        name for text in TEXTS for name in re.findall(r'"(fir[\w.]+)"\(', reprinted(text, True))
    }
    assert {*op_names("fir"), *op_names("fircg")} - used == {"fir.global_len"}


@pytest.mark.parametrize(
    ("written", "spelled"),
    [
        ("!fir.array<10 x ? x !fir.char<2, ?>>", "!fir.array<10x?x!fir.char<2,?>>"),
        ("!fir.char<1,1>", "!fir.char<1>"),
        ("!fir.ref<!fir.array<* : f32>,volatile>", "!fir.ref<!fir.array<*:f32>, volatile>"),
        ("!fir.type<t (n : i32) <{a : i8, b : f32}>>", "!fir.type<t(n:i32)<{a:i8,b:f32}>>"),
    ],
)
def test_types_have_one_spelling(written, spelled):
    assert parse_type(written).text == spelled


def test_a_name_means_the_record_that_its_file_defined():
    def last_argument(text):
        return parse_module(text).op.regions[0].entry.last.get("function_type").inputs[-1]

    mutual = "!fir.type<a{to:!fir.ptr<!fir.type<b{back:!fir.ptr<!fir.type<a>>}>>}>"
    found = last_argument(f"func.func private @f({mutual}, !fir.type<b>)")
    assert found.text == "!fir.type<b{back:!fir.ptr<!fir.type<a{to:!fir.ptr<!fir.type<b>>}>>}>"
    other = last_argument("func.func private @f(!fir.type<b{x:i8}>, !fir.type<b>)")
    assert other is fir.RecordType("b", (), (("x", parse_type("i8")),))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fir.alloca !fir.aray<3xi8>", "did you mean 'array'"),
        ("fir.alloca !fir.array<i8>", "expected extents"),
        ("fir.lod %r : !fir.ref<i8>", "did you mean 'fir.load'"),
        ("fir.load %n : index", "has no type for 'result'"),
        ("fir.coordinate_of %r, b : (!fir.ref<!t>) -> !fir.ref<i8>", "no field 'b'"),
        ("fir.insert_on_range %a, %n from (0) to (3) : (!a, index) -> !a", "not in '!fir.array"),
        ("fir.select %n : index [unit, ^b, 1, ^b] ^b:", "cannot have the case unit here"),
        (
            "fircg.ext_array_coor %r(%n)<%n, %n> : (!fir.ref<!t>, index, index, index) "
            "-> !fir.ref<i8>",
            "has 2 'indices' operands where a rank of 1 needs 1",
        ),
    ],
)
def test_mistakes_are_named_with_their_line(line, message):
    text = (
        "!t = !fir.type<t{a:i8}>\n!a = !fir.array<3xindex>\n"
        f"func.func @f(%r: !fir.ref<!t>, %n: index, %a: !a) {{\n{line}\nreturn }}"
    )
    with pytest.raises(SourceError, match=re.escape(message)) as caught:
        parse_module(text)
    assert caught.value.line == 4


def test_a_record_that_is_named_twice_is_spelled_out_twice():
    type = "!fir.type<t0{x:i8}>"
    for n in range(1, 13):
        type = f"!fir.type<t{n}{{a:{type},b:!fir.type<t{n - 1}>}}>"
    assert parse_type(type).text.count("{x:i8}") == 1 << 12
