"""The functions that llc expands in place, when they are only declared."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from rewritedbg.calls.mangling import demangle

ATOMIC = "an atomic instruction"
ASYNC_COPY = "an asynchronous copy"
GENERIC_CAST = "a cast from a generic pointer"

_WIDTH = "(2|3|4|8|16)?"
_ROUNDING = "(_rt[eznp])?"
_FOLD = "(add|min|max)[usf]?"
_ANY_FOLD = "((add|min|max|mul)[usfhd]?|(and|or|xor)[us]?|logical_(and|or|xor)s?)"

_OPENCL = {
    "an instruction of the OpenCL.std set": """
        a?(cos|sin|tan)(h|pi)? atan2(pi)? bitselect cbrt ceil c[lt]z copysign cross degrees erfc?
        (fast_)?(distance|length|normalize) exp(2|10|m1)? f(abs|clamp|dim|loor|ma|mod|ract|rexp)
        fm(ax|in)(_common)? (half|native)_(cos|divide|(exp|log)(2|10)?|powr|recip|r?sqrt|sin|tan)
        hypot ilogb ldexp lgamma(_r)? log(2|10|1p|b)? mad m(ax|in)mag mix modf nan nextafter
        popcount pow[nr]? prefetch printf radians remainder remquo rint rootn rotate round r?sqrt
        [su]_(abs(_diff)?|(add|sub|mad)_sat|clamp|r?hadd|(mad|mul)(24|_hi)|max|min|upsample)
        select shuffle2? sign sincos (smooth)?step tgamma trunc
    """,
    "a vector load or store of the OpenCL.std set": f"""
        v(load|store)(n|{_WIDTH}) vloada?_half(n|{_WIDTH})
        vstorea?_half(n?(_r)?|{_WIDTH}{_ROUNDING})
    """,
    "a load of a BuiltIn variable": """
        get_(global_(id|offset|size|linear_id)|local_(id|size|linear_id)|group_id|num_groups)
        get_(work_dim|enqueued_local_size|(enqueued_)?num_sub_groups|max_sub_group_size)
        get_sub_group_(id|local_id|size|(eq|ge|gt|le|lt)_mask)
        $BuiltIn((Enqueued)?WorkgroupSize|Global(InvocationId|Offset|Size|LinearId)|WorkDim)
        $BuiltIn(LocalInvocation(Id|Index)|Num(Workgroups|(Enqueued)?Subgroups)|WorkgroupId)
        $BuiltInSubgroup((Eq|Ge|Gt|Le|Lt)Mask(KHR)?|Id|LocalInvocationId|(Max)?Size)
    """,
    "a comparison": """
        all any signbit is(equal|notequal|finite|inf|nan|normal|(un)?ordered|lessgreater)
        is(greater|less)(equal)? $(All|Any|Is(Finite|Inf|Nan|Normal)|Ordered|Unordered|SignBitSet)
        $(FOrd((Not)?Equal|(Greater|Less)Than(Equal)?)|FUnordNotEqual)
    """,
    ATOMIC: """
        atom(ic)?_(add|sub|and|or|xor|cmpxchg) atomic_init
        atomic_(load|store|exchange|compare_exchange_(strong|weak))(_explicit)?
        atomic_(fetch_(add|sub|and|or|xor)|flag_(clear|test_and_set))(_explicit)?
        $Atomic(And|Or|Xor|I(Add|Sub)|[SU]M(ax|in)|Load|Store|Exchange|CompareExchange(Weak)?)
        $Atomic(Flag(Clear|TestAndSet)|F(Add|Max|Min)EXT)
    """,
    "a barrier": """
        (work_group_)?barrier intel_work_group_barrier_(arrive|wait) atomic_work_item_fence
        $MemoryBarrier $ControlBarrier((Arrive|Wait)INTEL)?
    """,
    "a conversion": f"""
        convert_u?(char|short|int|long){_WIDTH}(_sat)?{_ROUNDING} convert_float{_WIDTH}{_ROUNDING}
        intel_convert_(as_bfloat16{_WIDTH}_float|bfloat16{_WIDTH}_as_ushort){_WIDTH}
        intel_round_(as_tensor_float32{_WIDTH}_float|tensor_float32{_WIDTH}_as_float){_WIDTH}
        $Convert(FTo[SU]|[SU]ToF|PtrToU|UToPtr|(BF16ToF|FToBF16)INTEL) $[FSU]Convert
        $(SatConvert(SToU|UToS)|QuantizeToF16|RoundFToTF32INTEL)
    """,
    GENERIC_CAST: """
        to_(global|local|private) $GenericCastToPtr(Explicit)?_To(Global|Local|Private)
    """,
    "an image instruction": """
        read_image(f|i|ui) write_image(f|h|i|ui) __translate_sampler_initializer
        get_image_(width|height|depth|dim|array_size|num_(mip_levels|samples)|channel_data_type)
        $(Image(Read|Write|SampleExplicitLod)|SampledImage)
        $ConvertHandleTo(Image|SampledImage|Sampler)INTEL
    """,
    "a group instruction": f"""
        (work|sub)_group_(all|any|broadcast|(reduce|scan_(ex|in)clusive)_{_FOLD})
        work_group_(reduce|scan_(ex|in)clusive)_({_ANY_FOLD}|imul)
        (work|sub)_group_(clustered_reduce|non_uniform_(reduce|scan_(ex|in)clusive))_{_ANY_FOLD}
        (work|sub)_group_(non_uniform_)?([if]add|[fsu]m(ax|in))
        (work|sub)_group_non_uniform_([if]mul|(logical_)?i(and|x?or))
        sub_group_(elect|broadcast_first|inverse_ballot|(clustered_)?rotate|shuffle(_xor|_up|_down)?)
        sub_group_ballot(_bit_(count|extract)|_(ex|in)clusive_scan|_find_[lm]sb)?
        sub_group_non_uniform_(all(_equal)?|any|broadcast) intel_sub_group_shuffle(_xor|_up|_down)?
        intel_sub_group_(media_)?block_(read|write)(_u[csil])?(2|4|8|16)?
        $Group(All|Any|Broadcast|[IF]Add|[FSU]M(ax|in)|((Bitwise|Logical)(And|Or|Xor)|[IF]Mul)KHR)
        $GroupNonUniform(All(Equal)?|Any|Elect|Broadcast(First)?|Shuffle(Xor|Up|Down)?)
        $GroupNonUniform(InverseBallot|Ballot(Bit(Count|Extract)|Find[LM]SB)?)
        $GroupNonUniform([IF](Add|Mul)|[FSU]M(ax|in)|(Bitwise|Logical)(And|Or|Xor))
        $Subgroup((Image(Media)?)?Block(Read|Write)|Shuffle(Xor|Up|Down)?)INTEL
        $Subgroup(MatrixMultiplyAccumulate|2DBlock(Load(Trans(form|pose))?|Prefetch|Store))INTEL
    """,
    ASYNC_COPY: "async_work_group_(strided_)?copy $GroupAsyncCopy",
    "an event or queue instruction": """
        wait_group_events (retain|release|create_user|is_valid)_event set_user_event_status
        capture_event_profiling_info get_default_queue ndrange_[123]D
        __enqueue_kernel_(basic(_events)?|(events_)?varargs)
        $(GroupWaitEvents|(Retain|Release|CreateUser|IsValid)Event|SetUserEventStatus)
        $(CaptureEventProfilingInfo|GetDefaultQueue|EnqueueKernel)
    """,
    "a pipe instruction": """
        __((sub|work)_group_)?(commit|reserve)_(read|write)_pipe __(read|write)_pipe_[24]
        __get_pipe_(max|num)_packets_[rw]o is_valid_reserve_id $(Read|Write)PipeBlockingINTEL
    """,
    "an instruction of its own": """
        dot(_acc_sat)?(_4x8packed_((ss|su|us)_int|uu_uint))? bit_reverse
        bitfield_(insert|extract_(un)?signed) clock_read_(hilo_)?(device|(sub|work)_group)
        $(Dot(AccSat)?|Select|CompositeConstruct|IAddCarry|ISubBorrow|SpecConstant(Composite)?)
        $(Load|Store|Predicated(Load|Store)INTEL|ReadClockKHR|BitwiseFunctionINTEL)
        $Bit(Reverse|Field(Insert|[SU]Extract)) $CooperativeMatrix(Length|Load|MulAdd|Store)KHR
        $CooperativeMatrix((Construct|Load|Store)Checked|GetElementCoord|Prefetch)INTEL
        $Fixed((Sin|Cos|SinCos)(Pi)?|Exp|Log|Recip|Rsqrt|Sqrt)INTEL
    """,
}
_SHADER = {
    "an instruction of the GLSL.std.450 set": """
        (Acos|Asin|Atan|Cos|Sin|Tan)h? Atan2 Ceil Cross Degrees Determinant Distance (Exp|Log)2?
        [FS](Abs|Sign) [FNSU](Clamp|Max|Min) FMix FaceForward Find(ILsb|[SU]Msb) Floor Fma Fract
        (Frexp|Modf)(Struct)? InterpolateAt(Centroid|Offset|Sample) (Inverse)?Sqrt Ldexp Length
        MatrixInverse Normalize (P|Unp)ack(Double2x32|Half2x16|[SU]norm(2x16|4x8)) Pow Radians
        Reflect Refract Round(Even)? (Smooth)?Step Trunc
    """,
    "an instruction of its own": "$SpecConstant __hlsl_wave_get_lane_index",
}
"""Regular expressions between spaces, by what the call becomes. `$` stands for `__spirv_`."""

_RESULT_SUFFIX = re.compile(
    r"(__spirv_(?:Image(?:Sample|Read|Write|QuerySizeLod)|S?U?Dot\w*?KHR|ReadClock|Subgroup\w*?Block"
    r"|[USF]?Convert|SatConvert|Round)[^_]*)_R.*"
)
_KIND_OF_INITIAL = {"u": "u", **dict.fromkeys("csil", "s"), **dict.fromkeys("fdh", "f")}


class Builtin(NamedTuple):
    name: str
    becomes: str


@lru_cache(maxsize=2)
def _families(is_shader: bool) -> list[tuple[str, re.Pattern[str]]]:
    return [
        (becomes, re.compile("|".join(names.replace("$", "__spirv_").split())))
        for becomes, names in (_SHADER if is_shader else _OPENCL).items()
    ]


@lru_cache(maxsize=1 << 12)
def builtin_named(symbol: str, is_shader: bool = False) -> Builtin | None:
    demangled = demangle(symbol)
    name = demangled.name.removeprefix("__spirv_ocl_")
    if suffixed := _RESULT_SUFFIX.fullmatch(name):
        name = suffixed[1]
    spellings = [name]
    # The first parameter picks one of a family: `max(int, int)` is `s_max`.
    first = demangled.parameters[0] if demangled.parameters else ""
    if kind := _KIND_OF_INITIAL.get(first[:1]):
        spellings += [kind + "_" * (kind != "f") + name, name + kind]
    for spelling in spellings:
        for becomes, names in _families(is_shader):
            if names.fullmatch(spelling):
                return Builtin(spelling, becomes)
    return None
