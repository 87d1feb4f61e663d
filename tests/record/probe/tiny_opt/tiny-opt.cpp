// A compiler of our own, with no dialect: `tiny-opt FILE` renames each `old.*` op to `new.*` and
// widens i8 to i32. An op's `trouble` attribute makes the pattern misbehave.
// `tiny-opt --threads FILE…` and `tiny-opt --forks FILE…` do several files side by side.

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/DialectConversion.h"
#include <csignal>
#include <sys/mman.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace mlir;

namespace tiny {

/// Where the patterns of all files wait for each other, so that their pipelines overlap.
pthread_barrier_t *meeting;

struct Rename : ConversionPattern {
  Rename(const TypeConverter &converter, MLIRContext *context)
      : ConversionPattern(converter, MatchAnyOpTypeTag(), 1, context) {}

  LogicalResult matchAndRewrite(Operation *op, ArrayRef<Value> operands,
                                ConversionPatternRewriter &rewriter) const override {
    auto attribute = op->getAttrOfType<StringAttr>("trouble");
    StringRef trouble = attribute ? attribute.getValue() : "";
    if (trouble == "meet")
      pthread_barrier_wait(meeting);
    if (trouble == "bad-reason") // A release build never asks for the reason.
      return rewriter.notifyMatchFailure(op, [](Diagnostic &) { *(volatile int *)8 = 0; });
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
    if (trouble == "no-replacement")
      return success();
    if (trouble == "change-and-decline")
      return op->setAttr("changed", rewriter.getUnitAttr()), failure();
    if (trouble == "null-operand")
      renamed->setOperand(0, Value());
    if (trouble == "null-type")
      renamed->getResult(0).setType(Type());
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
    target.addDynamicallyLegalDialect(
        [](Operation *op) { return llvm::outs() << "asked of " << op->getName() << "\n", true; },
        "loud");
    RewritePatternSet patterns(context);
    patterns.add<Rename>(converter, context);
    if (failed(applyPartialConversion(getOperation(), target, std::move(patterns))))
      signalPassFailure();
  }
};

int compile(const char *file) {
  MLIRContext context;
  context.allowUnregisteredDialects();
  auto module = parseSourceFile<ModuleOp>(file, &context);
  PassManager passes(&context);
  passes.addPass(std::make_unique<RenamePass>());
  if (!module || failed(passes.run(*module)))
    return 1;
  static std::mutex printing;
  std::lock_guard<std::mutex> held(printing);
  module->print(llvm::outs());
  llvm::outs().flush();
  return 0;
}

void sideBySide(bool forks, ArrayRef<char *> files) {
  meeting = static_cast<pthread_barrier_t *>(
      mmap(nullptr, sizeof *meeting, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  pthread_barrierattr_t shared;
  pthread_barrierattr_init(&shared);
  pthread_barrierattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
  pthread_barrier_init(meeting, &shared, files.size());
  std::vector<std::thread> threads;
  for (char *file : files)
    if (!forks)
      threads.emplace_back(compile, file);
    else if (!fork())
      _exit(compile(file));
  for (std::thread &each : threads)
    each.join();
  while (wait(nullptr) > 0)
    continue;
}

} // namespace tiny

int main(int count, char **arguments) {
  if (count == 2)
    return tiny::compile(arguments[1]);
  tiny::sideBySide(StringRef(arguments[1]) == "--forks", {arguments + 2, arguments + count});
}
