struct CancelPair : OpConversionPattern<toy::NegateOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::NegateOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    auto inner = adaptor.getInput().getDefiningOp<toy::NegateOp>();
    if (!inner)
      return rewriter.notifyMatchFailure(op, "its operand is no negation");
    rewriter.replaceOp(op, rewriter.getRemappedValue(inner.getInput()));
    return success();
  }
};

struct SubtractFromZero : OpConversionPattern<toy::NegateOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::NegateOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    Value zero = arith::ConstantIntOp::create(rewriter, op.getLoc(), 0, 32);
    rewriter.replaceOpWithNewOp<arith::SubIOp>(op, zero, adaptor.getInput());
    return success();
  }
};

// What the pass's runOnOperation does.
LogicalResult lowerToy(Operation *root) {
  MLIRContext *context = root->getContext();
  ConversionTarget target(*context);
  target.addIllegalDialect<toy::ToyDialect>();
  target.addLegalDialect<arith::ArithDialect, func::FuncDialect>();
  RewritePatternSet patterns(context);
  patterns.add<CancelPair>(context, /*benefit=*/2);
  patterns.add<SubtractFromZero>(context);
  return applyPartialConversion(root, target, std::move(patterns));
}
