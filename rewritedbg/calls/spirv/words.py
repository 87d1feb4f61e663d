"""The names of SPIR-V's enumerants, as llc prints them."""

from __future__ import annotations


def _numbered(runs: dict[int, str]) -> dict[int, str]:
    """Each run of names counts up from its key."""
    return {n: name for first, run in runs.items() for n, name in enumerate(run.split(), first)}


STORAGE_CLASSES = _numbered(
    {
        0: """Function CrossWorkgroup UniformConstant Workgroup Generic DeviceOnlyINTEL
        HostOnlyINTEL Input Output CodeSectionINTEL Private StorageBuffer Uniform PushConstant"""
    }
)
"""By LLVM's address space."""
ACCESS_QUALIFIERS = _numbered({0: "ReadOnly WriteOnly ReadWrite"})
DIMENSIONS = _numbered({0: "1D 2D 3D Cube Rect Buffer SubpassData"})
IMAGE_FORMATS = _numbered(
    {
        0: """Unknown Rgba32f Rgba16f R32f Rgba8 Rgba8Snorm Rg32f Rg16f R11fG11fB10f R16f Rgba16
        Rgb10A2 Rg16 Rg8 R16 R8 Rgba16Snorm Rg16Snorm Rg8Snorm R16Snorm R8Snorm Rgba32i Rgba16i
        Rgba8i R32i Rg32i Rg16i Rg8i R16i R8i Rgba32ui Rgba16ui Rgba8ui R32ui Rgb10a2ui Rg32ui
        Rg16ui Rg8ui R16ui R8ui"""
    }
)
DECORATIONS = _numbered(
    {
        0: """RelaxedPrecision SpecId Block BufferBlock RowMajor ColMajor ArrayStride MatrixStride
        GLSLShared GLSLPacked CPacked BuiltIn""",
        13: """NoPerspective Flat Patch Centroid Sample Invariant Restrict Aliased Volatile Constant
        Coherent NonWritable NonReadable Uniform UniformId SaturatedConversion Stream Location
        Component Index Binding DescriptorSet Offset XfbBuffer XfbStride FuncParamAttr
        FPRoundingMode FPFastMathMode LinkageAttributes NoContraction InputAttachmentIndex
        Alignment MaxByteOffset AlignmentId MaxByteOffsetId""",
        4469: "NoSignedWrap NoUnsignedWrap",
        5300: "NonUniformEXT",
        5355: "RestrictPointerEXT AliasedPointerEXT",
        6409: "ArgumentAttributeINTEL",
        6442: "CacheControlLoadINTEL CacheControlStoreINTEL",
    }
)
DECORATION_OPERANDS = {
    "FuncParamAttr": _numbered({0: "Zext Sext ByVal Sret NoAlias NoCapture NoWrite NoReadWrite"}),
    "FPRoundingMode": _numbered({0: "RTE RTZ RTP RTN"}),
}
