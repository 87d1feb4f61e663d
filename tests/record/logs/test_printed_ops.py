import pytest

from rewritedbg.record.logs.dumps import DumpReader, walk
from rewritedbg.record.logs.printed_ops import take_apart


def test_brackets_and_strings_do_not_split_an_op():
    op = take_apart(
        '%3:2 = "x.y"(%1#0, <<UNKNOWN SSA VALUE>>)[^bb2] <{m = affine_map<(a, b) -> (a)>, s = "a, '
        ': (\\""}> {u, v = 1 : i8} : (tuple<i1, i2>, (i8) -> i8) -> (i1, !t<a: b>) loc("f":1:2)'
    )
    assert op[:3] == (["3#0", "3#1"], ["1#0", ""], ["bb2"])
    assert op.signature == (
        (("m", "affine_map<(a, b) -> (a)>"), ("s", '"a, : (\\""')),
        (("u", "unit"), ("v", "1 : i8")),
        ("tuple<i1, i2>", "(i8) -> i8"),
        ("i1", "!t<a: b>"),
    )


@pytest.mark.parametrize("line", ["%0 = x.y %1 : i1", '"x.y"(%0) : (i', '"x.y"(%0) : () -> ()'])
def test_other_text_is_not_taken_apart(line):
    assert take_apart(line) is None


def test_a_dump_is_walked_as_the_driver_walks():
    reader = DumpReader()
    for line in """#map = affine_map<(d0) -> (d0)>
        my.func @f() {
          my.branch ^bb2, ^bb1
        ^bb1:  // pred: ^bb0
          my.last
        ^bb2(%0: i32):
          my.switch %0
          case 1 {
            my.one
          }
          default {
            my.other
          }
          my.if {
          } else {
            my.else
          }
        }""".splitlines():
        assert not reader.is_done
        reader.take(line.strip())
    names = [each.op.name.removeprefix("my.") for each in walk(reader.top)]
    assert names == ["func", "branch", "switch", "one", "other", "if", "else", "last"]
    assert reader.is_done
