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

struct ConvertBranch : OpConversionPattern<cf::BranchOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(cf::BranchOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    Block *block = op.getDest();
    auto signature = typeConverter->convertBlockSignature(block);
    if (!signature)
      return rewriter.notifyMatchFailure(op, "an argument has no conversion");
    block = rewriter.applySignatureConversion(block, *signature, typeConverter);
    rewriter.replaceOpWithNewOp<cf::BranchOp>(op, block, adaptor.getDestOperands());
    return success();
  }
};

// What the pass's runOnOperation does.
LogicalResult lowerMoney(Operation *root) {
  MLIRContext *context = root->getContext();
  TypeConverter converter;
  converter.addConversion([](Type type) { return type; });
  converter.addConversion([](toy::MoneyType type) -> Type {
    return IntegerType::get(type.getContext(), 64);
  });
  converter.addSourceMaterialization([](OpBuilder &builder, toy::MoneyType type,
                                        ValueRange inputs, Location loc) -> Value {
    return toy::ToMoneyOp::create(builder, loc, type, inputs);
  });
  ConversionTarget target(*context);
  target.addLegalOp<func::ReturnOp, toy::PrintOp>();
  target.addDynamicallyLegalOp<func::FuncOp>(
      [&](func::FuncOp op) { return converter.isLegal(op.getArgumentTypes()); });
  target.addDynamicallyLegalOp<cf::BranchOp>(
      [&](cf::BranchOp op) { return converter.isLegal(op); });
  RewritePatternSet patterns(context);
  patterns.add<ConvertFunction, ConvertBranch>(converter, context);
  return applyPartialConversion(root, target, std::move(patterns));
}
