"""The ops of a whole module, which can be asked about without going through them all."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, compress

from rewritedbg.trace.biographies import Biographies
from rewritedbg.trace.storage.columns import gather
from rewritedbg.trace.storage.index import STEP_KINDS, CensusColumns


class Census(Mapping[int, str]):
    """Each op with its name, in printed order."""

    def __init__(self, trace: Biographies, columns: CensusColumns) -> None:
        self._trace, self._columns = trace, columns

    @staticmethod
    def of(trace: Biographies, ops: Iterable[int]) -> Census:
        return Census(trace, columns_of(trace, ops))

    def __len__(self) -> int:
        return len(self._columns.ops)

    def __iter__(self) -> Iterator[int]:
        return iter(self._columns.ops)

    def __getitem__(self, op: int) -> str:
        self.place(op)
        return self._trace.op_name(op)

    def place(self, op: int) -> int:
        """How many ops are printed before one."""
        ops, by_id = self._columns.ops, self._columns.by_id
        at = bisect_left(by_id, op, key=ops.__getitem__)
        if at == len(by_id) or ops[by_id[at]] != op:
            raise KeyError(op)
        return by_id[at]

    def counts(self) -> dict[str, int]:
        """How many there are of each name."""
        return {name: len(places) for name, places in self._columns.by_name.items()}

    def named(self, names: Iterable[str]) -> list[int]:
        places = chain.from_iterable(self._columns.by_name.get(name, ()) for name in names)
        return list(map(self._columns.ops.__getitem__, sorted(places)))

    def tried(self) -> list[int]:
        """Those on which a conversion tries a pattern, at any step."""
        return list(self._columns.tried)


def columns_of(trace: Biographies, some: Iterable[int]) -> CensusColumns:
    ops, steps = array("I", some), trace._index.steps
    by_shape: defaultdict[int, list[int]] = defaultdict(list)
    for place, shape in enumerate(gather(trace._nodes.shapes, ops)):
        by_shape[shape].append(place)
    by_name: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
    for shape, places in by_shape.items():
        by_name[trace.shapes.at(shape).name].extend(places)
    kinds, parents, earlier = steps.kinds, steps.parents, steps.by_op.earlier
    verdict, pattern = STEP_KINDS["verdict"], STEP_KINDS["pattern"]

    def was_tried(step: int) -> int:
        while step and not (kinds[step] == pattern and kinds[parents[step]] == verdict):
            step = earlier[step]
        return step

    tried = array("I", compress(ops, map(was_tried, map(steps.by_op.last, ops))))
    by_id = array("I", sorted(range(len(ops)), key=ops.tolist().__getitem__))
    return CensusColumns(ops, by_id, dict(by_name), tried)
