struct AsPower : OpConversionPattern<toy::SquareOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::SquareOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    Value two = arith::ConstantIntOp::create(rewriter, op.getLoc(), 2, 32);
    rewriter.replaceOpWithNewOp<math::IPowIOp>(op, adaptor.getInput(), two);
    return success();
  }
};

struct AsProduct : OpConversionPattern<toy::SquareOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::SquareOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    Value x = adaptor.getInput();
    rewriter.replaceOpWithNewOp<arith::MulIOp>(op, x, x);
    return success();
  }
};

// What the pass's runOnOperation does.
LogicalResult lowerToy(Operation *root) {
  MLIRContext *context = root->getContext();
  ConversionTarget target(*context);
  target.addIllegalDialect<toy::ToyDialect, math::MathDialect>();
  target.addLegalDialect<arith::ArithDialect, func::FuncDialect>();
  RewritePatternSet patterns(context);
  patterns.add<AsPower>(context, /*benefit=*/2);
  patterns.add<AsProduct>(context);
  ConversionConfig config;
  config.allowPatternRollback = false;
  return applyPartialConversion(root, target, std::move(patterns), config);
}
