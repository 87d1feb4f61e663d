import pytest

from rewritedbg.record.complaints import complaint_in

FLANG = """warning: this is still incomplete
loc("/src/a.f90":3:9): error: no such clause
loc("/src/a.f90":3:9): error: the translation failed
error: no module
"""
PIPE = """\x1b[1mt.mlir:2:4: \x1b[0merror: CHECK: expected string not found in input\r
// CHECK: a.b\r
   ^\r
<stdin>:5:3: note: possible intended match here\r
  %0 = a.c\r
  ^\r
Input was:\r
"""
PYTHON = 'Traceback (most recent call last):\n  File "a.py", line 1\nValueError: no luck\nbye\n'


@pytest.mark.parametrize(
    ("stderr", "said"),
    [
        (FLANG, [("/src/a.f90:3:9", "no such clause")]),
        (
            PIPE,
            [
                ("t.mlir:2:4", "CHECK: expected string not found in input"),
                ("<stdin>:5:3", "possible intended match here: %0 = a.c"),
            ],
        ),
        ("warning: odd\nerror: no module\n", [("", "no module")]),
        ("<unknown>:0: error: no place\n", [("", "no place")]),
        (PYTHON, [("", "ValueError: no luck")]),
        ("make: stop\n", []),
    ],
)
def test_one_error_is_picked_with_its_place_and_notes(stderr, said):
    assert [(each.location, each.message) for each in complaint_in(stderr)] == said
