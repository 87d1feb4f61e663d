"""Tries cuts, and keeps those after which the goal still holds."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from rewritedbg.errors import UserError
from rewritedbg.ir import Module
from rewritedbg.ir.cloning import clone
from rewritedbg.ir.text import print_module
from rewritedbg.record.recording import Progress
from rewritedbg.rerun.reduce.cuts import CUTS, Cut, is_closed
from rewritedbg.rerun.reduce.setups import OwnCommand, Passes, Setup, pipelines
from rewritedbg.rerun.reduce.starts import Start
from rewritedbg.rerun.repro.isolation import names_in
from rewritedbg.rerun.repro.opts import Opt
from rewritedbg.rerun.repro.pipelines import Pipeline
from rewritedbg.rerun.repro.reproducer import as_test, incompleteness
from rewritedbg.text import counted


class Reduction:
    """The IR is cut first, under the whole pipeline. So it still shows the failure that the user's
    own command has, and not one that only a shorter pipeline would.

    `text` is the best so far at every moment, so `run` may be interrupted.
    """

    def __init__(self, start: Start) -> None:
        self._start, self.goal = start, start.goal
        self._module, self._setup = start.module, start.setup
        self._ir = self._printed(start.module)
        self._rejected: set[tuple[str, str]] = set()
        self._progress: Progress = lambda _: None
        self.reruns = 0

    @property
    def size(self) -> int:
        return sum(1 for _ in self._module.op.walk())

    @property
    def passes(self) -> Pipeline:
        """None until the command has been turned into a list of passes."""
        return self._setup.passes if isinstance(self._setup, Passes) else ()

    @property
    def text(self) -> str:
        remarks = filter(None, [self._start.remark, incompleteness(self._ir)])
        return as_test(self._setup.run_line(), list(remarks), self._ir)

    def run(self, progress: Progress = lambda _: None) -> None:
        self._progress, before = progress, None
        while before != self._ir:
            before = self._ir
            for cut in CUTS:
                self._exhaust(cut)
        self.goal.hold_to_op()
        if isinstance(self._setup, OwnCommand):
            self._find_passes(self._setup)
        if isinstance(self._setup, Passes) and self._setup.opt.takes_any_passes:
            self._cut_passes()
            self._cut_options()

    def respell(self) -> None:
        """In the tool's own syntax, if nothing is lost that way. No cut can follow."""
        setup, start = self._setup, self._start
        own = [setup.opt] if isinstance(setup, Passes) and setup.passes else []
        setups = [setup, *[start.setup] * (setup is not start.setup)]
        for opt in [*(own or self._opts), start.at_hand.engine()]:
            with suppress(UserError):
                text = opt.respelled(self._ir, start.locations)
                if text and all(self._holds(each, text) for each in setups):
                    self._ir = text
                    return

    @cached_property
    def _opts(self) -> list[Opt]:
        at_hand = self._start.at_hand
        if not (at_hand.process or at_hand.chosen):
            return [at_hand.engine()]
        return list(at_hand.opts(names_in(self._module)))

    def _printed(self, module: Module) -> str:
        """The real tool may spell an op otherwise than we do, but each reads the generic form."""
        return print_module(module, generic=True, locations=self._start.locations)

    def _exhaust(self, cut: Cut[Any]) -> None:
        for start, end in _runs(lambda: len(cut.sites(self._module.op)), cut.singly):
            self._tell(cut.name, counted(self.size, "op"))
            module = replace(self._module, op=clone(self._module.op))
            cut.apply(module.op, start, end)
            text = self._printed(module) if is_closed(module.op) else self._ir
            if text != self._ir and self._holds(self._setup, text):
                self._module, self._ir = module, text

    def _find_passes(self, own: OwnCommand) -> None:
        self._tell("passes", "all")
        with suppress(UserError):
            trace = (run := own.rerun(self._ir)).trace()
            for passes in filter(None, pipelines(trace, range(len(trace) + 1), run)):
                if any(self._adopt(Passes(opt, passes)) for opt in self._opts):
                    return

    def _cut_passes(self) -> None:
        for start, end in _runs(lambda: len(self.passes)):
            self._tell("passes", str(len(self.passes)))
            if fewer := self.passes[:start] + self.passes[end:]:
                self._try_passes(fewer)

    def _cut_options(self) -> None:
        def options() -> list[tuple[int, str]]:
            return [(n, option) for n, each in enumerate(self.passes) for option in each.options]

        for start, end in _runs(lambda: len(options())):
            self._tell("options", str(len(options())))
            gone = options()[start:end]
            self._try_passes(
                tuple(
                    each._replace(options=tuple(o for o in each.options if (n, o) not in gone))
                    for n, each in enumerate(self.passes)
                )
            )

    def _try_passes(self, passes: Pipeline) -> None:
        assert isinstance(self._setup, Passes)
        self._adopt(replace(self._setup, passes=passes))

    def _adopt(self, setup: Setup) -> bool:
        if holds := self._holds(setup, self._ir):
            self._setup = setup
        return holds

    def _holds(self, setup: Setup, text: str) -> bool:
        if (key := (setup.run_line(), text)) in self._rejected:
            return False
        self.reruns += 1
        if not (holds := self.goal.holds(setup, text)):
            self._rejected.add(key)
        return holds

    def _tell(self, what: str, left: str) -> None:
        self._progress(f"cutting {what}: {left} left after {counted(self.reruns, 'rerun')}")


def _runs(count: Callable[[], int], singly: bool = False) -> Iterator[tuple[int, int]]:
    """Runs of a list that may shrink meanwhile, halving in length. Later ones go first."""
    length = 1 if singly else count()
    while length and (end := count()):
        while end > 0:
            start = max(end - length, 0)
            yield start, end
            end = min(start, count())
        length = 0 if length == 1 else (min(length, count()) + 1) // 2
