"""Which ops may stay."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

from rewritedbg.ir import Op

Callback = Callable[[Op], bool | None]
"""Answers whether an op is legal, or `None` to abstain."""


class Verdict(NamedTuple):
    legality: Literal["legal", "illegal", "no-rule", "ignored"]
    rule: str
    """Which rule decided, in words."""


_NO_RULE = Verdict("no-rule", "the target has no rule for this op")


@dataclass
class _Rule:
    subject: str
    action: Literal["legal", "illegal", "dynamic"] = "dynamic"
    callbacks: list[tuple[Callback, str]] = field(default_factory=list)

    def describe(self) -> str:
        if self.action != "dynamic":
            return f"{self.subject} is {self.action}"
        return self.wording("; else if ".join(when for _, when in self.callbacks))

    def wording(self, when: str) -> str:
        return f"{self.subject} is legal if {when}"

    def ask(self, op: Op) -> Verdict:
        for callback, when in self.callbacks:
            if (answer := callback(op)) is not None:
                rule = self.wording(when)
                return Verdict("legal", rule) if answer else Verdict("illegal", rule)
        return Verdict("no-rule", f"every callback for {self.subject} abstained")


class ConversionTarget:
    """A name with a dot is an op's, any other a dialect's.

    An op's own rule decides, else its dialect's, else the rule for unknown ops.
    """

    def __init__(self) -> None:
        self._rules: dict[str, _Rule] = {}
        self._recursive: dict[str, Callback | None] = {}
        self._decided: dict[str, Verdict | _Rule] = {}

    def legal(self, *names: str) -> Self:
        for name in names:
            self._rule(name).action = "legal"
        return self

    def illegal(self, *names: str) -> Self:
        for name in names:
            self._rule(name).action = "illegal"
        return self

    def dynamic(self, name: str, callback: Callback, when: str = "its callback says so") -> Self:
        """`when` completes "is legal if". The callbacks of one name are asked newest first."""
        rule = self._rule(name)
        rule.action = "dynamic"
        rule.callbacks.insert(0, (callback, when))
        return self

    def unknown(self, callback: Callback, when: str = "its callback says so") -> Self:
        """Decide for the ops that no other rule covers."""
        return self.dynamic("", callback, when)

    def recursively_legal(self, name: str, callback: Callback | None = None) -> Self:
        """When this op is legal, and the callback does not say no, so is all that it holds."""
        if name not in self._rules or self._rules[name].action == "illegal":
            raise ValueError(f"'{name}' must be marked legal before it is marked recursively legal")
        self._recursive[name] = callback
        return self

    def _rule(self, name: str) -> _Rule:
        self._decided.clear()
        subject = f"op '{name}'" if "." in name else f"dialect '{name}'" if name else "any other op"
        return self._rules.setdefault(name, _Rule(subject))

    def _rule_for(self, name: str) -> _Rule | None:
        rules = self._rules
        return rules.get(name) or rules.get(name.partition(".")[0]) or rules.get("")

    def action(self, name: str) -> str | None:
        """`legal`, `illegal` or `dynamic`, if any rule covers ops of this name."""
        rule = self._rule_for(name)
        return rule.action if rule else None

    def verdict(self, op: Op) -> Verdict:
        decided = self._decided.get(op.name)
        if decided is None:
            decided = rule = self._rule_for(op.name) or _NO_RULE
            if isinstance(rule, _Rule) and rule.action != "dynamic":
                decided = Verdict(rule.action, rule.describe())
            self._decided[op.name] = decided
        return decided.ask(op) if isinstance(decided, _Rule) else decided

    def is_legal(self, op: Op) -> bool:
        return self.verdict(op).legality == "legal"

    def covers_contents(self, op: Op) -> bool:
        """Whether the op is recursively legal."""
        if op.name not in self._recursive or not self.is_legal(op):
            return False
        callback = self._recursive[op.name]
        return callback is None or callback(op) is not False

    def callbacks(self) -> Iterator[tuple[str, Callback]]:
        """Each with the rule that its verdicts give, oldest first."""
        for rule in self._rules.values():
            yield from ((rule.wording(when), each) for each, when in reversed(rule.callbacks))

    def describe(self) -> list[str]:
        recursive = [f"what a legal '{name}' holds is not looked at" for name in self._recursive]
        return [rule.describe() for rule in self._rules.values()] + recursive
