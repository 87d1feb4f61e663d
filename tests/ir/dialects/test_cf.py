import pytest

from rewritedbg.errors import SourceError
from rewritedbg.ir.text import parse_module, print_module
from tests.tools import normalized

BRANCHES = """\
module {
  func.func @f(%arg0: i32, %arg1: i1) {
    cf.assert %arg1, "holds" {note}
    cf.switch %arg0 : i32, [
      default: ^bb1,
      -1: ^bb2(%arg0, %arg1 : i32, i1),
      2: ^bb3(%arg0 : i32)
    ]
  ^bb1:
    cf.cond_br %arg1 weights([1, 2]), ^bb1, ^bb3(%arg0 : i32)
  ^bb2(%0: i32, %1: i1):
    cf.br ^bb3(%0 : i32)
  ^bb3(%2: i32):
    cf.switch %2 : i32, [
      default: ^bb1
    ]
  }
}
"""


def test_both_forms_round_trip():
    generic = print_module(parse_module(BRANCHES), generic=True)
    assert "case_operand_segments = array<i32: 2, 1>" in generic
    assert print_module(parse_module(generic)) == BRANCHES


def test_the_generic_form_means_the_same_to_mlir():
    assert normalized(print_module(parse_module(BRANCHES), generic=True)) == normalized(BRANCHES)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2: ^bb3(%arg0 : i32)", "2: ^bb3(%arg1 : i1)", "passes 'i1' for argument #0"),
        ("2: ^bb3(%arg0 : i32)", "2: ^bb3", "passes 0 operands"),
        ("default: ^bb1,", "", "expected 'default'"),
        ("%arg0 : i32, [", "%arg0 : index, [", "a switch is on an integer"),
        ("[1, 2]", "[1, 2, 3]", "3 branch weights"),
    ],
)
def test_a_bad_branch_is_refused(old, new, message):
    with pytest.raises(SourceError, match=message):
        parse_module(BRANCHES.replace(old, new))
