struct LowerDistance : OpConversionPattern<toy::DistanceOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::DistanceOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    Value difference = arith::SubIOp::create(rewriter, op.getLoc(), adaptor.getLhs(),
                                             adaptor.getRhs());
    rewriter.replaceOpWithNewOp<math::AbsIOp>(op, difference);
    return success();
  }
};

// What the pass's runOnOperation does.
LogicalResult lowerToy(Operation *root) {
  MLIRContext *context = root->getContext();
  ConversionTarget target(*context);
  target.addLegalDialect<arith::ArithDialect, func::FuncDialect>();
  RewritePatternSet patterns(context);
  patterns.add<LowerDistance>(context);
  return applyPartialConversion(root, target, std::move(patterns));
}
