// A compiler of our own, with no dialect: `tiny-opt FILE` renames each `old.*` op to `new.*` and
// widens i8 to i32. An op's `trouble` attribute makes the pattern misbehave.

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/DialectConversion.h"
#include <csignal>
#include <unistd.h>

using namespace mlir;

namespace tiny {

struct Rename : ConversionPattern {
  Rename(const TypeConverter &converter, MLIRContext *context)
      : ConversionPattern(converter, MatchAnyOpTypeTag(), 1, context) {}

  LogicalResult matchAndRewrite(Operation *op, ArrayRef<Value> operands,
                                ConversionPatternRewriter &rewriter) const override {
    auto attribute = op->getAttrOfType<StringAttr>("trouble");
    StringRef trouble = attribute ? attribute.getValue() : "";
    SmallVector<Type> types;
    if (trouble == "decline" || failed(typeConverter->convertTypes(op->getResultTypes(), types)))
      return rewriter.notifyMatchFailure(op, "not today");
    StringRef dialect = trouble == "illegal" ? "bad." : "new.";
    Operation *renamed = rewriter.create(
        op->getLoc(), rewriter.getStringAttr(dialect + op->getName().stripDialect()), operands,
        types);
    if (trouble == "abort")
      abort();
    if (trouble == "kill")
      raise(SIGKILL);
    if (trouble == "fatal")
      llvm::report_fatal_error("out of ideas", false);
    if (trouble == "hang") {
      llvm::errs() << "hanging\n";
      pause();
    }
    if (trouble == "secret")
      op->getParentOp()->setAttr("tiny.secret", rewriter.getUnitAttr());
    // Through the base class, so that the call is virtual.
    static_cast<RewriterBase &>(rewriter).replaceOp(op, renamed);
    return success();
  }
};

struct RenamePass : PassWrapper<RenamePass, OperationPass<ModuleOp>> {
  StringRef getArgument() const override { return "rename"; }

  void runOnOperation() override {
    MLIRContext *context = &getContext();
    TypeConverter converter;
    converter.addConversion([](Type type) { return type; });
    converter.addConversion([](Float16Type) { return Type(); });
    converter.addConversion([&](IntegerType type) -> Type {
      return type.getWidth() == 8 ? IntegerType::get(context, 32) : type;
    });
    ConversionTarget target(*context);
    target.addLegalDialect("new", "builtin", "other");
    target.addIllegalDialect("old", "bad");
    RewritePatternSet patterns(context);
    patterns.add<Rename>(converter, context);
    if (failed(applyPartialConversion(getOperation(), target, std::move(patterns))))
      signalPassFailure();
  }
};

} // namespace tiny

int main(int, char **arguments) {
  MLIRContext context;
  context.allowUnregisteredDialects();
  auto module = parseSourceFile<ModuleOp>(arguments[1], &context);
  PassManager passes(&context);
  passes.addPass(std::make_unique<tiny::RenamePass>());
  if (!module || failed(passes.run(*module)))
    return 1;
  module->print(llvm::outs());
}
