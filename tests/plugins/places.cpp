// A pass plugin for mlir-opt that does each thing that has a site. A comment with @ names its line.
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

#include <alloca.h>
#include <unistd.h>

using namespace mlir;

namespace places {
template <typename Made>
static Value twice(OpBuilder &builder, Value value) {
  return Made::create(builder, value.getLoc(), value, value); // @helper
}

struct Widen : TypeConverter {
  Widen() {
    addConversion([](Type type) { return type; });
    addConversion([](IntegerType type) -> std::optional<Type> { // @conversion
      if (type.getWidth() != 8)
        return std::nullopt;
      return IntegerType::get(type.getContext(), 16);
    }); // @conversion-end
  }
};

struct LowerAdd : OpConversionPattern<arith::AddIOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(arith::AddIOp op, OpAdaptor adaptor, // @pattern
                                ConversionPatternRewriter &rewriter) const override {
    if (op.getLhs() == op.getRhs())
      return rewriter.notifyMatchFailure(op, "both sides are one"); // @reason
    // Its frame has another size on each attempt.
    static int size = 0;
    *static_cast<volatile char *>(alloca(size += 64)) = 0;
    auto make = [&] { return twice<arith::OrIOp>(rewriter, adaptor.getLhs()); }; // @lambda
    Value made = make();                                                         // @call
    rewriter.replaceOp(op, made);                                                // @replace
    return success();
  }
};

static LogicalResult swapSides(arith::SubIOp op, PatternRewriter &rewriter) { // @function
  if (op->hasAttr("swapped"))
    return failure();
  rewriter.modifyOpInPlace(op, [&] { op->setAttr("swapped", rewriter.getUnitAttr()); }); // @modify
  return success();
}

struct Places : PassWrapper<Places, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Places)
  StringRef getArgument() const override { return "places"; }

  void runOnOperation() override { // @pass
    getOperation().walk([](arith::XOrIOp op) {
      if (op->hasAttr("crash"))
        *static_cast<volatile int *>(nullptr) = 0; // @crash
      op.emitRemark("it goes");                    // @remark
      OpBuilder builder(op);
      op.replaceAllUsesWith(twice<arith::AndIOp>(builder, op.getLhs())); // @walk
      op.erase();                                                        // @erase
      getpid(); // Or the call before it would leave no frame in an optimized build.
    });

    RewritePatternSet greedy(&getContext());
    greedy.add(swapSides);
    (void)applyPatternsGreedily(getOperation(), std::move(greedy));

    Widen converter;
    ConversionTarget target(getContext());
    target.addLegalOp<arith::OrIOp, UnrealizedConversionCastOp>();
    target.addDynamicallyLegalOp<arith::AddIOp>([&](arith::AddIOp op) { // @legality
      return converter.isLegal(op.getType());
    }); // @legality-end
    RewritePatternSet patterns(&getContext());
    patterns.add<LowerAdd>(converter, &getContext());
    if (failed(applyPartialConversion(getOperation(), target, std::move(patterns))))
      signalPassFailure();
  }
};
} // namespace places

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "places", "1", [] { PassRegistration<places::Places>(); }};
}
