"""The names that values and blocks are printed by, numbered as mlir-opt numbers them."""

from itertools import pairwise

from rewritedbg.ir.graph import Block, Op, Region, Value
from rewritedbg.ir.registry import DEFINITIONS


class Names(dict[Value | Block, str]):
    """What lies outside the printed op keeps its name from the source, or gets a free number."""

    def __missing__(self, key: Value | Block) -> str:
        prefix = "%" if isinstance(key, Value) else "^bb"
        # Inside the op, the numbers are below the count of all that has a name.
        name = self[key] = key.name or f"{prefix}{len(self)}"
        return name


def number(op: Op, suggestive: bool) -> Names:
    """Names for everything in `op`. With `suggestive`, ops may name their results, as in `%c0`."""
    numbering = _Numbering(suggestive)
    numbering.name_results(op, [])
    for region in op.regions:
        numbering.name_region(region)
    return numbering.names


class _Numbering:
    def __init__(self, suggestive: bool) -> None:
        self.names, self.suggestive = Names(), suggestive
        self.values = self.arguments = self.clashes = 0
        self.taken: set[str] = set()

    def name_region(self, region: Region) -> None:
        """A region's own values come first. Each inner region counts on from there."""
        names, outer = self.names, (self.values, self.arguments, self.clashes)
        taken_here: list[str] = []
        inner: list[Region] = []
        for position, block in enumerate(region):
            names[block] = f"^bb{position}"
            for argument in block.arguments:
                if position:
                    names[argument] = f"%{self.values}"
                    self.values += 1
                else:
                    names[argument] = f"%arg{self.arguments}"
                    self.arguments += 1
            for op in block:
                self.name_results(op, taken_here)
                inner += op.regions
        for each in inner:
            self.name_region(each)
        self.taken.difference_update(taken_here)
        self.values, self.arguments, self.clashes = outer

    def name_results(self, op: Op, taken_here: list[str]) -> None:
        if not op.results:
            return
        definition = DEFINITIONS[op.name] if self.suggestive else None
        wanted = definition.result_names(op) if definition and definition.result_names else ()
        if len(op.results) == 1:
            self.names[op.result] = "%" + self._unique(wanted[0] if wanted else "", taken_here)
            return
        if len(wanted) != len(op.results):
            wanted = [""] * len(op.results)
        starts = [position for position, name in enumerate(wanted) if name or not position]
        for start, end in pairwise([*starts, len(wanted)]):
            name = self._unique(wanted[start], taken_here)
            for position, result in enumerate(op.results[start:end]):
                self.names[result] = f"%{name}#{position}" if end - start > 1 else f"%{name}"

    def _unique(self, wanted: str, taken_here: list[str]) -> str:
        if not wanted:
            self.values += 1
            return str(self.values - 1)
        name = wanted
        while name in self.taken:
            name = f"{wanted}_{self.clashes}"
            self.clashes += 1
        self.taken.add(name)
        taken_here.append(name)
        return name
