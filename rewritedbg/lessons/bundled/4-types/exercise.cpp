struct LowerAdd : OpConversionPattern<toy::AddOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult matchAndRewrite(toy::AddOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<arith::AddIOp>(op, adaptor.getLhs(), adaptor.getRhs());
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
  target.addIllegalDialect<toy::ToyDialect>();
  target.addLegalDialect<arith::ArithDialect, func::FuncDialect>();
  RewritePatternSet patterns(context);
  patterns.add<LowerAdd>(converter, context);
  return applyPartialConversion(root, target, std::move(patterns));
}
