"""The hook that writes a run of the engine as a trace."""

from __future__ import annotations

import linecache
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import rewritedbg
from rewritedbg.conversion import Conversion, Observer, Pattern, Step, Unconvertible
from rewritedbg.conversion.hooks import CastKind, Values
from rewritedbg.ir import Block, Module, Op, Type, Value
from rewritedbg.record.ir_events import IREvents
from rewritedbg.record.sharing.attributes import LightSpelling, Spelling
from rewritedbg.record.stopwatch import Stopwatch
from rewritedbg.runtime import bulk_work
from rewritedbg.trace import events as ev
from rewritedbg.trace.builder import TraceBuilder

_PACKAGE = Path(rewritedbg.__file__).parent


class Recorder(Observer):
    def __init__(
        self,
        builder: TraceBuilder,
        module: Module,
        keep_constants: bool = False,
        clock: Stopwatch | None = None,
    ) -> None:
        self._note_step = (clock or Stopwatch()).note_step
        self.builder, self._emit, self._texts = builder, builder.emit, builder.texts
        self.spelling = (Spelling if keep_constants else LightSpelling)(module.resources)
        self.ir = ir = IREvents(builder, self.spelling)
        self._nodes, self._ids = ir.nodes, ir.ids
        self._patterns: dict[Pattern, int] = {}
        self._described: dict[tuple[Any, ...], int] = {}
        self._answers: dict[tuple[Type, object], list[ev.ConvertType]] = {}
        self._asked: set[Type] = set()
        self._outcomes: list[str] = []
        with bulk_work():
            ir.module(module)

    def step_began(self, step: Step) -> None:
        self._note_step()
        if step.pattern:
            detail = self._patterns[step.pattern]
            self._asked.clear()
        else:
            detail = self._texts[step.detail] if step.detail else 0
        self._outcomes.append(step.outcome)
        self.builder.begin(step.kind, self._nodes[step.op], detail, step.outcome)  # type: ignore[arg-type]

    def step_ended(self, step: Step) -> None:
        if step.outcome == self._outcomes.pop():
            self.builder.end()
        else:
            reason = step.reason and self.spelling.of_text(step.reason)
            ground = step.ground if reason else None
            self.builder.end(step.outcome, reason, step.line, ground)  # type: ignore[arg-type]

    def conversion_began(self, conversion: Conversion, root: Op, order: Sequence[Pattern]) -> None:
        self._patterns = {each: self._describe(each) for each in order}
        patterns, rules = tuple(self._patterns.values()), tuple(conversion.target.describe())
        rollback = conversion.rollback or conversion.mode == "analysis"
        self._emit(ev.Conversion(conversion.mode, self._nodes[root], rollback, patterns, rules))

    def _describe(self, pattern: Pattern) -> int:
        key = (pattern.name, pattern.root, pattern.benefit, pattern.code)
        if key not in self._described:
            self._described[key] = len(self._described) + 1
            event = ev.Pattern(pattern.name, pattern.root or "", pattern.benefit)
            if code := pattern.code:
                event.file, event.line = short_path(code.co_filename), code.co_firstlineno
                last = max(line or 0 for _, _, line in code.co_lines())
                lines = linecache.getlines(code.co_filename)
                event.code = "".join(lines[code.co_firstlineno - 1 : last])
            self._emit(event)
        return self._described[key]

    def conversion_ended(self, succeeded: bool) -> None:
        self._emit(ev.ConversionEnd(succeeded))

    def op_created(self, op: Op) -> None:
        self.ir.op_created(op)

    def block_created(self, block: Block) -> None:
        self.ir.block_created(block)

    def moved(self, first: Op | Block, last: Op | Block) -> None:
        self.ir.moved(first, last)

    def erased(self, node: Op | Block) -> None:
        self.ir.erased(node)

    def modified(self, node: Op | Block) -> None:
        self.ir.modified(node)

    def operands_remapped(self, operands: Sequence[Values]) -> None:
        self._emit(ev.Remap(self.ir.packed(operands)))

    def type_converted(self, type: Type, answer: tuple[Type, ...] | Unconvertible) -> None:
        if type not in self._asked:
            self._asked.add(type)
            if (type, answer) not in self._answers:
                self._answers[type, answer] = self._answer_events(type, answer)
            for event in self._answers[type, answer]:
                self._emit(event)

    def _answer_events(
        self, type: Type, answer: tuple[Type, ...] | Unconvertible
    ) -> list[ev.ConvertType]:
        texts = self._texts
        if isinstance(answer, tuple):
            return [ev.ConvertType(texts[type.text], tuple(texts[each.text] for each in answer))]
        inner = self._answer_events(*answer.inner) if answer.inner else []
        return [*inner, ev.ConvertType(texts[type.text], None, texts[answer.reason])]

    def op_replaced(self, op: Op, values: Sequence[Values]) -> None:
        self._emit(ev.Replace(self._nodes[op], self.ir.packed(values)))

    def mapped(self, old: Values, new: Values) -> None:
        self._emit(ev.Map(self._ids(old), self._ids(new)))

    def cast_made(self, cast: Op, kind: CastKind, original: Value) -> None:
        self._emit(ev.Cast(self._nodes[cast], kind, self.ir.values[original]))

    def signature_converted(self, old: Block, new: Block, arguments: Sequence[Values]) -> None:
        self._emit(
            ev.Signature(self._nodes[old], self._nodes[new], tuple(map(self._ids, arguments)))
        )


def short_path(file: str) -> str:
    """Built-in patterns are placed from the package on, as in `rewritedbg/lowerings/...`."""
    prefix = str(_PACKAGE)
    return _PACKAGE.name + file.removeprefix(prefix) if file.startswith(prefix + "/") else file
