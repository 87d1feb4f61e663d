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

struct LowerAddI : OpConversionPattern<arith::AddIOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(arith::AddIOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<LLVM::AddOp>(op, adaptor.getLhs(), adaptor.getRhs());
    return success();
  }
};

struct LowerConstant : OpConversionPattern<arith::ConstantOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(arith::ConstantOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    int64_t number = cast<IntegerAttr>(op.getValue()).getInt();
    rewriter.replaceOp(op, constant(rewriter, op.getLoc(), number));
    return success();
  }
};

// What the pass's runOnOperation does.
LogicalResult lowerToLLVM(Operation *root) {
  MLIRContext *context = root->getContext();
  ConversionTarget target(*context);
  target.addIllegalDialect<toy::ToyDialect, arith::ArithDialect>();
  target.addLegalDialect<LLVM::LLVMDialect, func::FuncDialect>();
  RewritePatternSet patterns(context);
  patterns.add<ByShifting>(context, /*benefit=*/2);
  patterns.add<ByMultiplying, LowerAddI, LowerConstant>(context);
  return applyPartialConversion(root, target, std::move(patterns));
}
