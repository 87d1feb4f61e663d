// Passes that narrow f64 to f32, simplify sums, and edit by hand. `bugs=A+B` switches mistakes on.
// A comment that begins with "blamed:" lists those for which `why` must name its line.
// clang-format off
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;

namespace {

std::string planted;
bool has(StringRef bug) { return StringRef("+" + planted + "+").contains("+" + bug.str() + "+"); }

template <typename Derived>
struct Planting : PassWrapper<Derived, OperationPass<ModuleOp>> {
  Planting() = default;
  Planting(const Planting &) {}
  Pass::Option<std::string> bugs{*this, "bugs"}, driver{*this, "driver"};
  void runOnOperation() override { planted = bugs, static_cast<Derived *>(this)->run(); } // blamed: raw-type
};

using Converting = ConversionPatternRewriter;

void swapOperands(Operation *op) { op->setOperands({op->getOperand(1), op->getOperand(0)}); }

// The conversion.

struct NarrowAdd : OpConversionPattern<arith::AddFOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(arith::AddFOp op, OpAdaptor given, Converting &rewriter) const override { // blamed: idle forgets raw-uses raw-root
    if (has("idle"))
      return success();
    if (has("raw-root"))
      return swapOperands(op), success();
    Value left = given.getLhs(), right = has("own-operand") ? op.getRhs() : given.getRhs();
    Operation *sum = arith::AddFOp::create(rewriter, op.getLoc(), left, right); // blamed: own-operand
    if (has("harmless"))
      sum->setAttr("fresh", rewriter.getUnitAttr()), op->setAttr("done", rewriter.getUnitAttr());
    if (has("raw-uses") || has("raw-erase"))
      op->replaceAllUsesWith(sum);
    if (has("raw-erase"))
      op->erase(); // blamed: raw-erase
    else if (has("erase-used") || has("raw-uses"))
      rewriter.eraseOp(op); // blamed: erase-used
    else if (!has("forgets"))
      rewriter.replaceOp(op, sum);
    return success();
  }
};

struct NarrowDivision : OpConversionPattern<arith::DivFOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(arith::DivFOp op, OpAdaptor given, Converting &rewriter) const override {
    rewriter.replaceOpWithNewOp<arith::DivFOp>(op, given.getLhs(), given.getRhs());
    return success();
  }
};

struct HastyDivision : OpConversionPattern<arith::DivFOp> {
  HastyDivision(const TypeConverter &types, MLIRContext *context)
      : OpConversionPattern(types, context, 2) {}
  LogicalResult matchAndRewrite(arith::DivFOp op, OpAdaptor given, Converting &rewriter) const override { // blamed: raw-change-fails raw-rolled-back
    if (has("raw-change-fails") || has("raw-rolled-back"))
      swapOperands(op);
    if (has("change-fails"))
      rewriter.modifyOpInPlace(op, [&] { swapOperands(op); }); // blamed: change-fails
    if (has("build-fails"))
      arith::NegFOp::create(rewriter, op.getLoc(), given.getLhs()); // blamed: build-fails
    if (OpBuilder own(op); has("raw-build-fails"))
      arith::ConstantIndexOp::create(own, op.getLoc(), 7); // blamed: raw-build-fails
    if (!has("raw-rolled-back"))
      return failure();
    rewriter.replaceOpWithNewOp<arith::RemFOp>(op, given.getLhs(), given.getRhs());
    return success();
  }
};

struct NarrowFunction : OpConversionPattern<func::FuncOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(func::FuncOp op, OpAdaptor, Converting &rewriter) const override {
    SmallVector<Type> inputs, results;
    (void)typeConverter->convertTypes(op.getArgumentTypes(), inputs);
    (void)typeConverter->convertTypes(op.getResultTypes(), results);
    auto type = rewriter.getFunctionType(inputs, results);
    auto narrow = func::FuncOp::create(rewriter, op.getLoc(), op.getName(), type);
    rewriter.inlineRegionBefore(op.getBody(), narrow.getBody(), narrow.end()); // blamed: old-arguments
    if (!has("old-arguments"))
      (void)rewriter.convertRegionTypes(&narrow.getBody(), *typeConverter);
    rewriter.eraseOp(op);
    return success();
  }
};

/// For calls, returns, and the loops of scf with their yields.
struct NarrowOther : ConversionPattern {
  NarrowOther(const TypeConverter &types, MLIRContext *context, StringRef root)
      : ConversionPattern(types, root, 1, context) {}
  LogicalResult matchAndRewrite(Operation *op, ArrayRef<Value> given, Converting &rewriter) const override {
    OperationState state(op->getLoc(), op->getName(), given, {}, op->getAttrs());
    (void)typeConverter->convertTypes(op->getResultTypes(), state.types);
    if (has("old-result") && isa<func::CallOp>(op))
      state.types.assign(op->result_type_begin(), op->result_type_end());
    for (unsigned count = op->getNumRegions(); count; --count)
      state.addRegion();
    Operation *narrow = rewriter.create(state); // blamed: old-result
    for (auto [from, to] : llvm::zip(op->getRegions(), narrow->getRegions())) {
      rewriter.inlineRegionBefore(from, to, to.end()); // blamed: old-loop-arguments
      if (!has("old-loop-arguments"))
        (void)rewriter.convertRegionTypes(&to, *typeConverter);
    }
    rewriter.replaceOp(op, narrow);
    return success();
  }
};

struct Narrow : Planting<Narrow> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Narrow)
  StringRef getArgument() const override { return "narrow"; }

  void run() {
    MLIRContext *context = &getContext();
    TypeConverter types;
    types.addConversion([](Type type) { return type; });
    types.addConversion([](Float64Type type) { return Float32Type::get(type.getContext()); });
    auto bridge = [](OpBuilder &builder, Type type, ValueRange values, Location place) -> Value {
      return UnrealizedConversionCastOp::create(builder, place, type, values).getResult(0);
    };
    if (!has("no-bridges"))
      types.addSourceMaterialization(bridge), types.addTargetMaterialization(bridge);
    ConversionTarget target(*context);
    target.addIllegalOp<arith::RemFOp>();
    target.markUnknownOpDynamicallyLegal([&](Operation *op) { // blamed: lax-users
      auto isLegal = [&](Region &region) { return !has("picky") || types.isLegal(&region); };
      return has("lax-users") ? types.isLegal(op->getResultTypes())
                              : types.isLegal(op) && llvm::all_of(op->getRegions(), isLegal);
    });
    target.addDynamicallyLegalOp<func::FuncOp>([&](func::FuncOp op) { // blamed: lax never
      return has("lax") || (!has("never") && types.isSignatureLegal(op.getFunctionType()));
    });
    target.addDynamicallyLegalOp<func::CallOp>([&](func::CallOp op) { // blamed: lax-call
      return has("lax-call") || types.isLegal(op.getOperation());
    });
    target.addDynamicallyLegalOp<arith::AddFOp>([&](arith::AddFOp op) {
      return has("picky") ? types.isLegal(op.getOperation()) : types.isLegal(op.getType());
    });
    RewritePatternSet patterns(context);
    patterns.add<NarrowAdd, NarrowDivision, HastyDivision, NarrowFunction>(types, context);
    for (StringRef root : {"func.call", "func.return", "scf.for", "scf.yield"})
      patterns.add<NarrowOther>(types, context, root);
    ConversionConfig config;
    config.allowPatternRollback = driver != "immediate";
    if (failed(applyPartialConversion(getOperation(), target, std::move(patterns), config)))
      signalPassFailure();
  }
};

// The greedy and the walk driver.

/// x + x is x * 2.
struct Doubling : OpRewritePattern<arith::AddFOp> {
  using OpRewritePattern::OpRewritePattern;
  LogicalResult matchAndRewrite(arith::AddFOp op, PatternRewriter &rewriter) const override { // blamed: sum-idle
    if (op.getLhs() != op.getRhs())
      return failure();
    if (has("sum-idle"))
      return success();
    Type type = has("sum-wrong-type") ? rewriter.getF16Type() : op.getType();
    Value two = arith::ConstantOp::create(rewriter, op.getLoc(), rewriter.getFloatAttr(type, 2));
    if (has("sum-too-late"))
      rewriter.setInsertionPoint(op->getBlock()->getTerminator());
    Operation *product = arith::MulFOp::create(rewriter, op.getLoc(), op.getLhs(), two); // blamed: sum-wrong-type sum-too-late
    if (has("harmless"))
      product->setAttr("fresh", rewriter.getUnitAttr());
    if (has("sum-raw-erase") || has("harmless"))
      op->replaceAllUsesWith(product);
    if (has("sum-raw-erase"))
      op->erase(); // blamed: sum-raw-erase
    else if (has("sum-erase-used") || has("harmless"))
      rewriter.eraseOp(op); // blamed: sum-erase-used
    else
      rewriter.replaceOp(op, product);
    return success();
  }
};

struct HastyQuotient : OpRewritePattern<arith::DivFOp> {
  using OpRewritePattern::OpRewritePattern;
  LogicalResult matchAndRewrite(arith::DivFOp op, PatternRewriter &rewriter) const override { // blamed: quotient-raw-change-fails quotient-raw-flag-fails
    if (has("quotient-raw-change-fails"))
      swapOperands(op);
    if (has("quotient-raw-flag-fails"))
      op.setFastmath(arith::FastMathFlags::fast);
    if (has("quotient-change-fails") && op.getFastmath() != arith::FastMathFlags::fast)
      rewriter.modifyOpInPlace(op, [&] { op.setFastmath(arith::FastMathFlags::fast); }); // blamed: quotient-change-fails
    if (has("quotient-build-fails"))
      arith::NegFOp::create(rewriter, op.getLoc(), op.getLhs()); // blamed: quotient-build-fails
    if (OpBuilder own(op); has("harmless"))
      arith::NegFOp::create(own, op.getLoc(), op.getLhs())->erase();
    return failure();
  }
};

struct Simplify : Planting<Simplify> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Simplify)
  StringRef getArgument() const override { return "simplify"; }

  void run() {
    RewritePatternSet patterns(&getContext());
    patterns.add<Doubling, HastyQuotient>(&getContext());
    if (driver == "walk")
      walkAndApplyPatterns(getOperation(), std::move(patterns));
    else
      (void)applyPatternsGreedily(getOperation(), std::move(patterns));
  }
};

// No patterns.

struct ByHand : Planting<ByHand> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ByHand)
  StringRef getArgument() const override { return "by-hand"; }

  void run() {
    auto callee = *getOperation().getOps<func::FuncOp>().begin();
    Operation *sum = &callee.front().front(), *end = callee.front().getTerminator();
    IRRewriter rewriter(sum);
    Type half = rewriter.getF16Type();
    if (has("no-callee"))
      rewriter.eraseOp(callee); // blamed: no-callee
    if (has("no-end"))
      end->erase(); // blamed: no-end
    if (has("other-result"))
      rewriter.modifyOpInPlace(callee, [&] { callee.setType(rewriter.getFunctionType(callee.getArgumentTypes(), half)); }); // blamed: other-result
    if (has("other-operand")) {
      Value one = arith::ConstantOp::create(rewriter, sum->getLoc(), rewriter.getFloatAttr(half, 1)); // blamed: other-operand
      rewriter.modifyOpInPlace(sum, [&] { sum->setOperand(1, one); });
    }
    if (has("raw-type"))
      sum->getResult(0).setType(half);
    if (has("moved"))
      sum->moveBefore(end); // blamed: moved
    if (has("in-use"))
      rewriter.eraseOp(sum); // blamed: in-use
  }
};

struct Check : Planting<Check> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Check)
  StringRef getArgument() const override { return "check"; }

  void run() {
    if (failed(verify(getOperation())))
      signalPassFailure();
  }
};

} // namespace

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "misuses", "1", [] {
            PassRegistration<Narrow>();
            PassRegistration<Simplify>();
            PassRegistration<ByHand>();
            PassRegistration<Check>();
          }};
}
