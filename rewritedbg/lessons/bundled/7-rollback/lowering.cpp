struct AsPower : OpConversionPattern<toy::SquareOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::SquareOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    Value two = toy::TwoOp::create(rewriter, op.getLoc(), op.getType());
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

struct LowerTwo : OpConversionPattern<toy::TwoOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::TwoOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<arith::ConstantOp>(op, rewriter.getI32IntegerAttr(2));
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
  patterns.add<AsPower>(context, /*benefit=*/2);
  patterns.add<AsProduct, LowerTwo>(context);
  return applyPartialConversion(root, target, std::move(patterns));
}
