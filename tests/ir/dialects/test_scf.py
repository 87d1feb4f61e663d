import pytest

from rewritedbg.errors import SourceError
from rewritedbg.ir.text import parse_module, print_module
from tests.tools import normalized

ARGUMENTS = "%arg0: i1, %arg1: index, %arg2: i32, %arg3: tensor<4xf32>"

CANONICAL = [
    "scf.for %arg4 = %arg1 to %arg1 step %arg1 {\n}",
    """%0 = scf.for unsigned %arg4 = %arg2 to %arg2 step %arg2 iter_args(%arg5 = %arg1) -> (index) : i32 {
  scf.yield %arg5 : index
} {note}""",  # noqa: E501
    "scf.if %arg0 {\n}",
    """%0 = scf.if %arg0 -> (i32) {
  scf.yield %arg2 : i32
} else {
  scf.yield %arg2 : i32
} {note}""",
    "%0 = scf.execute_region -> i32 no_inline {\n  scf.yield %arg2 : i32\n}",
    "scf.while : () -> () {\n  scf.condition(%arg0)\n} do {\n  scf.yield\n}",
    """%0 = scf.while (%arg4 = %arg2) : (i32) -> index {
  scf.condition(%arg0) {note} %arg1 : index
} do {
^bb0(%arg4: index):
  scf.yield %arg2 : i32
} attributes {note}""",
    "scf.parallel (%arg4, %arg5) = (%arg1, %arg1) to (%arg1, %arg1) step (%arg1, %arg1) {\n"
    "  scf.reduce\n}",
    """%0 = scf.parallel (%arg4) = (%arg1) to (%arg1) step (%arg1) init (%arg2) -> i32 {
  scf.reduce(%arg2 : i32) {
  ^bb0(%arg5: i32, %arg6: i32):
    scf.reduce.return %arg5 : i32
  }
}""",
    "scf.forall (%arg4, %arg5) in (%arg1, 4) {\n} {mapping = [#gpu.thread<x>, #gpu.thread<y>]}",
    """%0 = scf.forall (%arg4) = (1) to (%arg1) step (2) shared_outs(%arg5 = %arg3) -> (tensor<4xf32>) {
  scf.forall.in_parallel {
  }
}""",  # noqa: E501
    "scf.index_switch %arg1 {note}\ncase -2 {\n  scf.yield\n}\ndefault {\n}",
    "%0 = scf.index_switch %arg1 -> i32\ndefault {\n  scf.yield %arg2 : i32\n}",
]


def in_function(body):
    lines = "".join(f"    {line}\n" for line in [*body.splitlines(), "return"])
    return f"module {{\n  func.func @f({ARGUMENTS}) {{\n{lines}  }}\n}}\n"


@pytest.mark.parametrize("body", CANONICAL)
def test_custom_syntax_survives_the_generic_form(body):
    generic = print_module(parse_module(in_function(body)), generic=True)
    assert print_module(parse_module(generic)) == in_function(body)


def test_syntax_means_what_it_does_to_llvm():
    text = "".join(map(in_function, CANONICAL))
    assert normalized(print_module(parse_module(text), generic=True)) == normalized(text)


ONE_DIMENSION = "(%i) = (%arg1) to (%arg1) step (%arg1)"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (
            "%r = scf.for %i = %arg1 to %arg1 step %arg1 iter_args(%a = %arg2) -> i32 {}",
            "needs (i32) for the 'scf.yield' in its body, but has ()",
        ),
        (
            "scf.for %i = %arg1 to %arg1 step %arg1 iter_args(%a = %arg2) {}",
            "carries 1 value, but lists 0 types",
        ),
        ("%r = scf.if %arg0 -> i32 { scf.yield %arg2 : i32 }", "needs an else region"),
        (
            "scf.if %arg0 {} else { scf.yield %arg2 : i32 }",
            "needs () for the 'scf.yield' in its else region, but has (i32)",
        ),
        (
            "scf.while : () -> () { scf.yield } do { scf.yield }",
            "needs its before region to end in 'scf.condition'",
        ),
        (
            "%r = scf.while : () -> i32 { scf.condition(%arg0) %arg2 : i32 } do { scf.yield }",
            "needs (i32) for the arguments of its after region",
        ),
        ("%r = scf.execute_region -> i32 { scf.yield }", "needs (i32) for each 'scf.yield'"),
        ("scf.execute_region {}", "needs a block"),
        (
            "scf.index_switch %arg1 case 1 { scf.yield } case 1 { scf.yield } default {}",
            "has case 1 more than once",
        ),
        (
            "%c0 = arith.constant 0 : index\nscf.parallel (%i) = (%c0) to (%c0) step (%c0) {}",
            "constant step that is not positive",
        ),
        (
            f"%r = scf.parallel {ONE_DIMENSION} init (%arg2) -> i32 {{}}",
            "needs (i32) for the 'scf.reduce' in its body",
        ),
        (
            f"scf.parallel {ONE_DIMENSION} {{ scf.reduce(%arg2 : i32) }}",
            "has 1 operand, but 0 regions",
        ),
        (f"scf.parallel {ONE_DIMENSION} {{ scf.yield }}", "expects parent op"),
        ("scf.forall (%i, %j) in (4) {}", "needs 1 value for"),
        ("scf.forall (%i) in (x) {}", "expected an integer or a value"),
        ("scf.fro", "did you mean 'scf.for'"),
    ],
)
def test_mistakes_are_named(body, message):
    with pytest.raises(SourceError) as caught:
        parse_module(in_function(body))
    assert message in str(caught.value)
