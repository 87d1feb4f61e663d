// What the pass's runOnOperation does.
LogicalResult onlyLLVM(Operation *root) {
  ConversionTarget target(*root->getContext());
  target.addLegalDialect<LLVM::LLVMDialect>();
  target.addLegalOp<ModuleOp>();
  return applyFullConversion(root, target, /*patterns=*/{});
}
