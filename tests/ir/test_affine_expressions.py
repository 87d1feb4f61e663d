import random
import re

import pytest

from rewritedbg.ir.text import parse_attribute, parse_module, parse_type
from tests.tools import run_tool

CONSTANTS = (0, 1, 1, 2, 2, 3, 4, 4, 6, 8, 12, -1, -2, -4)


def expression(rng, depth, variables, seen):
    """Parts recur, since most simplifications need two that are alike."""
    if not depth or rng.random() < 0.15:
        return rng.choice([*variables, str(rng.choice(CONSTANTS))])
    if seen and "d0" in variables and rng.random() < 0.2:
        return rng.choice(seen)
    one, other = (expression(rng, depth - 1, variables, seen) for _ in range(2))
    factor = expression(rng, rng.choice([0, 0, 0, 1]), rng.choice([[], [], ["s0", "s1"]]), seen)
    before = rng.choice(["", f"{other} + "])
    text = rng.choice(
        [
            *[f"{one} + {other}", f"{one} - {other}"] * 2,
            *[f"-{one}", f"{one} * {factor}", f"{factor} * {one}"],
            *[f"{one} {operator} {factor}" for operator in ("floordiv", "ceildiv", "mod")],
            f"{before}{one} - ({one} floordiv {factor}) * {factor}",
            f"{before}{one} + ({one} floordiv {factor}) * -{factor}",
        ]
    )
    seen.append(f"({text})")
    return seen[-1]


def random_maps(seed, count):
    rng, variables = random.Random(seed), ["d0", "d1", "s0", "s1"]
    bodies = (expression(rng, rng.randint(1, 4), variables, []) for _ in range(count))
    return [f"affine_map<(d0, d1)[s0, s1] -> ({each})>" for each in bodies]


def as_mlir_prints(maps):
    text = "".join(f'"x.op"() {{a = {each}}} : () -> ()\n' for each in maps)
    printed = run_tool("mlir-opt", text, "--allow-unregistered-dialect", "--mlir-print-local-scope")
    return re.findall(r"\{a = (.*)\}", printed)


def test_maps_are_simplified_as_mlir_does():
    written = random_maps(seed=1, count=3000)
    ours = [parse_attribute(each).text for each in written]
    for original, own, theirs in zip(written, ours, as_mlir_prints(written), strict=True):
        if "+ (" in own:  # MLIR prints a sum inside a sum without brackets.
            own, theirs = (re.sub("[()]", "", each) for each in (own, theirs))
        assert own == theirs, original


def test_mlir_reads_our_spelling_as_it_reads_the_original():
    written = random_maps(seed=2, count=3000)
    ours = [parse_attribute(each).text for each in written]
    assert as_mlir_prints(ours) == as_mlir_prints(written)


@pytest.mark.parametrize("operator", ["+", "*"])
def test_constants_are_not_folded_past_64_bits(operator):
    text = f"affine_map<() -> ({2**62} {operator} {2**62})>"
    assert parse_attribute(text).text == text


@pytest.mark.parametrize(
    ("one", "other", "are_same"),
    [
        ("4 * i + j", "i * 4 + j", True),
        ("j + i", "i + j", True),
        ("i + 2 + j + 3", "i + j + 5", True),
        ("i + j * 0", "i", True),
        ("i - (i floordiv 8) * 8", "i mod 8", True),
        ("i + j - j", "i", False),
        ("j + i * 4", "i * 4 + j", False),
    ],
)
def test_layouts_are_the_same_type_where_they_are_in_mlir(one, other, are_same):
    types = [parse_type(f"memref<4x4xf32, affine_map<(i, j) -> ({e})>>") for e in (one, other)]
    assert (types[0] is types[1]) == are_same


def test_a_value_may_be_used_with_another_spelling_of_its_type():
    module = parse_module("""
        func.func @f(%m: memref<4x4xf32, affine_map<(i, j) -> (4 * i + j)>>, %i: index) {
          %v = memref.load %m[%i, %i] : memref<4x4xf32, affine_map<(i, j) -> (i * 4 + j)>>
          return
        }""")
    (load,) = (op for op in module.op.walk() if op.name == "memref.load")
    assert "(d0 * 4 + d1)" in load.operands[0].type.text
