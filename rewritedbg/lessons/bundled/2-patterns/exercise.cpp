Value constant(OpBuilder &builder, Location loc, int64_t number) {
  return LLVM::ConstantOp::create(builder, loc, builder.getI32Type(), number);
}

struct ByShifting : OpConversionPattern<toy::ScaleOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::ScaleOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    if (!llvm::isPowerOf2_64(op.getBy()))
      return rewriter.notifyMatchFailure(op, "not a power of two");
    Value bits = constant(rewriter, op.getLoc(), llvm::Log2_64(op.getBy()));
    rewriter.replaceOpWithNewOp<LLVM::ShlOp>(op, adaptor.getInput(), bits);
    return success();
  }
};

struct ByMultiplying : OpConversionPattern<toy::ScaleOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::ScaleOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    Value by = constant(rewriter, op.getLoc(), op.getBy());
    rewriter.replaceOpWithNewOp<LLVM::MulOp>(op, adaptor.getInput(), by);
    return success();
  }
};

// What the pass's runOnOperation does.
LogicalResult lowerToLLVM(Operation *root) {
  MLIRContext *context = root->getContext();
  ConversionTarget target(*context);
  target.addIllegalDialect<toy::ToyDialect>();
  target.addLegalDialect<LLVM::LLVMDialect, func::FuncDialect>();
  RewritePatternSet patterns(context);
  patterns.add<ByShifting>(context);
  patterns.add<ByMultiplying>(context);
  return applyPartialConversion(root, target, std::move(patterns));
}
