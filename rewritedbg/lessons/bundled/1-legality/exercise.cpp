struct LowerAdd : OpConversionPattern<toy::AddOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::AddOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<arith::AddIOp>(op, adaptor.getLhs(), adaptor.getRhs());
    return success();
  }
};

// What the pass's runOnOperation does.
LogicalResult lowerToy(Operation *root) {
  MLIRContext *context = root->getContext();
  ConversionTarget target(*context);
  target.addLegalDialect<arith::ArithDialect, func::FuncDialect>();
  target.addIllegalDialect<toy::ToyDialect>();
  RewritePatternSet patterns(context);
  patterns.add<LowerAdd>(context);
  return applyPartialConversion(root, target, std::move(patterns));
}
