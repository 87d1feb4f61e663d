struct LowerAdd : OpConversionPattern<toy::AddOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::AddOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<arith::AddIOp>(op, adaptor.getLhs(), adaptor.getRhs());
    return success();
  }
};

struct SplitBeep : OpConversionPattern<toy::BeepOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::BeepOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    for (uint64_t i = 0; i < op.getTimes(); ++i)
      toy::BeepOp::create(rewriter, op.getLoc(), /*times=*/1);
    rewriter.eraseOp(op);
    return success();
  }
};

bool beepsOnce(toy::BeepOp op) { return op.getTimes() == 1; }

// What the pass's runOnOperation does.
LogicalResult lowerToy(Operation *root) {
  MLIRContext *context = root->getContext();
  ConversionTarget target(*context);
  target.addLegalDialect<arith::ArithDialect, func::FuncDialect>();
  target.addLegalOp<toy::PrintOp>();
  target.addIllegalDialect<toy::ToyDialect>();
  target.addDynamicallyLegalOp<toy::BeepOp>(beepsOnce);
  RewritePatternSet patterns(context);
  patterns.add<LowerAdd, SplitBeep>(context);
  return applyPartialConversion(root, target, std::move(patterns));
}
