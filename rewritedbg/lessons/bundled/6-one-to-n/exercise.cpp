struct LowerPair : OpConversionPattern<toy::PairOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::PairOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    // One result, for which two values stand.
    rewriter.replaceOpWithMultiple(op, {{adaptor.getLhs(), adaptor.getRhs()}});
    return success();
  }
};

struct LowerSwap : OpConversionPattern<toy::SwapOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::SwapOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOp(op, adaptor.getInput());
    return success();
  }
};

struct LowerFirst : OpConversionPattern<toy::FirstOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::FirstOp op, OneToNOpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOp(op, adaptor.getInput()[0]);
    return success();
  }
};

// What the pass's runOnOperation does.
LogicalResult splitTuples(Operation *root) {
  MLIRContext *context = root->getContext();
  TypeConverter converter;
  converter.addConversion([](Type type) { return type; });
  converter.addConversion([](TupleType type, SmallVectorImpl<Type> &parts) {
    llvm::append_range(parts, type.getTypes());
    return success();
  });
  ConversionTarget target(*context);
  target.addIllegalDialect<toy::ToyDialect>();
  target.addLegalDialect<func::FuncDialect>();
  RewritePatternSet patterns(context);
  patterns.add<LowerPair, LowerSwap, LowerFirst>(converter, context);
  return applyPartialConversion(root, target, std::move(patterns));
}
