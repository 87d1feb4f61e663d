"""The tags for type-based alias analysis that `apply-tbaa` puts on loads and stores."""

from functools import cache

from rewritedbg.ir import Op, Type
from rewritedbg.ir.attributes import ArrayAttr, OpaqueAttr, StringAttr
from rewritedbg.ir.dialects.fir import types as fir
from rewritedbg.ir.strings import quoted


def access_tag(function: Op, accessed: Type) -> ArrayAttr:
    """Each function has its own tree, in which descriptors and data never alias."""
    name = function.get("fir.internal_name") or function.get("sym_name")
    assert isinstance(name, StringAttr)
    if isinstance(accessed, fir.Box):
        return _tag(name.value, "descriptor member")
    return _tag(name.value, "" if _holds_descriptor(accessed) else "any data access")


@cache
def _holds_descriptor(type: Type) -> bool:
    record = fir.element_of(type)
    return isinstance(record, fir.RecordType) and any(
        isinstance(field, fir.Box) or _holds_descriptor(field) for _, field in record.fields
    )


@cache
def _tag(function: str, leaf: str) -> ArrayAttr:
    node = f"#llvm.tbaa_root<id = {quoted(f'Flang function root {function}')}>"
    for name in filter(None, ("any access", leaf)):
        node = f'#llvm.tbaa_type_desc<id = "{name}", members = {{<{node}, 0>}}>'
    tag = f"#llvm.tbaa_tag<base_type = {node}, access_type = {node}, offset = 0>"
    return ArrayAttr((OpaqueAttr(tag),))
