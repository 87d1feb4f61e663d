"""Legalizes one op: by the target's verdict, by folding, or by the first pattern that works."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rewritedbg.conversion.config import Conversion
from rewritedbg.conversion.errors import Endless, FatalError, Misuse
from rewritedbg.conversion.hooks import Ground, Hook, Reporter, Step, Values
from rewritedbg.conversion.ordering import PatternOrder
from rewritedbg.conversion.patterns import Declined, Pattern
from rewritedbg.conversion.replacements import Replacements
from rewritedbg.conversion.rewriter import Rewriter
from rewritedbg.conversion.target import Verdict
from rewritedbg.ir import Attribute, Attributes, Op, Region, Value, registry
from rewritedbg.ir.definition import Folded, InPlace
from rewritedbg.ir.folding import fold
from rewritedbg.ir.registry import DEFINITIONS

MAX_DEPTH = 1000
"""How many attempts may nest before the patterns are taken to loop."""

_REPLACED = Verdict("ignored", "it was replaced or erased, alone or with an op around it")
_COVERED = Verdict("ignored", "an op around it is recursively legal")
_GUARDED = "the pattern was already applied further up, and does not declare bounded recursion"


class Legalizer:
    def __init__(
        self, conversion: Conversion, replacements: Replacements, hook: Hook | None
    ) -> None:
        self._conversion, self._target = conversion, conversion.target
        self._replacements, self._editor = replacements, replacements.editor
        self._replaced = replacements.replaced
        self._hook, self._reporter = hook, Reporter(hook)
        self.order = PatternOrder(conversion.patterns, conversion.target)
        self._covered: set[Op] = set()
        self._in_progress: list[Pattern] = []

    def worklist(self, op: Op) -> Iterator[Op]:
        """An op and what it holds, in pre-order. Blocks that cannot be reached are left out."""
        pending: list[Iterator[Op]] = [iter((op,))]
        while pending:
            for each in pending[-1]:
                yield each
                if each.regions and not self._target.covers_contents(each):
                    pending.append(_contents(each.regions))
                    break
            else:
                pending.pop()

    def legalize(self, op: Op) -> bool:
        try:
            if op in self._replaced:
                verdict = _REPLACED
            else:
                verdict = _COVERED if op in self._covered else self._target.verdict(op)
        except Exception:  # So that the op is seen to be in hand.
            self._reporter.begin(Step("verdict", op, detail="its legality callback raised"))
            raise
        legality, hook = verdict[0], self._hook
        if hook:
            hook.step_began(step := Step("verdict", op, legality, verdict[1]))
        if legality == "legal" or legality == "ignored":
            done = True
            if op.regions and legality == "legal" and self._target.covers_contents(op):
                self._cover_contents(op)
        else:
            done = self._rewrite(op, legality == "illegal")
        if hook:
            hook.step_ended(step)
        return done

    def _cover_contents(self, op: Op) -> None:
        inside = {each for each in op.walk() if each is not op} - self._covered
        self._covered |= inside
        self._editor.on_undo(self._covered.difference_update, inside)

    def _legalize_early(self, subject: Op | Region) -> bool:
        """What `Rewriter.legalize` does: as the driver would, but with no diagnostics."""
        if isinstance(subject, Op):
            return self.legalize(subject)
        ops = [each for op in _contents([subject]) for each in self.worklist(op)]
        return all(self.legalize(op) or self.may_stay(op) for op in ops)

    def may_stay(self, op: Op) -> bool:
        """Whether the conversion can go on though this op could not be legalized."""
        mode = self._conversion.mode
        return mode == "analysis" or (
            mode == "partial" and self._target.verdict(op)[0] != "illegal"
        )

    def _rewrite(self, op: Op, is_illegal: bool) -> bool:
        patterns, folding = self.order[op.name], self._conversion.folding
        # A fold that does nothing is worth a step only where something had to be done.
        noteworthy = is_illegal or bool(patterns)
        if folding == "before-patterns" and self._fold(op, noteworthy):
            return True
        for pattern in patterns:
            if self._attempt(op, pattern):
                return True
        return folding == "after-patterns" and self._fold(op, noteworthy)

    # Folding

    def _fold(self, op: Op, noteworthy: bool) -> bool:
        definition = DEFINITIONS[op.name]
        if definition is None and self._conversion.on_undeclared:
            self._conversion.on_undeclared(op, self._conversion)
        folded = fold(op, definition) if definition else None
        if folded is None:
            if noteworthy and self._hook:
                self._hook.step_began(step := Step("fold", op, "unchanged"))
                self._hook.step_ended(step)
            return False
        assert definition
        step, mark = self._reporter.begin(Step("fold", op)), len(self._editor.journal)
        in_place = False
        while isinstance(folded, InPlace):
            self._fold_in_place(op, folded)
            in_place, folded = True, fold(op, definition)
        if folded is None:
            done = self.legalize(op)
            self._reporter.end(step, "folded" if done else "unchanged", "it was changed in place")
            return done
        constants = self._replace_folded(op, folded)
        if constants is None:
            reason = f"the '{op.dialect}' dialect has no constant for what it folds to"
            self._reporter.end(step, "unchanged", reason + ", once changed in place" * in_place)
            return False
        if stuck := next((each for each in constants if not self.legalize(each)), None):
            if not self._editor.journalling:
                raise FatalError(f"op '{op.name}' folder rollback of IR modifications requested")
            self._roll_back(op, mark)
            reason = f"failed to legalize generated constant '{stuck.name}'"
            self._reporter.end(step, "rolled-back", reason)
            return False
        self._reporter.end(step, "folded")
        return True

    def _fold_in_place(self, op: Op, edit: InPlace) -> None:
        editor = self._editor
        editor.modify(op, edit.operands, edit.properties)
        if edit.swap_regions:
            first, second = (list(region) for region in op.regions)
            editor.move_blocks(first, op.regions[1], None)
            editor.move_blocks(second, op.regions[0], None)
        for result, value in edit.known:  # As in MLIR, these constants are never legalized.
            recipe = _constant_recipe(op, value, result)
            assert recipe, f"'{op.name}' folds to a constant that its dialect cannot make"
            constant = self._rewriter_at(op, None).value(recipe[0], (), result.type, recipe[1])
            editor.redirect(result, constant, list(result.users))

    def _replace_folded(self, op: Op, folded: Folded) -> list[Op] | None:
        """Replace the op, and return the constants made for that; `None` if one cannot be made."""
        answers = folded if isinstance(folded, list) else [folded]
        recipes = {
            result: _constant_recipe(op, answer, result)
            for result, answer in zip(op.results, answers, strict=True)
            if isinstance(answer, Attribute)
        }
        if not all(recipes.values()):
            return None
        rewriter = self._rewriter_at(op, None)
        values: list[Value] = []
        for result, answer in zip(op.results, answers, strict=True):
            if recipe := recipes.get(result):
                answer = rewriter.value(recipe[0], (), result.type, recipe[1])
            assert isinstance(answer, Value)
            values.append(answer)
        rewriter.replace(op, values)
        return rewriter.created

    # Patterns

    def _rewriter_at(self, op: Op, pattern: Pattern | None) -> Rewriter:
        converter = pattern.converter if pattern else None
        rewriter = Rewriter(self._replacements, converter, self._legalize_early)
        rewriter.point, rewriter.location = (op.block, op), op.location
        return rewriter

    def _attempt(self, op: Op, pattern: Pattern) -> bool:
        hook, stack = self._hook, self._in_progress
        step = Step("pattern", op, "unknown", "", pattern)
        if hook:
            hook.step_began(step)
        if pattern in stack and not pattern.bounded_recursion:
            step.ground = "recursion"
            self._reporter.end(step, "declined", _GUARDED)
            return False
        if len(stack) >= MAX_DEPTH:
            raise Endless(f"pattern '{pattern.name}' is {MAX_DEPTH} attempts deep, so it loops")
        stack.append(pattern)
        mark, rewriter = len(self._editor.journal), self._rewriter_at(op, pattern)
        declined = self._run_body(op, pattern, rewriter)
        if declined:
            self._editor.undo_to(mark)
            step.outcome, step.reason, step.ground = "declined", declined.reason, declined.ground
            step.line = declined.lines.get(pattern.code, 0) if pattern.code else 0
        elif stuck := self._legalize_products(pattern, rewriter):
            self._roll_back(op, mark)
            step.outcome, (step.reason, step.ground) = "rolled-back", stuck
        else:
            step.outcome = "applied"
        stack.pop()
        if hook:
            hook.step_ended(step)
        return step.outcome == "applied"

    def _run_body(self, op: Op, pattern: Pattern, rewriter: Rewriter) -> Declined | None:
        observer, converter = self._editor.observer, pattern.converter
        outer_listener = converter.listener if converter else None
        if converter and observer:
            converter.listener = observer.type_converted
        self._editor.limit()
        try:
            answer = pattern.rewrite(op, self._operands_for(op, pattern), rewriter)
        except Declined as declined:
            answer = declined.with_traceback(None)
        finally:
            self._editor.lift_limit()
            if converter:
                converter.listener = outer_listener
        if answer is not None and not isinstance(answer, Declined):
            raise Misuse(f"pattern '{pattern.name}' returned {answer!r}, not None or a Declined")
        self._replacements.end_attempt()
        return answer

    def _operands_for(self, op: Op, pattern: Pattern) -> Sequence[Value] | Sequence[Values]:
        remap, converter, location = self._replacements.remap, pattern.converter, op.location
        operands: list[Values] = []
        for operand in op.operands:
            values = remap(operand, converter, location)
            if values is None:
                which = f"operand #{len(operands)}, type was '{operand.type}'"
                raise Declined(f"unable to convert type for {which}", "operand-type")
            operands.append(values)
        if operands and self._editor.observer:
            self._editor.observer.operands_remapped(operands)
        if pattern.one_to_n:
            return operands
        singles = [each[0] for each in operands if len(each) == 1]
        if len(singles) != len(operands):
            raise Declined(
                f"pattern '{pattern.name}' does not support 1:N conversion", "one-to-many"
            )
        return singles

    def _legalize_products(self, pattern: Pattern, rewriter: Rewriter) -> tuple[str, Ground] | None:
        """Why the pattern's work cannot stand, if it cannot."""
        reason: tuple[str, Ground] | None = None
        for op in dict.fromkeys(rewriter.modified) if rewriter.modified else ():
            if not self.legalize(op):
                reason = f"failed to legalize operation updated in-place '{op.name}'", "changed"
                break
        for op in () if reason else rewriter.created:
            if not self.legalize(op):
                reason = f"failed to legalize generated operation '{op.name}'", "made"
                break
        if reason and not self._editor.journalling:
            new, modified = (
                ", ".join(op.name for op in dict.fromkeys(ops))
                for ops in (rewriter.created, rewriter.modified)
            )
            raise FatalError(
                f"pattern '{pattern.name}' produced IR that could not be legalized. "
                f"new ops: {{{new}}}, modified ops: {{{modified}}}"
            )
        return reason

    def _roll_back(self, op: Op, mark: int) -> None:
        step = self._reporter.begin(Step("rollback", op, "done"))
        self._editor.undo_to(mark)
        self._reporter.end(step)


def _constant_recipe(op: Op, value: Attribute, result: Value) -> tuple[str, Attributes] | None:
    dialect = registry.dialect(op.dialect)
    return dialect.make_constant(value, result.type) if dialect and dialect.make_constant else None


def _contents(regions: Sequence[Region]) -> Iterator[Op]:
    return (op for region in regions for block in region.depth_first() for op in block)
