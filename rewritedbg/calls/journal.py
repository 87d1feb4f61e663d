"""What the passes decide, in order. Both the assembly and the trace are made from it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum

from rewritedbg.calls.llvm.module import Value
from rewritedbg.calls.spirv.code import Code


class Rule(Enum):
    """Each with the function of LLVM's SPIR-V backend that it stands for."""

    AggregateAsInt = "removeAggregateTypesFromSignature"
    IntrinsicAsFunction = "substituteIntrinsicCalls"

    PointeeFromAttribute = "processParamTypesByFunHeader: byval, byref or sret"
    PointeeFromCaller = "processParamTypesByFunHeader, deduceFunParamElementType"
    PointeeFromUse = "insertPtrCastOrAssignTypeInstr, deduceOperandElementType"
    PointeeFromCallee = "insertPtrCastOrAssignTypeInstr: a call"
    PointeeFromReturn = "deduceOperandElementTypeFunctionRet"
    VariableLengthArray = "visitAllocaInst"
    Token = "reportFatalOnTokenType"

    Definition = "lowerFormalArguments"
    Declaration = "lowerFormalArguments, from lowerCall"
    OriginalType = "getArgSPIRVType: not a pointer"
    PointeeByAttribute = "getArgSPIRVType: hasPointeeTypeAttr"
    AssignedBuiltinType = "getArgSPIRVType: spv.assign.type"
    DeducedPointee = "getArgSPIRVType: spv.assign.ptr.type"
    DefaultPointee = "getArgSPIRVType: a pointer to i8"
    Decoration = "buildOpDecorate"
    FunctionType = "fixFunctionTypeIfPtrArgs"
    FunctionControl = "getFunctionControl"
    EntryPoint = "getExecutionModel"
    Linkage = "getSpirvLinkageTypeFor"

    DirectCall = "lowerCall"
    IndirectCall = "lowerCall: through a pointer"
    BuiltinCall = "lowerBuiltin"
    Return = "lowerReturn"


class Refusal(Exception):
    """llc does not compile this."""

    def __init__(self, message: str, cause: str, advice: str = "") -> None:
        super().__init__(message)
        self.message, self.cause, self.advice = message, cause, advice


@dataclass(slots=True)
class Decision:
    rule: Rule
    subject: Value
    reason: str = ""
    types: list[tuple[str, str]] = field(default_factory=list)
    """What became of each type."""
    code: list[Code] = field(default_factory=list)
    inner: list[Decision] = field(default_factory=list)
    refusal: Refusal | None = None


class Journal:
    def __init__(self) -> None:
        self.passes: dict[str, list[Decision]] = {}
        self.refused: list[Decision] = []
        self._current: list[Decision] = []

    def begin_pass(self, name: str) -> None:
        self._current = self.passes[name] = []

    def note(self, rule: Rule, subject: Value, reason: str, *code: Code) -> Decision:
        self._current.append(decision := Decision(rule, subject, reason, code=list(code)))
        return decision

    @contextmanager
    def deciding(self, rule: Rule, subject: Value) -> Iterator[Decision]:
        """Later decisions nest in this one. A `Refusal` ends it, and the pass goes on."""
        decision, outer = self.note(rule, subject, ""), self._current
        self._current = decision.inner
        try:
            yield decision
        except Refusal as refusal:
            decision.refusal, decision.reason = refusal, refusal.cause
            self.refused.append(decision)
        finally:
            self._current = outer
