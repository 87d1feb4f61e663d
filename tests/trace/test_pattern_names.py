import re

import pytest

from rewritedbg.trace.pattern_names import expression_for, short_name

NAMES = {
    "(anonymous namespace)::LoadOpLowering": "LoadOpLowering",
    "{anonymous}::LoadOp": "LoadOp",
    "mlir::Vector<mlir::arith::AddIOp, mlir::LLVM::AddOp, mlir::Overflow>": "Vector<AddIOp, AddOp>",
    "mlir::Vector<mlir::arith::AddFOp, mlir::LLVM::FAddOp>": "Vector<AddFOp, FAddOp>",
    "Compare<spirv::FOrdOp, (mlir::LLVM::Predicate)1>": "Compare<FOrdOp>",
    "a::Outer<b::Inner<c::Thing *>, 3>": "Outer<Inner<Thing *>, 3>",
    "hand-written [name] (1+1)": "hand-written [name] (1+1)",
}


@pytest.mark.parametrize(("full", "short"), NAMES.items())
def test_short_name(full, short):
    assert short_name(full) == short


@pytest.mark.parametrize("full", NAMES)
def test_either_name_stands_for_that_pattern_alone(full):
    for name in (full, short_name(full)):
        assert [each for each in NAMES if re.search(expression_for(name), each)] == [full]
