struct ByAdding : OpRewritePattern<toy::DoubleOp> {
  ByAdding(MLIRContext *context)
      : OpRewritePattern(context, /*benefit=*/10, /*generatedNames=*/{"toy.add"}) {}
  LogicalResult matchAndRewrite(toy::DoubleOp op,
                                PatternRewriter &rewriter) const override {
    Value x = op.getInput();
    rewriter.replaceOpWithNewOp<toy::AddOp>(op, op.getType(), x, x);
    return success();
  }
};

struct ByMultiplying : OpConversionPattern<toy::DoubleOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::DoubleOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    Value two = arith::ConstantIntOp::create(rewriter, op.getLoc(), 2, 32);
    rewriter.replaceOpWithNewOp<arith::MulIOp>(op, adaptor.getInput(), two);
    return success();
  }
};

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
  target.addIllegalDialect<toy::ToyDialect>();
  target.addLegalDialect<arith::ArithDialect, func::FuncDialect>();
  RewritePatternSet patterns(context);
  patterns.add<ByAdding, ByMultiplying, LowerAdd>(context);
  return applyPartialConversion(root, target, std::move(patterns));
}
