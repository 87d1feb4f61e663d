// A pass plugin for mlir-opt whose patterns loop, stall or miscompile, as its option says.
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

#include <unistd.h>

using namespace mlir;

namespace {
std::string mistake;

struct AddToOr : OpRewritePattern<arith::AddIOp> {
  using OpRewritePattern::OpRewritePattern;
  LogicalResult matchAndRewrite(arith::AddIOp op, PatternRewriter &rewriter) const override {
    while (mistake == "stall")
      sleep(1);
    if (mistake == "erase")
      rewriter.eraseOp(op);
    else if (mistake == "grow")
      rewriter.modifyOpInPlace(op, [&] {
        auto count = op->getAttrOfType<IntegerAttr>("count");
        op->setAttr("count", rewriter.getI64IntegerAttr(count ? count.getInt() + 1 : 0));
      });
    else if (mistake != "idle")
      rewriter.replaceOpWithNewOp<arith::OrIOp>(op, op.getLhs(), op.getRhs());
    return success();
  }
};

struct OrToAdd : OpRewritePattern<arith::OrIOp> {
  using OpRewritePattern::OpRewritePattern;
  LogicalResult matchAndRewrite(arith::OrIOp op, PatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<arith::AddIOp>(op, op.getLhs(), op.getRhs());
    return success();
  }
};

struct Greedy : PassWrapper<Greedy, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Greedy)
  Greedy() = default;
  Greedy(const Greedy &other) : PassWrapper(other) {}
  Option<std::string> which{*this, "mistake"};
  Option<int64_t> most{*this, "most", llvm::cl::init(GreedyRewriteConfig::kNoLimit)};
  Option<bool> strict{*this, "strict"};
  StringRef getArgument() const override { return "greedy"; }
  void runOnOperation() override {
    mistake = which;
    RewritePatternSet patterns(&getContext());
    patterns.add<AddToOr, OrToAdd>(&getContext());
    auto config = GreedyRewriteConfig().setMaxNumRewrites(most);
    if (failed(applyPatternsGreedily(getOperation(), std::move(patterns), config)) && strict)
      signalPassFailure();
  }
};

template <typename From, typename To>
struct Lower : OpConversionPattern<From> {
  using OpConversionPattern<From>::OpConversionPattern;
  LogicalResult matchAndRewrite(From op, typename From::Adaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<To>(op, adaptor.getLhs(), adaptor.getRhs());
    return success();
  }
};

/// Right only for numbers that are not negative, and wrong for a remainder.
struct Unsign : PassWrapper<Unsign, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Unsign)
  StringRef getArgument() const override { return "unsign"; }
  void runOnOperation() override {
    ConversionTarget target(getContext());
    target.addLegalDialect<arith::ArithDialect>();
    target.addIllegalOp<arith::DivSIOp, arith::RemSIOp>();
    RewritePatternSet patterns(&getContext());
    patterns.add<Lower<arith::DivSIOp, arith::DivUIOp>, Lower<arith::RemSIOp, arith::DivUIOp>>(
        &getContext());
    if (failed(applyPartialConversion(getOperation(), target, std::move(patterns))))
      signalPassFailure();
  }
};
} // namespace

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "mistakes", "1", [] {
            PassRegistration<Greedy>();
            PassRegistration<Unsign>();
          }};
}
