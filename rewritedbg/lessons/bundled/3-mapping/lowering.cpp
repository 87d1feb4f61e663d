struct LowerSquare : OpConversionPattern<toy::SquareOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::SquareOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    Value x = adaptor.getInput();
    rewriter.replaceOpWithNewOp<arith::MulIOp>(op, x, x);
    return success();
  }
};

struct LowerDouble : OpConversionPattern<toy::DoubleOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::DoubleOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    Value x = adaptor.getInput(); // op.getInput() is the old value.
    rewriter.replaceOpWithNewOp<arith::AddIOp>(op, x, x);
    return success();
  }
};

// What the pass's runOnOperation does.
LogicalResult lowerToy(Operation *root) {
  MLIRContext *context = root->getContext();
  ConversionTarget target(*context);
  target.addIllegalDialect<toy::ToyDialect>();
  target.addLegalDialect<arith::ArithDialect, func::FuncDialect>();
  target.addLegalOp<toy::PrintOp>();
  RewritePatternSet patterns(context);
  patterns.add<LowerSquare, LowerDouble>(context);
  return applyPartialConversion(root, target, std::move(patterns));
}
