struct ProductOfOne : OpConversionPattern<toy::ProductOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::ProductOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOp(op, adaptor.getInput());
    return success();
  }
};

struct ProductOfParts : OpConversionPattern<toy::ProductOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::ProductOp op, OneToNOpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    ValueRange parts = adaptor.getInput();
    rewriter.replaceOpWithNewOp<arith::MulIOp>(op, parts[0], parts[1]);
    return success();
  }
};

// MLIR has one like it: populateFunctionOpInterfaceTypeConversionPattern.
struct ConvertFunction : OpConversionPattern<func::FuncOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(func::FuncOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    Block *entry = &op.front();
    auto signature = typeConverter->convertBlockSignature(entry);
    if (!signature)
      return rewriter.notifyMatchFailure(op, "an argument has no conversion");
    auto type =
        rewriter.getFunctionType(signature->getConvertedTypes(), op.getResultTypes());
    rewriter.modifyOpInPlace(op, [&] { op.setType(type); });
    rewriter.applySignatureConversion(entry, *signature, typeConverter);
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
  converter.addSourceMaterialization(
      [](OpBuilder &builder, TupleType type, ValueRange inputs, Location loc) -> Value {
        return toy::PackOp::create(builder, loc, type, inputs);
      });
  ConversionTarget target(*context);
  target.addIllegalDialect<toy::ToyDialect>();
  target.addLegalDialect<arith::ArithDialect>();
  target.addLegalOp<func::ReturnOp, toy::PrintOp>();
  target.addDynamicallyLegalOp<func::FuncOp>(
      [&](func::FuncOp op) { return converter.isLegal(op.getArgumentTypes()); });
  RewritePatternSet patterns(context);
  patterns.add<ProductOfOne>(converter, context, /*benefit=*/2);
  patterns.add<ProductOfParts, ConvertFunction>(converter, context);
  return applyPartialConversion(root, target, std::move(patterns));
}
