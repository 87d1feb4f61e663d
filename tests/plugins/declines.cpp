// A pass plugin for mlir-opt whose patterns decline without a reason. An op's
// attribute `way` says how. A comment `returns: WAY` marks the line to blame,
// and `tests: WAY` the last condition.
#include "declines.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"
#include "llvm/ADT/TypeSwitch.h"

#include <unistd.h>

using namespace mlir;

#define TRY(call)                                                                                  \
  if (failed(call))                                                                                \
  return failure()

LogicalResult checkWidth(Type type) {
  if (!type.isSignlessInteger())
    return failure();
  if (type.getIntOrFloatBitWidth() > 16) // tests: tail helper nested macro
    return failure();                    // returns: tail refusal helper nested macro
  return success();
}

namespace {
bool goes(Operation *op, StringRef way) {
  auto given = op->getAttrOfType<StringAttr>("way");
  return given && given == way;
}

LogicalResult checkOperands(Operation *op) {
  SmallVector<Type> types(op->getOperandTypes());
  for (Type type : types) {
    if (failed(checkWidth(type)))
      return failure();
  }
  return success();
}

FailureOr<APInt> constantOf(Value value) {
  auto constant = value.getDefiningOp<arith::ConstantOp>();
  if (!constant)
    return failure(); // returns: stored
  return cast<IntegerAttr>(constant.getValue()).getValue();
}

std::optional<unsigned> positionOf(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value)) // tests: optional
    return argument.getArgNumber();
  return std::nullopt; // returns: optional
}

Value sourceOf(Value value) {
  Operation *maker = value.getDefiningOp();
  if (!maker || !maker->getNumOperands()) // tests: null
    return {};                            // returns: null
  return maker->getOperand(0);
}

template <unsigned most>
bool isNarrow(Type type) {
  if (type.isIndex())
    return false;
  if (type.getIntOrFloatBitWidth() > most) // tests: template
    return false;                          // returns: template callback
  return true;
}

bool isFloat(Type type) { return isa<FloatType>(type); }

LogicalResult refuse() { return failure(); }

LogicalResult checkDepth(int depth) {
  if (depth == 0)
    return failure(); // returns: recursion
  return checkDepth(depth - 1);
}

LogicalResult match(arith::AddIOp op) {
  if (goes(op, "stored")) {
    FailureOr<APInt> right = constantOf(op.getRhs());
    FailureOr<APInt> left = constantOf(op.getLhs());
    std::optional<unsigned> unused = positionOf(op.getRhs());
    if (failed(right) || failed(left))
      return failure();
  }
  if (goes(op, "optional") && !positionOf(op.getRhs()))
    return failure();
  if (goes(op, "null")) {
    Value source = sourceOf(op.getLhs());
    if (!source)
      return failure();
  }
  return success();
}

struct Picky : OpConversionPattern<arith::AddIOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(arith::AddIOp op, OpAdaptor adaptor, // enters: conversion
                                ConversionPatternRewriter &rewriter) const override {
    SmallVector<Value> operands(adaptor.getOperands());
    Type type = op.getType();
    if (goes(op, "bare") && op.getLhs() != op.getRhs()) // tests: bare
      return failure();                                 // returns: bare
    if (goes(op, "tail"))
      return checkWidth(type);
    if (goes(op, "helper") && failed(checkWidth(type)))
      return failure();
    if (goes(op, "nested") && failed(checkOperands(op)))
      return failure();
    if (goes(op, "macro")) {
      TRY(checkWidth(type));
    }
    if (failed(match(op)))
      return failure();
    if (goes(op, "template") && !isNarrow<8>(type))
      return failure();
    auto fits = [](Value value) { return isNarrow<16>(value.getType()); };
    if (goes(op, "callback") && !llvm::all_of(operands, fits))
      return failure();
    auto checkUses = [&]() -> LogicalResult {
      if (op->hasOneUse()) // tests: lambda
        return failure();  // returns: lambda
      return success();
    };
    if (goes(op, "lambda") && failed(checkUses()))
      return failure();
    if (goes(op, "walk")) {
      WalkResult walked = op->getParentOp()->walk([](Operation *each) {
        if (isa<arith::ConstantOp>(each))
          return WalkResult::interrupt(); // returns: walk
        return WalkResult::advance();
      });
      if (walked.wasInterrupted())
        return failure();
    }
    if (goes(op, "harmless")) {
      bool isSmall = succeeded(checkWidth(type));
      if (isNarrow<8>(type) || op.getLhs() != op.getRhs()) // tests: harmless
        return failure();                                  // returns: harmless
    }
    if (goes(op, "predicate") && !isFloat(type))
      return failure(); // returns: predicate
    if (goes(op, "long")) {
      unsigned count = 0;
      for (unsigned index = 0; index < 300; ++index)
        count += isNarrow<64>(type);
      if (count)
        return failure(); // returns: long
    }
    if (goes(op, "scoped")) {
      for (Value each : operands) {
        std::string name = "a name that is too long to be kept in place";
        if (isa<BlockArgument>(each)) {
          SmallVector<Value> copy = operands;
          return failure(); // returns: scoped
        }
      }
    }
    if (goes(op, "header") && // A condition may have several lines,
        failed(checkParent(op))) {
      if (operands.empty()) // and more may be tested before the return.
        op.emitRemark("no operands");
      return failure();
    }
    if (goes(op, "case") || goes(op, "default"))
      return llvm::TypeSwitch<Type, LogicalResult>(goes(op, "case") ? type
                                                                    : rewriter.getIndexType())
          .Case([&](IntegerType integer) {
            if (integer.getWidth() > 16)
              return failure(); // returns: case
            return success();
          })
          .Default([](Type) { return failure(); }); // returns: default
    if (goes(op, "refusal") && failed(checkWidth(type)))
      return refuse();
    if (goes(op, "recursion"))
      return checkDepth(3);
    rewriter.replaceOpWithNewOp<arith::OrIOp>(op, operands);
    return success();
  }
};

struct Shy : OpRewritePattern<arith::AddIOp> {
  using OpRewritePattern::OpRewritePattern;
  LogicalResult matchAndRewrite(arith::AddIOp op, PatternRewriter &) const override {
    if (goes(op, "bare")) // tests: shy
      return failure();   // returns: shy
    return checkOperands(op);
  }
};

LogicalResult plainFunction(arith::AddIOp op, PatternRewriter &) {
  if (op.getLhs() != op.getRhs())
    return failure(); // returns: function
  return checkWidth(op.getType());
}

struct Decline : PassWrapper<Decline, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Decline)
  Decline() = default;
  Decline(const Decline &other) : PassWrapper(other) {}
  Option<std::string> driver{*this, "driver"};
  /// The pass makes this file, and has one more pattern once it is there.
  Option<std::string> mark{*this, "mark"};
  /// Then it also leaves other IR.
  Option<bool> stamp{*this, "stamp"};
  StringRef getArgument() const override { return "decline"; }
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    if (!mark.empty() && !access(mark.c_str(), F_OK)) {
      patterns.add<Shy>(&getContext(), 2);
      if (stamp)
        getOperation()->setAttr("test.again", UnitAttr::get(&getContext()));
    } else if (FILE *made = mark.empty() ? nullptr : fopen(mark.c_str(), "w")) {
      fclose(made);
    }
    if (driver.empty()) {
      ConversionTarget target(getContext());
      target.addLegalDialect<arith::ArithDialect>();
      target.addIllegalOp<arith::AddIOp>();
      patterns.add<Picky>(&getContext());
      if (failed(applyPartialConversion(getOperation(), target, std::move(patterns))))
        signalPassFailure();
      return;
    }
    patterns.add<Shy>(&getContext()).add(plainFunction);
    if (driver == "walk")
      walkAndApplyPatterns(getOperation(), std::move(patterns));
    else
      (void)applyPatternsGreedily(getOperation(), std::move(patterns));
  }
};
} // namespace

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "declines", "1", [] { PassRegistration<Decline>(); }};
}
