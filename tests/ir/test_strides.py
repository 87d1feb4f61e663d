import pytest

from rewritedbg.ir.strides import strides_of
from rewritedbg.ir.text import parse_type


@pytest.mark.parametrize(
    ("memref", "expected"),
    [
        ("f32", ((), 0)),
        ("2x3x4xf32", ((12, 4, 1), 0)),
        ("2x?x4xf32", ((None, 4, 1), 0)),
        ("2xf32, strided<[?], offset: 5>", ((None,), 5)),
        ("2x3xf32, affine_map<(i, j) -> ((i + j) * 4 + i - 2)>", ((5, 4), -2)),
        ("2x3xf32, affine_map<(i, j)[s, t] -> (i * s + t)>", ((None, 0), None)),
        ("2x3xf32, affine_map<(i, j) -> ((i * 4) floordiv 2 + j)>", ((2, 1), 0)),
        ("2x3xf32, affine_map<(i, j) -> (i floordiv 2 + j)>", None),
        ("2x3xf32, affine_map<(i, j)[s] -> (i + s floordiv 2)>", None),
        ("2x3xf32, affine_map<(i, j) -> (j, i)>", None),
    ],
)
def test_strides_and_offset(memref, expected):
    assert strides_of(parse_type(f"memref<{memref}>")) == expected
