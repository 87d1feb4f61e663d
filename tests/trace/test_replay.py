"""A trace says what the engine held, at every step, in whichever order steps are visited."""

import contextlib
import inspect
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.generate import generate
from rewritedbg.conversion import Conversion, ConversionFailed, Declined, Pattern, with_converter
from rewritedbg.ir.attributes import UNIT
from rewritedbg.ir.text import parse_module, print_module, print_op
from rewritedbg.ir.types import I8
from rewritedbg.lowerings.flags import parse_flags
from rewritedbg.lowerings.passes import Pass
from rewritedbg.lowerings.pipeline import Invocation, run_pipeline
from rewritedbg.record.recorder import Recorder
from rewritedbg.report.ir_text import module_text
from rewritedbg.trace import Snapshot, Trace, steps
from rewritedbg.trace import events as ev
from rewritedbg.trace.builder import TraceBuilder
from tests.conversion.toy import Run, converter, rename, target

SEEDS = st.integers(0, 2**32)
PIPELINES = [
    "--convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts",
    "--convert-func-to-llvm --finalize-memref-to-llvm --convert-scf-to-cf --convert-cf-to-llvm",
    "--convert-scf-to-cf=allow-pattern-rollback=0 --convert-to-llvm=allow-pattern-rollback=0",
]


class Witness(Recorder):
    """Also notes the engine's own state, read from its IR, whenever a step is over."""

    def __init__(self, builder, module):
        super().__init__(builder, module)
        self.root, self.states, self.replaced = module.op, [], set()

    def step_began(self, step):
        self.note()
        super().step_began(step)

    def conversion_began(self, conversion, root, order):
        super().conversion_began(conversion, root, order)
        driver = inspect.currentframe().f_back.f_locals  # Its own set, not one made from events.
        self.replaced = driver["replacements"].replaced if conversion.rollback else set()

    def note(self):
        self.states.append(self.of_op(self.root))

    def of_values(self, values):
        return [(self.ir.values[each], each.type.text) for each in values]

    def of_op(self, op):
        nodes = self.ir.nodes
        return (
            nodes[op],
            op.name,
            self.of_values(op.operands),
            self.of_values(op.results),
            [nodes[each] for each in op.successors],
            {key: each.text for key, each in {**op.properties, **op.attributes}.items()},
            op in self.replaced,
            [
                [
                    each
                    for block in region
                    for each in (
                        (nodes[block], self.of_values(block.arguments)),
                        *map(self.of_op, block),
                    )
                ]
                for region in op.regions
            ],
        )


def replayed(snapshot, node):
    def of_values(values):
        return [(each, snapshot.type_of(each)) for each in values]

    if snapshot.is_block(node):
        return node, of_values(snapshot.arguments(node))
    op = snapshot.op(node)
    return (
        node,
        op.name,
        of_values(op.operands),
        of_values(op.results),
        list(op.successors),
        op.properties | op.attributes,
        snapshot.is_doomed(node),
        [[replayed(snapshot, each) for each in snapshot.contents(region)] for region in op.regions],
    )


def record(text, pipeline):
    module, events = parse_module(text), []
    builder = TraceBuilder(events.extend)
    witness = Witness(builder, module)
    with contextlib.suppress(ConversionFailed):
        run_pipeline(module.op, pipeline, witness)
    witness.note()
    builder.finish(ev.End("succeeded"))
    trace = Trace(ev.Header(producer="engine", producer_version="", command=[]), events)
    assert module_text(Snapshot(trace, len(trace))) == print_module(module, generic=True)
    return trace, witness.states


def state(trace, step):
    snapshot = Snapshot(trace, step)
    return replayed(snapshot, snapshot.root)


@pytest.mark.parametrize("flags", PIPELINES)
@pytest.mark.parametrize("seed", range(3))
def test_replay_equals_the_engine_on_real_lowerings(flags, seed):
    trace, states = record(generate(30, seed), parse_flags(flags.split()))
    order = list(range(len(trace) + 1))
    random.Random(seed).shuffle(order)
    assert len(states) == len(order) > 100
    for step in order:
        assert state(trace, step) == states[step], step


PROGRAM = """
"new.f"() ({
^entry(%a: i64, %b: f32):
  %0 = "other.x"(%a, %b) : (i64, f32) -> i64
  %1 = "other.x"(%0, %b) ({
  ^inner(%c: i64):
    %2 = "other.y"(%c, %0) : (i64, i64) -> f32
    "new.end"(%2) : (f32) -> ()
  }) : (i64, f32) -> i64
  "new.br"(%1)[^next] : (i64) -> ()
^next(%d: i64):
  %3 = "other.y"(%d, %1) : (i64, i64) -> f32
  "new.end"(%3) : (f32) -> ()
}) : () -> ()"""


def meddle(rng, op, operands, rewriter):
    """One of every kind of edit that a pattern can make."""
    block, flat = op.block, [value for each in operands for value in each]
    match rng.randrange(9):
        case 0:
            rewriter.create("new.junk", flat, [I8])
        case 1:
            rewriter.split_block(block, rng.choice([op, op.next, None]), [I8])
        case 2:
            rewriter.add_arguments(block, [I8])
        case 3:
            rewriter.convert_signature(block)
        case 4:
            rewriter.modify(block.parent, attributes={f"a{rng.randrange(3)}": UNIT})
        case 5:
            rewriter.clone(op)
        case 6 if op.regions:
            rewriter.move_blocks(op.regions[0], block.region, block.next)
        case 7 if op.regions and (inner := op.regions[0].first) and not inner.branches:
            rewriter.inline_block(inner, block, op, [flat[0]] * len(inner.arguments))
        case 8 if op.next and not rewriter.is_replaced(op.next):
            rewriter.move(op.next) if rng.random() < 0.5 else rewriter.erase(op.next)


def meddling(rng, root, ending):
    def rewrite(op, operands, rewriter):
        for _ in range(rng.randrange(6)):
            meddle(rng, op, operands, rewriter)
        if ending == "declined":
            return Declined("only meddling")
        rewriter.create("odd.illegal")
        return None

    return Pattern(root, rewrite, f"{root} {ending}", one_to_n=True)


def wild_patterns(seed):
    rng = random.Random(seed)
    return [
        meddling(rng, root, end)
        for root in ("other.x", "other.y")
        for end in ("declined", "illegal")
    ]


@given(SEEDS)
def test_an_attempt_that_is_undone_leaves_the_ir_as_it_was(seed):
    run = Run(PROGRAM)
    users = [set(value.users) for op in run.module.walk() for value in op.operands]
    generic = print_op(run.module, generic=True)
    run.convert(wild_patterns(seed), converter(i64="i32 i32"))
    assert {outcome for _, outcome in run.steps.attempts} == {"declined", "rolled-back"}
    assert print_op(run.module, generic=True) == generic
    assert [set(value.users) for op in run.module.walk() for value in op.operands] == users


@given(SEEDS)
def test_stepping_back_undoes_stepping_forward_through_rollbacks(seed):
    patterns = [rename("other.y", "new.y"), *wild_patterns(seed)]
    conversion = Conversion(target(), with_converter(converter(i64="i32 i32"), patterns))
    trace, states = record(PROGRAM, [Invocation(Pass("wild", lambda *_: [conversion]), {})])
    forward = [state(trace, step) for step in range(len(trace) + 1)]
    backward = [state(trace, step) for step in reversed(range(len(trace) + 1))]
    assert forward == backward[::-1] == states
    for step in steps(trace):
        if step.kind == "pattern" and step.outcome != "applied":
            assert forward[step.last_nested] == forward[step.number - 1]
