"""The driver's casts: making them, cancelling them, and building those that are still needed."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from rewritedbg.conversion.builder import Builder, InsertionPoint
from rewritedbg.conversion.editor import Editor
from rewritedbg.conversion.errors import ConversionFailed, Misuse
from rewritedbg.conversion.hooks import CastKind, Reporter, Step, Values
from rewritedbg.conversion.type_converter import KEEP_CAST, Crossing, TypeConverter
from rewritedbg.ir import Block, Location, Op, Type, Value
from rewritedbg.ir.dialects.builtin import CAST, cast_before
from rewritedbg.ir.interning import joined
from rewritedbg.ir.text import print_op


class _Purpose(NamedTuple):
    kind: CastKind
    converter: TypeConverter | None
    original: Type


class Casts:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self.made: dict[Op, _Purpose] = {}

    def make(
        self,
        kind: CastKind,
        inputs: Values,
        types: Sequence[Type],
        original: Value,
        converter: TypeConverter | None,
        location: Location,
        point: InsertionPoint | None = None,
    ) -> Op:
        """By default it goes right after its last input; with no inputs, after `original`."""
        block, before = point or _after_definition(inputs or (original,))
        if block is None:
            given = ", ".join(map(repr, inputs))
            raise Misuse(f"a cast is needed from {given}, whose definition was erased")
        cast = Op(CAST, inputs, types, location=location)
        self._editor.insert_op(cast, block, before)
        self.made[cast] = _Purpose(kind, converter, original.type)
        self._editor.on_undo(self.made.pop, cast, None)
        if self._editor.observer:
            self._editor.observer.cast_made(cast, kind, original)
        return cast

    def only_retypes(self, op: Op) -> bool:
        """Whether an op is one of the driver's casts, and does not stand for a dropped value."""
        return op in self.made and bool(op.operands)

    def inputs_behind(self, values: Values) -> Values | None:
        """The inputs of the driver's cast whose results these are."""
        op = values[0].op
        return op.operands if op and op in self.made and op.results == values else None

    def materialize(self, cast: Op, reporter: Reporter) -> None:
        """Have the converter's callbacks build a cast that is still needed."""
        kind, converter, original = self.made[cast]
        step = reporter.begin(Step("cast", cast))
        builder = Builder(self._editor)
        builder.insert_before(cast)
        builder.location = cast.location
        callbacks = converter.materializations[kind] if converter else []
        for callback in callbacks:
            self._editor.limit()
            built = callback(builder, Crossing(cast.operands, cast.result_types, original))
            self._editor.lift_limit()
            if built is KEEP_CAST:
                return reporter.end(step, "stayed", f"the {kind} materialization keeps the cast")
            if values := [built] if isinstance(built, Value) else built:
                if [each.type for each in values] != list(cast.result_types):
                    given, wanted = joined([e.type for e in values]), joined(cast.result_types)
                    raise Misuse(f"a {kind} materialization gave {given}, and not {wanted}")
                _replace(self._editor, cast, values)
                return reporter.end(step, "materialized")
        if converter is None:
            why = "the pattern that called for it has no type converter"
        elif callbacks:
            why = f"every {kind} materialization of the type converter passed"
        else:
            why = f"the type converter has no {kind} materialization"
        reporter.end(step, "failed", why)
        raise _live_cast_error(cast)


def reconcile(casts: Collection[Op], editor: Editor, reporter: Reporter) -> list[Op]:
    """Cancel the casts that undo others, and erase those that nothing needs. Returns the rest."""
    left = dict.fromkeys(casts)
    undone: set[Op] = set()
    for cast in reversed(list(left)):  # MLIR's order; it decides which of two like casts survives.
        if chain := _round_trip(cast):
            step = reporter.begin(Step("cast", cast, "cancelled"))
            _replace(editor, cast, chain[-1].operands)
            reporter.end(step)
            undone.update(chain)
            del left[cast]
    live = [op for op in left if any(u not in left for each in op.results for u in each.users)]
    needed = set(live)
    while live:
        for operand in live.pop().operands:
            if (op := operand.op) and op in left and op not in needed:
                needed.add(op)
                live.append(op)
    for cast in left:
        if cast not in needed:
            step = reporter.begin(Step("cast", cast, "cancelled" if cast in undone else "unused"))
            editor.erase_op(cast)
            reporter.end(step)
    return [cast for cast in left if cast in needed]


def _round_trip(cast: Op) -> list[Op]:
    """The casts from this one up to one whose inputs have its result types, if there is one."""
    types = cast.result_types
    chain: dict[Op, None] = {}
    earlier: Op | None = cast
    while earlier and earlier not in chain:
        chain[earlier] = None
        if earlier.operand_types == types:
            return [] if any(each.owner is cast for each in earlier.operands) else list(chain)
        earlier = cast_before(earlier)
    return []


def _replace(editor: Editor, cast: Op, values: Sequence[Value]) -> None:
    for result, value in zip(cast.results, values, strict=True):
        editor.redirect(result, value, list(result.users))
    editor.erase_op(cast)


def _live_cast_error(cast: Op) -> ConversionFailed:
    inputs, outputs = (
        ", ".join(f"'{each}'" for each in types)
        for types in (cast.operand_types, cast.result_types)
    )
    user = next(user for result in cast.results for user in result.users)
    return ConversionFailed(
        cast,
        f"failed to legalize unresolved materialization from ({inputs}) to ({outputs}) that "
        "remained live after conversion",
        [(user, f"see existing live user here: {print_op(user, generic=True)}")],
    )


def _after_definition(values: Values) -> InsertionPoint:
    last = values[0]
    for value in values[1:]:
        if _is_defined_later(value, last):
            last = value
    return (
        (last.owner, last.owner.first)
        if isinstance(last.owner, Block)
        else (last.block, last.owner.next)
    )


def _is_defined_later(value: Value, other: Value) -> bool:
    """Both are visible at one use, so one's definition dominates the other's."""
    block, other_block = value.block, other.block
    if block is other_block:
        return bool(value.op) and (other.op is None or other.op.is_before(value.op))  # type: ignore[arg-type]
    while block and other_block and block.region is not other_block.region:
        holder = block.parent
        if holder and holder.block is other_block:
            return True
        block = holder.block if holder else None
    if not (block and other_block and block.region and block.region.first):
        return False
    # `other_block` dominates `block` if no path from the entry gets there without it.
    seen, pending = {block, other_block}, [block]
    while pending:
        current = pending.pop()
        if current is block.region.first:
            return False
        earlier = {op.block for op in current.branches if op.block} - seen
        seen |= earlier
        pending += earlier
    return True
