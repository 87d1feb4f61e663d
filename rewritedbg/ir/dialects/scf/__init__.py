"""Structured control flow."""

from rewritedbg.ir.attributes import ArrayAttr
from rewritedbg.ir.constraints import SIGNLESS_OR_INDEX, instance, same_as
from rewritedbg.ir.definition import Folded, InPlace, OpDefinition
from rewritedbg.ir.dialects.scf import checks, syntax
from rewritedbg.ir.dialects.scf.checks import YIELD
from rewritedbg.ir.dialects.scf.parts import FORALL_BOUNDS
from rewritedbg.ir.graph import Op
from rewritedbg.ir.mixed import known_integer
from rewritedbg.ir.properties import Flag, Integers, Property
from rewritedbg.ir.registry import Dialect, declare
from rewritedbg.ir.syntax.directives import ArrowResults
from rewritedbg.ir.types import I1, INDEX, TensorType

_RESULTS = {"results*": None}


def _fold_negated_condition(op: Op) -> Folded:
    negation = op.operands[0].defined_by("arith.xori")
    if negation and op.regions[1].first and known_integer(negation.operands[1]) == 1:
        return InPlace(negation.operands[:1], swap_regions=True)
    return None


declare(
    Dialect("scf", complete=True),
    OpDefinition(
        YIELD,
        "attr-dict (? $results^ : type($results) ?)",
        operands={"results*": None},
        terminator=True,
        parents=["scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while"],
    ),
    OpDefinition(
        "scf.for",
        "(? unsigned $unsignedCmp^ ?) @head $region attr-dict",
        operands={
            "lowerBound": SIGNLESS_OR_INDEX,
            "upperBound": same_as("lowerBound"),
            "step": same_as("lowerBound"),
            "initArgs*": None,
        },
        results=_RESULTS,
        properties={"unsignedCmp": Flag()},
        regions=["region"],
        directives={"head": syntax.ForHead()},
        single_block=True,
        implicit_terminator=YIELD,
        verify=checks.for_loop,
    ),
    OpDefinition(
        "scf.if",
        "$condition @results $thenRegion (? else $elseRegion^ ?) attr-dict",
        operands={"condition": I1},
        results=_RESULTS,
        regions=["thenRegion", "elseRegion"],
        directives={"results": ArrowResults()},
        single_block=True,
        implicit_terminator=YIELD,
        verify=checks.conditional,
        fold=_fold_negated_condition,
    ),
    OpDefinition(
        "scf.while",
        "@head $before do $after attr-dict-with-keyword",
        operands={"inits*": None},
        results=_RESULTS,
        regions=["before", "after"],
        directives={"head": syntax.WhileHead()},
        single_block=True,
        verify=checks.while_loop,
    ),
    OpDefinition(
        "scf.condition",
        "( $condition ) attr-dict (? $args^ : type($args) ?)",
        operands={"condition": I1, "args*": None},
        terminator=True,
        parents=["scf.while"],
    ),
    OpDefinition(
        "scf.execute_region",
        "(? -> results($results)^ ?) (? no_inline $no_inline^ ?) $region attr-dict",
        results=_RESULTS,
        properties={"no_inline": Flag()},
        regions=["region"],
        verify=checks.execute_region,
    ),
    OpDefinition(
        "scf.index_switch",
        "$arg attr-dict (? -> type($results)^ ?) @cases default $defaultRegion",
        operands={"arg": INDEX},
        results=_RESULTS,
        properties={"cases": Integers()},
        regions=["defaultRegion", "caseRegions*"],
        directives={"cases": syntax.SwitchCases()},
        hidden=["cases"],
        single_block=True,
        implicit_terminator=YIELD,
        verify=checks.index_switch,
    ),
    OpDefinition(
        "scf.parallel",
        "@loop attr-dict",
        operands={"lowerBound*": INDEX, "upperBound*": INDEX, "step*": INDEX, "initVals*": None},
        results=_RESULTS,
        regions=["region"],
        directives={"loop": syntax.ParallelHead()},
        single_block=True,
        implicit_terminator="scf.reduce",
        verify=checks.parallel_loop,
    ),
    OpDefinition(
        "scf.reduce",
        "(? ( $operands^ : type($operands) ) ?) $reductions attr-dict",
        operands={"operands*": None},
        regions=["reductions*"],
        terminator=True,
        parents=["scf.parallel"],
        single_block=True,
        verify=checks.reduction,
    ),
    OpDefinition(
        "scf.reduce.return",
        "$result attr-dict : type($result)",
        operands={"result": None},
        terminator=True,
        parents=["scf.reduce"],
    ),
    OpDefinition(
        "scf.forall",
        "@loop attr-dict",
        operands={
            **{f"{each.group}*": INDEX for each in FORALL_BOUNDS},
            "outputs*": instance("a ranked tensor", TensorType),
        },
        results=_RESULTS,
        properties={
            **{each.property: Integers() for each in FORALL_BOUNDS},
            "mapping": Property(ArrayAttr, optional=True),
        },
        regions=["region"],
        directives={"loop": syntax.ForallHead()},
        hidden=[each.property for each in FORALL_BOUNDS],
        single_block=True,
        implicit_terminator="scf.forall.in_parallel",
        verify=checks.forall_loop,
    ),
    OpDefinition(
        "scf.forall.in_parallel",
        "$region attr-dict",
        regions=["region"],
        terminator=True,
        parents=["scf.forall"],
        graph=True,
        single_block=True,
    ),
)
