import pytest

from rewritedbg.rerun.debugger.statements import statements
from rewritedbg.views.code_files import CodeFiles

CODE = """\
#define FAIL \\
  return failure();
LogicalResult f(Op op,
                int n) const
{
  /* if (a) {
     */ StringRef s = "a { ( ;"; // (
  if (a(n) &&
      b('('))
    for (int i = 0; i < n; ++i)
      g(i);
  else
    return failure();
  auto r = op.walk([&](Op each) {
    return h(each);
  });
  switch (n) {
  case 1:
    return n ? x()
             : y();
  }
}
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_lines_are_grouped_and_nested(tmp_path, ending):
    (file := tmp_path / "f.cpp").write_text(CODE, "utf-8-sig", newline=ending)
    found = list(statements(CodeFiles().lines(str(file))))
    assert [(each.lines, each.depth) for each in found] == [
        ((3, 4, 5), 1), ((7,), 2), ((8, 9), 2), ((10,), 3), ((11,), 4), ((12,), 2), ((13,), 3),
        ((15,), 3), ((14, 16), 2), ((17,), 2), ((18,), 3), ((19, 20), 3), ((21,), 2), ((22,), 1),
    ]  # fmt: skip
    assert [each.lines[0] for each in found if each.is_header] == [8, 10, 12, 17]
    assert found[1].code == 'StringRef s = "";'
