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
  // This was addArgumentMaterialization, which no longer exists.
  converter.addTargetMaterialization(
      [](OpBuilder &builder, TupleType type, ValueRange inputs, Location loc) -> Value {
        return toy::PackOp::create(builder, loc, type, inputs);
      });
  ConversionTarget target(*context);
  target.addLegalOp<func::ReturnOp, toy::PrintOp>();
  target.addDynamicallyLegalOp<func::FuncOp>(
      [&](func::FuncOp op) { return converter.isLegal(op.getArgumentTypes()); });
  RewritePatternSet patterns(context);
  patterns.add<ConvertFunction>(converter, context);
  return applyPartialConversion(root, target, std::move(patterns));
}
