"""Runs passes in order, each on the op that it is nested under."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import starmap
from typing import NamedTuple

from rewritedbg import pass_options
from rewritedbg.conversion import (
    Conversion,
    ConversionFailed,
    Hook,
    Pattern,
    Step,
    apply_conversion,
)
from rewritedbg.conversion.hooks import Reporter
from rewritedbg.ir import Op
from rewritedbg.ir.registry import DEFINITIONS
from rewritedbg.ir.verifier import InvalidOp, verify
from rewritedbg.lowerings.passes import PASSES, Pass, Stage


class Invocation(NamedTuple):
    of: Pass
    given: Mapping[str, bool | int | str]
    """The options that were set."""

    @property
    def settings(self) -> str:
        return " ".join(starmap(pass_options.spelled, self.given.items()))

    def __str__(self) -> str:
        """As in a textual pipeline."""
        return f"{self.of.name}{{{self.settings}}}" if self.given else self.of.name

    def stages(self, op: Op) -> Sequence[Stage]:
        defaults = {key: option.default for key, option in self.of.options.items()}
        return self.of.stages(op, {**defaults, **self.given})


class Nested(NamedTuple):
    anchor: str
    """The name of the ops, directly inside, that the pipeline runs on; or `any`."""
    pipeline: Pipeline

    def __str__(self) -> str:
        return f"{self.anchor}({','.join(map(str, self.pipeline))})"


Pipeline = Sequence[Invocation | Nested]


def run_pipeline(
    op: Op, pipeline: Pipeline, hook: Hook | None = None, disabled: Collection[str] = ()
) -> None:
    """Raises `ConversionFailed` if a pass fails, or if the IR that results is not valid."""
    reporter = Reporter(hook)
    for invocation, anchor in _schedule(op, pipeline):
        stages = invocation.stages(anchor)
        # A pass of the user's own has no real counterpart whose folds could be missed.
        guard = _refuse_if_folded if invocation.of.name in PASSES else None
        step = reporter.begin(Step("pass", anchor, detail=str(invocation)))
        try:
            for stage in stages:
                if isinstance(stage, Conversion):
                    enabled = [each for each in stage.patterns if each.name not in disabled]
                    conversion = replace(stage, patterns=enabled, on_undeclared=guard)
                    apply_conversion(anchor, conversion, hook)
                else:
                    stage(anchor, hook)
        except ConversionFailed:
            reporter.end(step, "failed")
            raise
        reporter.end(step, "succeeded")
    try:
        if pipeline:
            verify(op)
    except InvalidOp as error:
        raise ConversionFailed(error.op, str(error)) from error


def _refuse_if_folded(op: Op, conversion: Conversion) -> None:
    from rewritedbg.lowerings import foreign_folds  # Most runs meet no undeclared op.

    foreign_folds.refuse_if_folded(op, conversion)


def patterns_of(op: Op, pipeline: Pipeline) -> Iterator[Pattern]:
    """Every pattern that the pipeline has for this op, without running it."""
    for element in pipeline:
        if isinstance(element, Nested):
            yield from patterns_of(op, element.pipeline)
        else:
            conversions = (each for each in element.stages(op) if isinstance(each, Conversion))
            yield from (pattern for each in conversions for pattern in each.patterns)


def _schedule(op: Op, pipeline: Pipeline) -> Iterator[tuple[Invocation, Op]]:
    for element in pipeline:
        if isinstance(element, Invocation):
            if element.of.anchor in (None, op.name):
                yield element, op
            continue
        for child in list(op.children()):
            definition = DEFINITIONS[child.name]
            is_isolated = definition is not None and definition.isolated
            if child.name == element.anchor or (element.anchor == "any" and is_isolated):
                yield from _schedule(child, element.pipeline)
