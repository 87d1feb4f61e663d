# ruff: noqa: E501
import pytest

from rewritedbg.errors import SourceError
from rewritedbg.ir.text import UnknownSyntax, cases, parse_module, print_module
from rewritedbg.runtime import MAX_NESTING
from tests.tools import normalized

GENERIC = """
#map = affine_map<(d0) -> (d0 * 2)>
!pair = tuple<i32, i32>
"x.outer"() <{kind = #map}> ({
^entry(%p: !pair loc(#later)):
  %lo, %hi:2 = "x.split"(%p) {blob = dense_resource<data> : tensor<1xi32>} : (!pair) -> (i8, i8, i8)
  "x.jump"(%hi#1)[^second] : (i8) -> () loc(#later)
^third:
  "x.use"(%late, %hi) : (f32, i8) -> ()
^second(%z: i8):
  %late = "x.make"() : () -> f32
  "x.jump"()[^third] : () -> ()
}, {
}, {
^empty:
}) : () -> ()
#later = loc("kernel.c":7:9)
{-#
  dialect_resources: { builtin: { data: "0x0400000001000000" } }
#-}
"""


def reprint(text, **options):
    return print_module(parse_module(text), **options)


@pytest.mark.parametrize("generic", [False, True])
def test_nothing_of_the_generic_form_is_lost(generic):
    assert normalized(reprint(GENERIC, generic=generic)) == normalized(GENERIC)


def test_printing_is_stable():
    once = reprint(GENERIC)
    assert reprint(once) == once
    assert '%0:3 = "x.split"(%arg0)' in once and '"x.use"(%2, %0#1)' in once


def test_a_written_location_stands_for_the_place_in_the_file():
    ops = list(parse_module(GENERIC, "in.mlir").op.walk())
    assert [str(op.location) for op in ops[2:4]] == ["in.mlir:6:16", "kernel.c:7:9"]
    assert 'loc("kernel.c":7:9)' in reprint(GENERIC, locations=True)


def test_an_alias_inside_text_that_is_kept_is_still_defined():
    text = reprint('#a = 1 : i8\n#unused = 2\n"x.op"() {k = #x.y<#a>} : () -> ()')
    assert text.startswith("#a = 1 : i8\nmodule")


def test_lines_that_differ_only_in_names_get_their_own_operands_and_places():
    text = """func.func @f(%a: i8, %b: i8) {
      %c = "x.op"(%a, %b) {note = "%a"} : (i8, i8) -> i8
      %d = "x.op"(%b, %c) {note = "%b"} : (i8, i8) -> i8
      %e = "x.op"(%a, %b) : (i8, i8) -> i8
      %long = "x.op"(%e, %a) : (i8, i8) -> i8
      return
    }"""
    _, _, _, second, _, fourth, _ = parse_module(text).op.walk()
    assert second.attributes["note"].value == "%b"
    assert [each.name for each in fourth.operands] == ["%e", "%a"]
    assert (fourth.location.line, fourth.location.column) == (5, 15)


def test_attributes_that_a_custom_syntax_has_no_place_for_are_not_lost():
    text = '%cst1_i32 = "spirv.Constant"() <{value = 1 : i32}> {kept} : () -> i32'
    assert text in reprint(text)


def test_line_breaks_mean_nothing():
    text = "func.func @f(%a: i8) -> i8 {\n return %a : i8\n}\nfunc.func @g() {\n return\n}\n"
    assert reprint(text.replace("\n", " ")) == reprint(text) == reprint(text.replace(" ", "\n"))


def in_function(body):
    return f"func.func @f(%a: i32) {{\n{body}\nreturn\n}}"


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        (in_function('"x.y"(%aa) : (i32) -> ()'), (2, 7), "undeclared .* '%aa'; did you mean '%a'"),
        (in_function('"x.y"(%a) : (i64) -> ()'), (2, 7), "different type .*'i64' vs 'i32'"),
        (in_function('"x.y"(%a) : () -> ()'), (2, 1), "has 1 operand, but its type has 0 inputs"),
        (in_function('%a = "x.y"() : () -> i32'), (2, 1), "redefinition of SSA value '%a'"),
        (in_function('%b:2 = "x.y"() : () -> i32'), (2, 1), "has 1 result, but 2 names"),
        (in_function('"x.y"()[^no] : () -> ()'), (2, 9), "undefined block '\\^no'"),
        (in_function("func.cal @f(%a) : (i32) -> ()"), (2, 1), "did you mean 'func.call'"),
        (in_function("call @f(%a) (i32) -> ()"), (2, 13), "expected ':', found '\\('"),
        (in_function("\u00a0"), (2, 1), "U\\+00A0 no-break space"),
        (in_function("\x1b[32mreturn"), (2, 1), "a terminal's colour"),
        ("func.func @f() {\n  return\n", (1, 16), "'{' is never closed"),
        ('"x.y"() : i32', (1, 11), "expected a function type"),
        # What the verifier finds
        (in_function("call @g() : () -> ()"), (2, 1), "refers to @g, which is not defined"),
        (in_function("call @f() : () -> ()"), (2, 1), "has 0 operands, but @f has 1"),
        (in_function("return"), (2, 1), "must be the last operation"),
        ("func.func @f() -> i8 {\n return\n}", (2, 2), "has 0 operands, but the result of @f has 1"),
        ("func.func @f() {\n call @f() : () -> ()\n}", (2, 2), "is not a terminator"),
        ("func.func private @f()\nfunc.func private @f()", (2, 1), "redefines the symbol 'f'"),
        (in_function('"x.y"(%b) : (i8) -> ()\n%b = "x.z"() : () -> i8'), (2, 1), "does not dominate"),
        (in_function("cf.br ^b(%a : i32)\n^b:"), (2, 1), "passes 1 operand to \\^b, which has 0"),
        (in_function("cf.br ^b(%a : i32)\n^b(%z: i8):"), (2, 1), "passes 'i32' for argument #0"),
        (
            in_function('"x.if"()[^b, ^c] : () -> ()\n^b: %v = "x.v"() : () -> i8\ncf.br ^c\n^c:\n"x.y"(%v) : (i8) -> ()'),
            (6, 1),
            r"operand #0 \(%v\) does not dominate this use; it is defined at <text>:3:10",
        ),
    ],
)  # fmt: skip
def test_a_mistake_is_named_with_its_place(text, place, message):
    with pytest.raises(SourceError, match=message) as error:
        parse_module(text)
    assert (error.value.line, error.value.column) == place


def test_an_error_shows_its_line_with_a_caret():
    with pytest.raises(SourceError) as error:
        parse_module('\n\t"x.y"(%a) : (i8) -> ()', "in.mlir")
    assert error.value.render().splitlines() == [
        "in.mlir:2:8: error: use of undeclared SSA value name '%a'",
        '    "x.y"(%a) : (i8) -> ()',
        "          ^",
    ]


def test_unknown_custom_syntax_names_its_op():
    with pytest.raises(UnknownSyntax) as error:
        parse_module("%0 = tensor.empty() : tensor<4xf32>")
    assert error.value.op_name == "tensor.empty"


def test_errors_in_a_later_case_have_their_line_in_the_file():
    text = "module {}\n// -----\n\noops"
    first, second = cases(text)
    assert parse_module(text, "f", *first).op.name == "builtin.module"
    with pytest.raises(SourceError) as error:
        parse_module(text, "f", *second)
    assert error.value.line == 4


def nested(depth):
    return '"x.op"() ({\n' * depth + "}) : () -> ()\n" * depth


def test_nesting_works_up_to_its_limit_and_is_refused_past_it():
    assert reprint(nested(MAX_NESTING)).count("x.op") == MAX_NESTING
    with pytest.raises(SourceError, match="deeper than the limit"):
        parse_module(nested(MAX_NESTING + 1))
    with pytest.raises(SourceError, match="deeper than the limit"):
        parse_module(f'"x.op"() {{a = {"[" * 100_000}}} : () -> ()')


def test_aliases_that_expand_without_bound_are_refused():
    doubling = "".join(f"#a{n + 1} = [#a{n}, #a{n}]\n" for n in range(60))
    with pytest.raises(SourceError, match="more than 256 MiB"):
        parse_module("#a0 = 1\n" + doubling)


def test_generic_ops_that_differ_only_in_what_looks_like_a_name_keep_their_own_properties():
    text = """%a, %b = "t.make"() : () -> (i1, i1)
    "t.use"(%a) <{format = "%d"}> ({}) : (i1) -> ()
    "t.use"(%b) <{format = "%s"}> ({}) : (i1) -> ()
    "t.use"(%a) <{n = 1}> ({}) : (i1) -> ()
    "t.use"(%b) <{n = 1}> ({}) : (i1) -> ()"""
    _, *users = parse_module(text).op.children()
    seen = [(op.operands[0].name, *map(str, op.properties.values())) for op in users]
    assert seen == [("%a", '"%d"'), ("%b", '"%s"'), ("%a", "1 : i64"), ("%b", "1 : i64")]
