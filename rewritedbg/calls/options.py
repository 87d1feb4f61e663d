"""The flags of the lowering, spelled as llc spells them."""

from __future__ import annotations

from collections.abc import Sequence

from rewritedbg.errors import UserError, did_you_mean

PASS = "--lower-spirv-calls"
_EXTENSIONS_FLAG = "--spirv-ext"
FUNCTION_POINTERS = "SPV_INTEL_function_pointers"

_BY_VENDOR = {
    "ALTERA": "arbitrary_precision_fixed_point arbitrary_precision_integers blocking_pipes",
    "EXT": """
        arithmetic_fence demote_to_helper_invocation descriptor_indexing fragment_fully_covered
        fragment_invocation_density fragment_shader_interlock image_raw10_raw12 mesh_shader
        optnone relaxed_printf_string_address_space shader_atomic_float16_add
        shader_atomic_float_add shader_atomic_float_min_max shader_image_int64
        shader_stencil_export shader_viewport_index_layer
    """,
    "GOOGLE": "hlsl_functionality1 user_type",
    "INTEL": """
        16bit_atomics 2d_block_io bfloat16_arithmetic bfloat16_conversion bindless_images
        cache_controls float_controls2 fp_max_error function_pointers
        global_variable_fpga_decorations global_variable_host_access inline_assembly int4
        joint_matrix kernel_attributes long_composites media_block_io memory_access_aliasing
        optnone predicated_io split_barrier subgroup_matrix_multiply_accumulate subgroups
        tensor_float32_conversion ternary_bitwise_function usm_storage_classes
        variable_length_array
    """,
    "KHR": """
        16bit_storage bfloat16 bit_instructions cooperative_matrix device_group expect_assume
        float_controls float_controls2 fragment_shader_barycentric fragment_shading_rate
        integer_dot_product linkonce_odr maximal_reconvergence multiview
        no_integer_wrap_decoration non_semantic_info physical_storage_buffer post_depth_coverage
        ray_query ray_tracing shader_clock shader_draw_parameters subgroup_rotate
        uniform_group_instructions vulkan_memory_model
    """,
    "NV": "shader_atomic_fp16_vector shader_subgroup_partitioned",
}
EXTENSIONS = frozenset(
    f"SPV_{vendor}_{name}" for vendor, names in _BY_VENDOR.items() for name in names.split()
)
"""Those that llc 22 knows."""


def parse_extensions(flags: Sequence[str]) -> frozenset[str]:
    """The extensions that the flags allow. Raises `UserError`."""
    lists, words = [], iter(flags)
    for word in words:
        name, equals, value = word.partition("=")
        name = "--" + name.lstrip("-") if name.startswith("-") else name
        if name == _EXTENSIONS_FLAG:
            if not (equals or (value := next(words, ""))):
                raise UserError(f"{name} needs a list, as in {name}=+{FUNCTION_POINTERS}")
            lists.append(value)
        elif name != PASS or equals:
            hint = did_you_mean(name, (PASS, _EXTENSIONS_FLAG)) if name != PASS else ""
            hint = hint or f", which takes only {PASS} and {_EXTENSIONS_FLAG}"
            raise UserError(f"'{word}' does not apply to LLVM IR{hint}")
    return _chosen([each for each in ",".join(lists).split(",") if each])


def _chosen(entries: list[str]) -> frozenset[str]:
    chosen: dict[str, set[str]] = {"+": set(), "-": set()}
    groups: set[str] = set()
    for entry in entries:
        if entry == "all" or entry.upper() == "KHR":
            groups.update(each for each in EXTENSIONS if entry == "all" or "_KHR_" in each)
        elif entry[0] in chosen and entry[1:] in EXTENSIONS:
            chosen[entry[0]].add(entry[1:])
        elif entry in EXTENSIONS:
            raise UserError(f"write '+{entry}' to allow that extension, or '-{entry}' to forbid it")
        else:
            sign = "-" if entry[0] == "-" else "+"
            hint = did_you_mean(entry, ["all", *sorted(sign + each for each in EXTENSIONS)])
            raise UserError(f"unknown SPIR-V extension '{entry}'{hint}")
    if both := chosen["+"] & chosen["-"]:
        raise UserError(f"{min(both)} is both allowed and forbidden")
    return frozenset(groups - chosen["-"] | chosen["+"])


def advice(extension: str) -> str:
    return f"Allow the extension with {_EXTENSIONS_FLAG}=+{extension}"
