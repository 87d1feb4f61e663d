// The constructor of OpConversionPattern takes no generated names; this class's does.
struct DoubleByToy : OpRewritePattern<toy::DoubleOp> {
  DoubleByToy(MLIRContext *context)
      : OpRewritePattern(context, /*benefit=*/10, /*generatedNames=*/{"toy.add"}) {}
  LogicalResult matchAndRewrite(toy::DoubleOp op,
                                PatternRewriter &rewriter) const override {
    Value x = op.getInput();
    rewriter.replaceOpWithNewOp<toy::AddOp>(op, op.getType(), x, x);
    return success();
  }
};

struct DoubleByArith : OpRewritePattern<toy::DoubleOp> {
  DoubleByArith(MLIRContext *context)
      : OpRewritePattern(context, /*benefit=*/1, /*generatedNames=*/{"arith.addi"}) {}
  LogicalResult matchAndRewrite(toy::DoubleOp op,
                                PatternRewriter &rewriter) const override {
    Value x = op.getInput();
    rewriter.replaceOpWithNewOp<arith::AddIOp>(op, x, x);
    return success();
  }
};

struct SquareByToy : OpConversionPattern<toy::SquareOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::SquareOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    Value x = adaptor.getInput();
    rewriter.replaceOpWithNewOp<toy::MulOp>(op, op.getType(), x, x);
    return success();
  }
};

struct SquareByArith : OpConversionPattern<toy::SquareOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::SquareOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    Value x = adaptor.getInput();
    rewriter.replaceOpWithNewOp<arith::MulIOp>(op, x, x);
    return success();
  }
};

struct LowerAdd : OpRewritePattern<toy::AddOp> {
  LowerAdd(MLIRContext *context)
      : OpRewritePattern(context, /*benefit=*/1, /*generatedNames=*/{"arith.addi"}) {}
  LogicalResult matchAndRewrite(toy::AddOp op,
                                PatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<arith::AddIOp>(op, op.getLhs(), op.getRhs());
    return success();
  }
};

struct LowerMul : OpConversionPattern<toy::MulOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::MulOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<arith::MulIOp>(op, adaptor.getLhs(), adaptor.getRhs());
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
  patterns.add<DoubleByToy, DoubleByArith>(context);
  patterns.add<SquareByToy>(context, /*benefit=*/10);
  patterns.add<SquareByArith, LowerAdd, LowerMul>(context);
  return applyPartialConversion(root, target, std::move(patterns));
}
