"""What each type becomes, and how values cross between old and new types."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from rewritedbg.ir import Op, Type, Value

if TYPE_CHECKING:
    from rewritedbg.conversion.builder import Builder


@dataclass(frozen=True)
class Unconvertible:
    """A rule's answer that a type has no conversion. No older rule is then asked."""

    reason: str
    inner: tuple[Type, Unconvertible] | None = None
    """The type inside it that failed first, which the converter fills in."""


class Keep(Enum):
    CAST = "cast"


KEEP_CAST = Keep.CAST
"""A materialization's answer that the unrealized cast itself will do."""

Answer = Type | Sequence[Type] | Unconvertible | None
"""One type, any number of them, failure, or `None` for "not mine"."""
Types = tuple[Type, ...]


class Crossing(NamedTuple):
    """A cast that is still needed when the conversion ends."""

    inputs: tuple[Value, ...]
    types: Types
    original: Type
    """The type that the value had before the conversion."""


Materialization = Callable[["Builder", Crossing], Value | Sequence[Value] | Keep | None]
"""Builds values of the wanted types from the inputs, or answers `None` to pass."""

R = TypeVar("R", bound=Callable[[Any], Answer])
M = TypeVar("M", bound=Materialization)

_NO_RULE = Unconvertible("no rule of the type converter covers it")


class TypeConverter:
    """Rules and materializations are asked newest first. There is no built-in identity rule."""

    def __init__(self) -> None:
        self._rules: list[tuple[tuple[type, ...] | None, Callable[[Any], Answer]]] = []
        self._answers: dict[Type, Types | Unconvertible] = {}
        self._inner_failures: list[tuple[Type, Unconvertible] | None] = []
        self.deciders: dict[Type, Callable[[Any], Answer]] = {}
        """The rule that last answered for each type."""
        self.materializations: dict[str, list[Materialization]] = {"source": [], "target": []}
        self.listener: Callable[[Type, Types | Unconvertible], object] | None = None
        """Hears each question that no rule asked. The driver sets it."""

    def rule(self, *classes: type[Type]) -> Callable[[R], R]:
        """A decorator that adds a rule for types of these classes, or of any class."""
        return lambda rule: self._add(classes or (Type,), rule)

    def value_rule(self, rule: R) -> R:
        """Add a rule that is given a value. It is passed over when only a type is known."""
        return self._add(None, rule)

    def _add(self, classes: tuple[type, ...] | None, rule: R) -> R:
        self._rules.insert(0, (classes, rule))
        self._answers.clear()
        return rule

    def source_materialization(self, callback: M) -> M:
        """Add a way from converted values back to one of the original type."""
        self.materializations["source"].insert(0, callback)
        return callback

    def target_materialization(self, callback: M) -> M:
        """Add a way to the converted types that a pattern wanted."""
        self.materializations["target"].insert(0, callback)
        return callback

    def answer(self, type: Type, value: Value | None = None) -> Types | Unconvertible:
        """The types that stand for `type`, or why there are none."""
        answer = self._answers.get(type)
        if answer is None:
            answer = self._ask_rules(type, value)
        if self._inner_failures:
            if isinstance(answer, Unconvertible):
                self._inner_failures[-1] = self._inner_failures[-1] or (type, answer)
        elif self.listener:
            self.listener(type, answer)
        return answer

    def _ask_rules(self, type: Type, value: Value | None) -> Types | Unconvertible:
        given: Answer = None
        may_cache = True
        self._inner_failures.append(None)
        try:
            for classes, rule in self._rules:
                if classes is None:
                    may_cache = False
                    given = rule(value) if value else None
                elif isinstance(type, classes):
                    given = rule(type)
                if given is not None:
                    self.deciders[type] = rule
                    break
        finally:
            inner = self._inner_failures.pop()
        answer: Types | Unconvertible
        if given is None or isinstance(given, Unconvertible):
            if given and not may_cache:
                return ()  # As in MLIR 22, a failure that is not cached passes for a dropped type.
            answer = replace(given or _NO_RULE, inner=inner)
        else:
            answer = (given,) if isinstance(given, Type) else tuple(given)
            if not all(isinstance(each, Type) for each in answer):
                raise TypeError(f"a type rule answered {given!r} for '{type}', which is no type")
        if may_cache:
            self._answers[type] = answer
        return answer

    def convert(self, type: Type) -> Type | None:
        """The one type that stands for `type`; `None` also if there are several, or none."""
        answer = self.answer(type)
        return answer[0] if isinstance(answer, tuple) and len(answer) == 1 else None

    def convert_all(self, types: Iterable[Type]) -> list[Type] | None:
        """What stands for all of these, in one flat list; `None` if any fails."""
        converted: list[Type] = []
        for each in types:
            answer = self.answer(each)
            if isinstance(answer, Unconvertible):
                return None
            converted += answer
        return converted

    def is_legal(self, subject: Type | Op) -> bool:
        """Whether a type, or that of each operand and result of an op, converts to itself."""
        if isinstance(subject, Type):
            return self.answer(subject) == (subject,)
        values = subject.operands + subject.results
        return all(self.answer(each.type, each) == (each.type,) for each in values)
