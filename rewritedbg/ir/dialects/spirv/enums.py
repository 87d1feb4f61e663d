"""SPIR-V's enumerations, with the numbers that its specification gives them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from rewritedbg.errors import did_you_mean
from rewritedbg.ir.attributes import OpaqueAttr
from rewritedbg.ir.interning import Attribute
from rewritedbg.ir.properties import Property

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.cursor import Cursor


class Enum:
    """Its values are held as `#spirv.mnemonic<Case>`, and a mask's as `<One|Other>`."""

    def __init__(self, mnemonic: str, cases: str, is_mask: bool = False) -> None:
        """A case with no `=number` follows the one before: by one, or in a mask by one bit."""
        self.name, self.is_mask = f"#spirv.{mnemonic}", is_mask
        self.noun = mnemonic.replace("_", " ")
        self.numbers: dict[str, int] = {}
        following = 0
        for case in cases.split():
            word, _, given = case.partition("=")
            number = self.numbers[word] = int(given or following)
            following = number * 2 if is_mask and number else number + 1

    def of(self, words: Iterable[str]) -> OpaqueAttr:
        chosen = sorted(set(words) - {"None"}, key=self.numbers.__getitem__)
        return OpaqueAttr(f"{self.name}<{'|'.join(chosen) or 'None'}>")

    def holds(self, value: Attribute) -> bool:
        if not isinstance(value, OpaqueAttr) or value.name != self.name:
            return False
        return value.flags <= self.numbers.keys() and (self.is_mask or len(value.flags) == 1)

    def word(self, value: Attribute) -> str:
        assert isinstance(value, OpaqueAttr)
        return self.of(value.flags).body

    def number(self, value: Attribute) -> int:
        assert isinstance(value, OpaqueAttr)
        return sum(self.numbers[word] for word in value.flags)

    def read(self, cursor: Cursor) -> OpaqueAttr:
        """A case, or a mask's cases with `|` between, bare or in quotes."""
        start = cursor.offset
        if cursor.at('"'):
            words = [each.strip() for each in cursor.string().split("|")]
        else:
            words = [cursor.word()]
            while cursor.accept("|"):
                words.append(cursor.word())
        for word in words if self.is_mask else ["|".join(words)]:
            if word not in self.numbers:
                hint = did_you_mean(word, self.numbers)
                raise cursor.error(f"'{word}' is no SPIR-V {self.noun}{hint}", start)
        return self.of(words)


class Case(Property):
    """A value of an enumeration, written between the two characters of `marks`, or bare."""

    def __init__(
        self, enum: Enum, marks: Literal["<>", '""', ""] = "<>", *, optional: bool = False
    ) -> None:
        super().__init__(optional=optional)
        self.enum, self.marks = enum, marks

    def accepts(self, value: Attribute) -> bool:
        return self.enum.holds(value)

    def is_next(self, cursor: Cursor) -> bool:
        return cursor.at(self.marks[:1])

    def read(self, cursor: Cursor) -> Attribute:
        if cursor.at("#"):
            return cursor.attribute()
        if self.marks != "<>":
            return self.enum.read(cursor)
        cursor.expect("<")
        value = self.enum.read(cursor)
        cursor.expect(">")
        return value

    def spell(self, value: Attribute) -> str:
        return self.marks[:1] + self.enum.word(value) + self.marks[1:]


ADDRESSING_MODEL = Enum(
    "addressing_model", "Logical Physical32 Physical64 PhysicalStorageBuffer64=5348"
)
MEMORY_MODEL = Enum("memory_model", "Simple GLSL450 OpenCL Vulkan")
SCOPE = Enum("scope", "CrossDevice Device Workgroup Subgroup Invocation QueueFamily ShaderCallKHR")
GROUP_OPERATION = Enum(
    "group_operation",
    """Reduce InclusiveScan ExclusiveScan ClusteredReduce PartitionedReduceNV=6
    PartitionedInclusiveScanNV PartitionedExclusiveScanNV""",
)
STORAGE_CLASS = Enum(
    "storage_class",
    """UniformConstant Input Uniform Output Workgroup CrossWorkgroup Private Function Generic
    PushConstant AtomicCounter Image StorageBuffer CallableDataKHR=5328 IncomingCallableDataKHR
    RayPayloadKHR=5338 HitAttributeKHR IncomingRayPayloadKHR=5342 ShaderRecordBufferKHR
    PhysicalStorageBuffer=5349 TaskPayloadWorkgroupEXT=5402 CodeSectionINTEL=5605
    DeviceOnlyINTEL=5936 HostOnlyINTEL""",
)
EXECUTION_MODEL = Enum(
    "execution_model",
    """Vertex TessellationControl TessellationEvaluation Geometry Fragment GLCompute Kernel
    RayGenerationKHR=5313 IntersectionKHR AnyHitKHR ClosestHitKHR MissKHR CallableKHR TaskEXT=5364
    MeshEXT""",
)
EXECUTION_MODE = Enum(
    "execution_mode",
    """Invocations SpacingEqual SpacingFractionalEven SpacingFractionalOdd VertexOrderCw
    VertexOrderCcw PixelCenterInteger OriginUpperLeft OriginLowerLeft EarlyFragmentTests PointMode
    Xfb DepthReplacing DepthGreater=14 DepthLess DepthUnchanged LocalSize LocalSizeHint InputPoints
    InputLines InputLinesAdjacency Triangles InputTrianglesAdjacency Quads Isolines OutputVertices
    OutputPoints OutputLineStrip OutputTriangleStrip VecTypeHint ContractionOff Initializer=33
    Finalizer SubgroupSize SubgroupsPerWorkgroup SubgroupsPerWorkgroupId LocalSizeId
    LocalSizeHintId SubgroupUniformControlFlowKHR=4421 PostDepthCoverage=4446 DenormPreserve=4459
    DenormFlushToZero SignedZeroInfNanPreserve RoundingModeRTE RoundingModeRTZ
    EarlyAndLateFragmentTestsAMD=5017 StencilRefReplacingEXT=5027 StencilRefUnchangedFrontAMD=5079
    StencilRefGreaterFrontAMD StencilRefLessFrontAMD StencilRefUnchangedBackAMD
    StencilRefGreaterBackAMD StencilRefLessBackAMD OutputLinesEXT=5269 OutputPrimitivesEXT
    DerivativeGroupQuadsNV=5289 DerivativeGroupLinearNV OutputTrianglesEXT=5298
    PixelInterlockOrderedEXT=5366 PixelInterlockUnorderedEXT SampleInterlockOrderedEXT
    SampleInterlockUnorderedEXT ShadingRateInterlockOrderedEXT ShadingRateInterlockUnorderedEXT
    SharedLocalMemorySizeINTEL=5618 RoundingModeRTPINTEL=5620 RoundingModeRTNINTEL
    FloatingPointModeALTINTEL FloatingPointModeIEEEINTEL MaxWorkgroupSizeINTEL=5893
    MaxWorkDimINTEL NoGlobalOffsetINTEL NumSIMDWorkitemsINTEL SchedulerTargetFmaxMhzINTEL=5903
    StreamingInterfaceINTEL=6154 NamedBarrierCountINTEL=6417""",
)
PACKED_VECTOR_FORMAT = Enum("packed_vector_format", "PackedVectorFormat4x8Bit")
MATRIX_LAYOUT = Enum("coop_matrix_layout_khr", "RowMajor ColumnMajor")
MATRIX_USE = Enum("coop_matrix_use_khr", "MatrixA MatrixB MatrixAcc")

FUNCTION_CONTROL = Enum(
    "function_control", "None Inline DontInline Pure Const OptNoneINTEL=65536", is_mask=True
)
SELECTION_CONTROL = Enum("selection_control", "None Flatten DontFlatten", is_mask=True)
LOOP_CONTROL = Enum(
    "loop_control",
    """None Unroll DontUnroll DependencyInfinite DependencyLength MinIterations MaxIterations
    IterationMultiple PeelCount PartialCount InitiationIntervalINTEL=65536 MaxConcurrencyINTEL
    DependencyArrayINTEL PipelineEnableINTEL LoopCoalesceINTEL MaxInterleavingINTEL
    SpeculatedIterationsINTEL NoFusionINTEL""",
    is_mask=True,
)
MEMORY_ACCESS = Enum(
    "memory_access",
    """None Volatile Aligned Nontemporal MakePointerAvailable MakePointerVisible NonPrivatePointer
    AliasScopeINTELMask=65536 NoAliasINTELMask""",
    is_mask=True,
)
MEMORY_SEMANTICS = Enum(
    "memory_semantics",
    """None Acquire=2 Release AcquireRelease SequentiallyConsistent UniformMemory=64 SubgroupMemory
    WorkgroupMemory CrossWorkgroupMemory AtomicCounterMemory ImageMemory OutputMemory
    MakeAvailable MakeVisible Volatile""",
    is_mask=True,
)
MATRIX_OPERANDS = Enum(
    "cooperative_matrix_operands_khr",
    "None ASigned BSigned CSigned ResultSigned AccSat",
    is_mask=True,
)
IMAGE_OPERANDS = Enum(
    "image_operands",
    """None Bias Lod Grad ConstOffset Offset ConstOffsets Sample MinLod MakeTexelAvailable
    MakeTexelVisible NonPrivateTexel VolatileTexel SignExtend ZeroExtend Nontemporal
    Offsets=65536""",
    is_mask=True,
)
