// A pass for a chip whose only transcendental instruction is exp2. It has one mistake, which
// docs/tutorial.md tracks down.
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "mlir/Transforms/DialectConversion.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;

namespace {

// A constant of the type of `like`. For a vector, every element is that number.
Value constantLike(OpBuilder &builder, Value like, double number) {
  TypedAttr value = builder.getFloatAttr(getElementTypeOrSelf(like), number);
  if (auto vector = dyn_cast<VectorType>(like.getType()))
    value = DenseElementsAttr::get(vector, value);
  return arith::ConstantOp::create(builder, like.getLoc(), value);
}

// tanh(x) = 1 - 2 / (exp(x + x) + 1)
struct TanhToExp : OpConversionPattern<math::TanhOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult matchAndRewrite(math::TanhOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    Value x = adaptor.getOperand();
    Value one = constantLike(rewriter, x, 1);
    Value two = constantLike(rewriter, x, 2);
    Value twice = arith::AddFOp::create(rewriter, loc, x, x);
    Value power = math::ExpOp::create(rewriter, loc, twice);
    Value sum = arith::AddFOp::create(rewriter, loc, power, one);
    Value ratio = arith::DivFOp::create(rewriter, loc, two, sum);
    rewriter.replaceOpWithNewOp<arith::SubFOp>(op, one, ratio);
    return success();
  }
};

// exp(x) = exp2(x * log2(e))
struct ExpToExp2 : OpConversionPattern<math::ExpOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult matchAndRewrite(math::ExpOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    Value x = adaptor.getOperand();
    if (isa<TensorType>(x.getType()))
      return failure();
    if (!x.getType().isF32())
      return failure();
    Value log2e = constantLike(rewriter, x, llvm::numbers::log2e);
    Value scaled = arith::MulFOp::create(rewriter, op.getLoc(), x, log2e);
    rewriter.replaceOpWithNewOp<math::Exp2Op>(op, scaled);
    return success();
  }
};

struct ExpandMath : PassWrapper<ExpandMath, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ExpandMath)

  StringRef getArgument() const override { return "expand-math"; }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect>();
  }

  void runOnOperation() override {
    ConversionTarget target(getContext());
    target.addLegalDialect<arith::ArithDialect>();
    target.addIllegalDialect<math::MathDialect>();
    target.addLegalOp<math::Exp2Op>();
    RewritePatternSet patterns(&getContext());
    patterns.add<TanhToExp, ExpToExp2>(&getContext());
    if (failed(applyPartialConversion(getOperation(), target, std::move(patterns))))
      signalPassFailure();
  }
};

} // namespace

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "ExpandMath", "1", [] { PassRegistration<ExpandMath>(); }};
}
