void convertMoney(TypeConverter &converter, Type to) {
  converter.addConversion([](Type type) { return type; });
  converter.addConversion([to](toy::MoneyType) { return to; });
  auto keepCast = [](OpBuilder &builder, Type type, ValueRange inputs,
                     Location loc) -> Value {
    return UnrealizedConversionCastOp::create(builder, loc, type, inputs).getResult(0);
  };
  converter.addSourceMaterialization(keepCast);
  converter.addTargetMaterialization(keepCast);
}

struct LowerPrice : OpConversionPattern<toy::PriceOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::PriceOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    Type type = typeConverter->convertType(op.getType());
    rewriter.replaceOpWithNewOp<arith::ConstantOp>(
        op, IntegerAttr::get(type, op.getCents()));
    return success();
  }
};

struct LowerPrint : OpConversionPattern<toy::PrintOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::PrintOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<io::WriteOp>(op, adaptor.getInput());
    return success();
  }
};

// What the pass's runOnOperation does.
LogicalResult lowerPrices(Operation *root) {
  MLIRContext *context = root->getContext();
  TypeConverter converter;
  convertMoney(converter, IntegerType::get(context, 64));
  ConversionTarget target(*context);
  target.addIllegalOp<toy::PriceOp>();
  target.addLegalDialect<arith::ArithDialect>();
  RewritePatternSet patterns(context);
  patterns.add<LowerPrice>(converter, context);
  return applyPartialConversion(root, target, std::move(patterns));
}

// What the pass's runOnOperation does.
LogicalResult lowerPrints(Operation *root) {
  MLIRContext *context = root->getContext();
  TypeConverter converter;
  convertMoney(converter, IntegerType::get(context, 32));
  ConversionTarget target(*context);
  target.addIllegalOp<toy::PrintOp>();
  target.addLegalDialect<io::IODialect>();
  RewritePatternSet patterns(context);
  patterns.add<LowerPrint>(converter, context);
  return applyPartialConversion(root, target, std::move(patterns));
}

// What the pass's runOnOperation does.
LogicalResult onlyArithAndIO(Operation *root) {
  ConversionTarget target(*root->getContext());
  target.addLegalDialect<arith::ArithDialect, io::IODialect, func::FuncDialect>();
  target.addLegalOp<ModuleOp>();
  return applyFullConversion(root, target, /*patterns=*/{});
}
