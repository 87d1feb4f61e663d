"""Runs a pass by itself, to see whether it fares as it did in its pipeline."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice, product, tee

from rewritedbg.errors import UserError
from rewritedbg.record.recording import Progress
from rewritedbg.rerun.repro.at_hand import AtHand
from rewritedbg.rerun.repro.fates import Fate, errors_in, plain
from rewritedbg.rerun.repro.isolation import Isolated
from rewritedbg.rerun.repro.opts import EngineOpt, Opt
from rewritedbg.rerun.repro.reproducer import Reproducer
from rewritedbg.trace import Step


def checked(
    step: Step, variants: Iterator[Isolated], opts: Iterable[Opt], progress: Progress
) -> Reproducer | None:
    """The first that serves, or else the nearest; `None` if no tool takes any."""
    nearest = None
    for opt in opts:
        progress(f"checking with {opt.name}")
        in_outline = step.trace.header.is_respelled != isinstance(opt, EngineOpt)
        wanted = Fate.of(step, in_outline)
        variants, own = tee(variants)
        for isolated, fates in _runs(opt, own, in_outline):
            same = next(filter(wanted.is_like, fates), None)
            others = [each for each in fates if each.how != "succeeds" and not wanted.is_like(each)]
            if same:
                has_result = wanted.how == "succeeds" and wanted.detail
                result = "it gives the same ops" if in_outline else "it gives the same IR"
                reason = f"run with {opt.name}, {result if has_result else same.in_words()}"
                reason += f"; on another op {others[0].in_words()}" if others else ""
                nearest = Reproducer(isolated, opt, "Checked", reason)
                if not others:
                    return nearest
            elif not nearest:
                there = (others or fates)[0].in_words()
                there = "it gives other IR" if wanted.how == "succeeds" and not others else there
                reason = f"in the run the pass {wanted.how}, but alone, with {opt.name}, {there}"
                nearest = Reproducer(isolated, opt, "Not reproduced", reason)
    return nearest


def checked_translation(isolated: Isolated, errors: str, at_hand: AtHand) -> Reproducer | None:
    known = {*errors_in(errors), *map(plain, errors.split("\n"))}
    respelled = (each.respelled(isolated.text, locations=True) for each in at_hand.opts(()))
    texts = [*islice(filter(None, respelled), 1), isolated.text]
    for opt, text in product(at_hand.translators(), texts):
        said = errors_in(opt.rerun(text, ()).output().ended.stderr)
        if said and said[0] in known:
            reason = f"run with {opt.name}, it fails with: {said[0]}"
            return Reproducer(isolated._replace(text=text), opt, "Checked", reason)
    return None


def _runs(
    opt: Opt, variants: Iterable[Isolated], in_outline: bool
) -> Iterator[tuple[Isolated, list[Fate]]]:
    """With the fate of each time that the pass ran. An op's own syntax may lose something."""
    for isolated in variants:
        for text in filter(None, [opt.respelled(isolated.text, locations=True), isolated.text]):
            try:
                trace = opt.rerun(text, isolated.passes).trace()
            except UserError:
                continue
            steps = (Step(trace, each) for each in trace.find("pass"))
            if fates := [Fate.of(each, in_outline) for each in steps if not each.depth]:
                yield isolated._replace(text=text), fates
