"""Finds what people get wrong in IR: types, terminators, branch operands, dominance, symbols."""

from rewritedbg.errors import did_you_mean
from rewritedbg.ir.attributes import SymbolRefAttr
from rewritedbg.ir.definition import OpDefinition
from rewritedbg.ir.dominance import dominator_tree
from rewritedbg.ir.graph import Block, Op, Region, Value
from rewritedbg.ir.registry import DEFINITIONS
from rewritedbg.ir.structure import structure_fault
from rewritedbg.ir.symbols import enclosing_table, symbol_name, symbols_in
from rewritedbg.runtime import bulk_work
from rewritedbg.text import counted


class InvalidOp(Exception):
    def __init__(self, op: Op, fault: str) -> None:
        super().__init__(f"'{op.name}' op {fault}")
        self.op = op


def verify(op: Op) -> None:
    """Raises `InvalidOp` for the first fault in an op or in anything that it holds."""
    with bulk_work():
        verifier = _Verifier()
        verifier.visible.update(dict.fromkeys(op.operands))
        verifier.check_op(op)
        verifier.check_symbol_uses()


class _Verifier:
    def __init__(self) -> None:
        self.visible: dict[Value, None] = {}
        """The values that dominate the op in hand, in order of definition."""
        self.symbol_users: list[tuple[Op, OpDefinition]] = []

    def check_op(self, op: Op) -> None:
        for operand in op.operands:
            if operand not in self.visible:
                raise InvalidOp(op, _visibility_fault(op, operand))
        definition = DEFINITIONS[op.name]
        if definition and (
            fault := structure_fault(op, definition) or _place_fault(op, definition)
        ):
            raise InvalidOp(op, fault)
        if op.successors and (fault := _branch_fault(op, definition)):
            raise InvalidOp(op, fault)
        if op.regions:
            self._check_regions(op, definition)
        if definition and definition.verify and (fault := definition.verify(op)):
            raise InvalidOp(op, fault)
        if definition and definition.refers_to:
            self.symbol_users.append((op, definition))

    def _check_regions(self, op: Op, definition: OpDefinition | None) -> None:
        outer = self.visible
        if definition and definition.isolated:
            self.visible = {}
        for region in op.regions:
            if region.first is None:
                continue
            if definition and definition.single_block and region.first.next:
                raise InvalidOp(op, "expects each of its regions to have one block at most")
            if region.first.branches:
                raise InvalidOp(op, "has an entry block with predecessors")
            # A lone block of an unknown op may be a graph, where order means nothing.
            is_graph = definition.graph if definition else region.first.next is None
            if not is_graph:
                _check_terminators(op, region)
            self._check_region(region, is_graph)
        self.visible = outer
        if definition and definition.symbol_table:
            _check_unique_symbols(op)

    def _check_region(self, region: Region, is_graph: bool) -> None:
        start = len(self.visible)
        tree = (
            {} if is_graph else dominator_tree(region) if region.entry.next else {region.entry: []}
        )
        pending = [(region.entry, start)] if tree else []
        while pending:
            block, count = pending.pop()
            self._forget_since(count)
            self._check_block(block)
            pending += [(child, len(self.visible)) for child in reversed(tree[block])]
        if unordered := [block for block in region if block not in tree]:
            for block in region:  # Dominance says nothing of blocks that cannot be reached.
                self.visible.update(dict.fromkeys(block.arguments))
                self.visible.update(dict.fromkeys(each for op in block for each in op.results))
            for block in unordered:
                self._check_block(block)
        self._forget_since(start)

    def _check_block(self, block: Block) -> None:
        visible, op = self.visible, block.first
        visible.update(dict.fromkeys(block.arguments))
        while op:
            self.check_op(op)
            for result in op.results:
                visible[result] = None
            op = op.next

    def _forget_since(self, count: int) -> None:
        while len(self.visible) > count:
            self.visible.popitem()

    def check_symbol_uses(self) -> None:
        tables: dict[Op, dict[str, Op]] = {}
        for op, definition in self.symbol_users:
            assert definition.refers_to
            name, check = definition.refers_to
            reference, table = op.properties.get(name), enclosing_table(op)
            if not (isinstance(reference, SymbolRefAttr) and table and DEFINITIONS[table.name]):
                continue
            if table not in tables:
                tables[table] = symbols_in(table)
            symbol = tables[table].get(reference.name)
            if symbol is None:
                hint = did_you_mean(reference.name, tables[table])
                raise InvalidOp(op, f"refers to {reference}, which is not defined{hint}")
            if not reference.nested and (fault := check(op, symbol)):
                raise InvalidOp(op, fault)


def _visibility_fault(op: Op, operand: Value) -> str:
    which = f"operand #{op.operands.index(operand)}" + (
        f" ({operand.name})" if operand.name else ""
    )
    holder = operand.block.parent if operand.block else None
    for parent in op.ancestors():
        definition = DEFINITIONS[parent.name]
        if parent is holder:
            break
        if definition and definition.isolated:
            return f"{which} is defined outside '{parent.name}', which is isolated from above"
    defined = f"; it is defined at {operand.op.location}" if operand.op else ""
    return f"{which} does not dominate this use{defined}"


def _place_fault(op: Op, definition: OpDefinition) -> str | None:
    if definition.terminator and op.next:
        return "must be the last operation in the parent block"
    if definition.parents and not (op.parent and op.parent.name in definition.parents):
        return "expects parent op " + " or ".join(f"'{name}'" for name in definition.parents)
    return None


def _branch_fault(op: Op, definition: OpDefinition | None) -> str | None:
    if op.next:
        return "has successors, so it must end its block"
    if any(op.block is None or each.region is not op.block.region for each in op.successors):
        return "branches to a block of another region"
    for block, passed in zip(
        op.successors, definition.passed_on(op) if definition else (), strict=False
    ):
        name = block.name or "its successor"
        if passed is not None and len(passed) != len(block.arguments):
            takes = counted(len(block.arguments), "argument")
            return f"passes {counted(len(passed), 'operand')} to {name}, which has {takes}"
        for position, (given, wanted) in enumerate(
            zip(passed or (), block.arguments, strict=False)
        ):
            if given.type is not wanted.type:
                argument = f"argument #{position} of {name}"
                return f"passes '{given.type}' for {argument}, which is '{wanted.type}'"
    return None


def _check_terminators(op: Op, region: Region) -> None:
    for block in region:
        if block.last is None:
            raise InvalidOp(
                op, f"has an empty block{block.name and ' '}{block.name}; it needs a terminator"
            )
        definition = DEFINITIONS[block.last.name]
        if definition and not definition.terminator:
            raise InvalidOp(block.last, "ends its block, but is not a terminator")


def _check_unique_symbols(table: Op) -> None:
    seen: set[str] = set()
    for op in table.children():
        if (name := symbol_name(op)) is not None:
            if name in seen:
                raise InvalidOp(op, f"redefines the symbol '{name}'")
            seen.add(name)
