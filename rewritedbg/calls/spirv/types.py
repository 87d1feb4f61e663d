"""The SPIR-V type of each LLVM type."""

from __future__ import annotations

from collections.abc import Sequence

from rewritedbg.calls.journal import Refusal
from rewritedbg.calls.llvm import types as ll
from rewritedbg.calls.options import advice
from rewritedbg.calls.spirv import words
from rewritedbg.calls.spirv.code import Code, Id, Ids, quoted

_FLOAT_WIDTHS = {"half": 16, "float": 32, "double": 64, "x86_fp80": 80, "fp128": 128}
_PLAIN_HANDLES = ("Event", "DeviceEvent", "Sampler", "Queue", "ReserveId", "PipeStorage")
_HANDLES_WITH_PARAMETERS = ("Image", "SignedImage", "Pipe", "CooperativeMatrixKHR")
_LONGEST_SPELLING = 160


class Types:
    def __init__(self, ids: Ids, extensions: frozenset[str]) -> None:
        self._ids, self._extensions = ids, extensions
        self.code: list[Code] = []
        """Each type is declared after its parts."""
        self.is_shader = False
        self._declared: dict[tuple[object, ...], Id] = {}
        self._converted: dict[ll.Type, Id] = {}

    def of(self, type: ll.Type) -> Id:
        """Raises `Refusal`."""
        if type not in self._converted:
            self._converted[type] = self._convert(type)
        return self._converted[type]

    def function(self, result: Id, parameters: Sequence[Id]) -> Id:
        return self._declare("Function", result, *parameters)

    def pointer(self, space: int, pointee: Id) -> Id:
        if space not in words.STORAGE_CLASSES:
            raise Refusal(
                "Unknown address space",
                f"addrspace({space}) has no SPIR-V storage class",
                "Use 0 (private), 1 (global), 2 (constant), 3 (local) or 4 (generic)",
            )
        if space in (5, 6) and "SPV_INTEL_usm_storage_classes" not in self._extensions:
            space = 1
        return self._declare("Pointer", words.STORAGE_CLASSES[space], pointee)

    def _declare(self, kind: str, *operands: Id | str, identity: object = None) -> Id:
        key = (kind, identity, *operands)
        if key not in self._declared:
            result = self._declared[key] = self._ids.new()
            parts = ", ".join(each.spelled if isinstance(each, Id) else each for each in operands)
            if isinstance(identity, ll.Named):
                parts = identity.name
            if len(parts) > _LONGEST_SPELLING:
                parts = parts[:_LONGEST_SPELLING] + "…"
            is_number = kind in ("Int", "Float")
            result.spelled = (
                f"{kind}{operands[0]}" if is_number else kind + f"<{parts}>" * bool(parts)
            )
            self.code.append(Code(f"OpType{kind}", result, list(operands)))
        return self._declared[key]

    def _constant(self, number: int) -> Id:
        if (number,) not in self._declared:
            result = self._declared[number,] = self._ids.new(self.of(ll.I32))
            result.spelled = str(number)
            zero = Code("OpConstantNull", result)
            self.code.append(Code("OpConstant", result, [str(number)]) if number else zero)
        return self._declared[number,]

    def _convert(self, type: ll.Type) -> Id:
        match type:
            case ll.Scalar():
                return self._scalar(type)
            case ll.Pointer(space, pointee):
                return self.pointer(space, self.of(pointee or ll.I8))
            case ll.Vector(count, element, False):
                return self._declare("Vector", self.of(element), str(count))
            case ll.Array(0, element) if self.is_shader:
                return self._declare("RuntimeArray", self.of(element))
            case ll.Array(0):
                raise Refusal(
                    "Runtime arrays are not allowed in non-shader SPIR-V modules",
                    f"{type} has no elements, and only a shader may have such an array",
                    "Give the array a length, or point to its first element",
                )
            case ll.Array(count, element):
                return self._declare("Array", self.of(element), self._constant(count % (1 << 32)))
            case ll.Named(name, None):
                return self._declare("Opaque", quoted(name), identity=type)
            case ll.Struct() | ll.Named():
                return self._struct(type)
            case ll.Signature(result, parameters, variadic):
                if variadic:
                    raise variadic_refusal(f"the type {type}")
                return self.function(self.of(result), [self.of(each) for each in parameters])
            case ll.Target():
                return self._handle(type)
        raise _no_type(type)

    def _struct(self, type: ll.Struct | ll.Named) -> Id:
        body = type.body if isinstance(type, ll.Named) else type
        assert body
        result = self._declare("Struct", *[self.of(each) for each in body.fields], identity=type)
        if isinstance(type, ll.Named) and not type.name.isdigit():
            self.code.append(Code("OpName", None, [result, quoted(type.name)]))
        if body.packed and not self.is_shader:
            self.code.append(Code("OpDecorate", None, [result, "CPacked"]))
        return result

    def _scalar(self, type: ll.Scalar) -> Id:
        if type in (ll.VOID, ll.I1):
            return self._declare("Void" if type == ll.VOID else "Bool")
        if type.name in _FLOAT_WIDTHS:
            return self._declare("Float", str(_FLOAT_WIDTHS[type.name]))
        if type.name == "bfloat":
            self._require("SPV_KHR_bfloat16", "OpTypeFloat type with bfloat", type)
            result = self._declare("Float", "16", "0")
            result.spelled = "BFloat16"
            return result
        if not type.name.startswith("i"):
            raise _no_type(type)
        width, any_width = int(type.name[1:]), "SPV_ALTERA_arbitrary_precision_integers"
        is_kept = any_width in self._extensions or (
            width == 4 and "SPV_INTEL_int4" in self._extensions
        )
        if not is_kept and width > 128:
            cause = f"{type} is wider than 128 bits"
            raise Refusal("Unsupported Integer width!", cause, advice(any_width))
        width = width if is_kept else max(8, 1 << (width - 1).bit_length())
        if width == 128:
            what = "OpTypeInt type with a width other than 8, 16, 32 or 64 bits"
            self._require(any_width, what, type)
        return self._declare("Int", str(width), "0")

    def _require(self, extension: str, what: str, type: ll.Type) -> None:
        if extension not in self._extensions:
            message = f"{what} requires the following SPIR-V extension: {extension}"
            raise Refusal(message, f"{type} needs {extension}", advice(extension))

    def _handle(self, type: ll.Target) -> Id:
        kind = type.name.removeprefix("spirv.") if type.name.startswith("spirv.") else ""
        match kind, type.types, type.numbers:
            case _ if kind in _PLAIN_HANDLES:
                return self._declare(kind)
            case "Image" | "SignedImage", [sampled], [dim, a, b, c, d, format, *access] if (
                dim in words.DIMENSIONS
                and format in words.IMAGE_FORMATS
                and access in ([], [0], [1], [2])
            ):
                shape = [
                    words.DIMENSIONS[dim],
                    *map(str, (a, b, c, d)),
                    words.IMAGE_FORMATS[format],
                ]
                shape += (words.ACCESS_QUALIFIERS[each] for each in access)
                return self._declare("Image", self.of(sampled), *shape)
            case "SampledImage", types, numbers:
                return self._declare(kind, self.of(ll.Target("spirv.Image", types, numbers)))
            case "Pipe", _, [0 | 1 | 2 as qualifier]:
                return self._declare(kind, words.ACCESS_QUALIFIERS[qualifier])
            case "CooperativeMatrixKHR", [element], [_, _, _, _] as numbers:
                self._require("SPV_KHR_cooperative_matrix", f"OpType{kind} type", type)
                return self._declare(kind, self.of(element), *map(self._constant, numbers))
            case "Type" | "VulkanBuffer" | "Padding" | "PushConstant" | "Layout", _, _:
                raise Refusal(
                    f"{type.name} is not modelled",
                    f"{type} is one of Vulkan's layout types, which llc has and this model lacks",
                    "Run llc itself on this file",
                )
        if kind and kind not in _HANDLES_WITH_PARAMETERS:
            message = f"Missing TableGen record for builtin type: {type.name}"
            raise Refusal(message, f"the SPIR-V backend does not know {type}")
        raise _no_type(type)


def _no_type(type: ll.Type) -> Refusal:
    return Refusal(f"{type} has no SPIR-V type", f"the SPIR-V backend has no type for {type}")


def variadic_refusal(subject: str) -> Refusal:
    return Refusal(
        "SPIR-V does not support variadic functions",
        f"{subject} takes a variable number of arguments, which an OpTypeFunction cannot say",
        "Give it fixed parameters, or pass the rest in a buffer; printf is fine, being a builtin",
    )
