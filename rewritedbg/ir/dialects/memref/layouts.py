from rewritedbg.ir.affine import StridedLayoutAttr
from rewritedbg.ir.types import MemRefType


def strided_layout(type: MemRefType) -> StridedLayoutAttr | None:
    if type.layout:
        return type.layout if isinstance(type.layout, StridedLayoutAttr) else None
    strides: list[int | None] = []
    stride: int | None = 1
    for size in reversed(type.shape):
        strides.insert(0, stride)
        stride = stride * size if stride and size else None
    return StridedLayoutAttr(tuple(strides))
