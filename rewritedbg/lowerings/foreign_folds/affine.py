"""When the affine dialect's folders find something to do: mostly, a map to simplify."""

import re
from collections.abc import Sequence

from rewritedbg.ir import Attribute, Op, Value
from rewritedbg.ir.affine import AffineMapAttr
from rewritedbg.ir.affine_expressions import Expr, Variable
from rewritedbg.ir.attributes import IntegerAttr
from rewritedbg.ir.mixed import known_integer
from rewritedbg.lowerings.foreign_folds.signs import holds_one_op, is_constant, segment

_VARIABLE = re.compile(r"\b[ds]\d+\b")
_NOT_FLAT = re.compile(r"div|mod|\) \*|- ?\(|\* [ds(]")


def _results(op: Op, name: str = "map") -> tuple[Expr, ...]:
    map = op.get(name)
    return map.results if isinstance(map, AffineMapAttr) else ()


def _uses(map: Attribute | None, operands: Sequence[Value]) -> tuple[dict[str, Value], str]:
    """The operand for each variable of a map or a set, and the text of its expressions."""
    head, *body = re.split(r" -> | : ", map.text if map else "", maxsplit=1)
    return dict(zip(_VARIABLE.findall(head), operands, strict=False)), "".join(body)


def picks_an_operand(op: Op) -> bool:
    results = _results(op)
    return len(results) == 1 and isinstance(results[0], Variable)


def _known_results(op: Op) -> list[tuple[bool, bool]]:
    """For each result of the map: whether it has variables, and whether all are known numbers."""
    operands, body = _uses(op.get("map"), op.operands)
    constants = {name for name, value in operands.items() if known_integer(value) is not None}
    used = [set(_VARIABLE.findall(each)) for each in body.split(",")]
    return [(bool(each), each <= constants) for each in used]


def all_results_known(op: Op) -> bool:
    return all(is_known for _, is_known in _known_results(op))


def some_result_known(op: Op) -> bool:
    """The constant then goes into the map."""
    return (True, True) in _known_results(op) and not all_results_known(op)


def _trips(loop: Op) -> int | None:
    match _results(loop, "lowerBoundMap"), _results(loop, "upperBoundMap"), loop.get("step"):
        case [int(lower)], [int(upper)], IntegerAttr(step) if step > 0:
            return len(range(lower, upper, step)[:2])
    return None


def _is_counter(value: Value) -> bool:
    """Of a loop that may run more than once. Any other dimension would become a symbol."""
    loop = value.block.parent if value.op is None and value.block else None
    return bool(loop and loop.name in ("affine.for", "affine.parallel") and _trips(loop) != 1)


def _is_simplest(map: Attribute | None, given: Sequence[Value]) -> bool:
    """Whether there is no operand to drop, merge, compose or promote, and nothing to flatten."""
    operands, body = _uses(map, given)
    terms = [_VARIABLE.findall(each) for each in body.split(",")]
    return (
        len(set(given)) == len(given)
        and set(_VARIABLE.findall(body)) == set(operands)
        and all(each == sorted(set(each)) for each in terms)
        and not _NOT_FLAT.search(body)
        and not any(is_constant(each) or each.defined_by("affine.apply") for each in given)
        and all(_is_counter(value) for name, value in operands.items() if name[0] == "d")
    )


def condition_simplifies(op: Op) -> bool:
    return not _is_simplest(op.get("condition"), op.operands)


def _bounds_simplify(op: Op, *names: str) -> bool:
    rest = op.operands
    for map in (op.get(name) for name in names):
        count = map.rank + map.symbols if isinstance(map, AffineMapAttr) else 0
        if not _is_simplest(map, rest[:count]):
            return True
        rest = rest[count:]
    return False


def parallel_simplifies(op: Op) -> bool:
    return _bounds_simplify(op, "lowerBoundsMap", "upperBoundsMap")


def _may_lose_a_term(bound: Attribute | None) -> bool:
    """A `min` or a `max` does, if constants or counters' ranges show that another always wins."""
    if not isinstance(bound, AffineMapAttr) or len(bound.results) < 2:
        return False
    unknown = {each for each in bound.results if not isinstance(each, int)}
    return bound.rank > 0 or len(unknown) < len(bound.results) - 1 or len(unknown) > 1


def loop_simplifies(op: Op) -> bool:
    """Also, the results of a loop that does nothing are known."""
    names = ("lowerBoundMap", "upperBoundMap")
    if _bounds_simplify(op, *names) or any(_may_lose_a_term(op.get(name)) for name in names):
        return True
    return bool(op.results) and (_trips(op) == 0 or holds_one_op(op))


def basis_is_trivial(op: Op) -> bool:
    """There is one index at most, or a size is a constant that is not yet in the attribute."""
    return len(segment(op, 0)) < 2 or any(map(is_constant, segment(op, 1)))
