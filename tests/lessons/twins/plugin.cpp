// A plugin for mlir-opt that holds every lesson's twins. test_twins.py writes the .inc files.
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Transforms/DialectConversion.h"
#include "llvm/ADT/TypeSwitch.h"

#include "io-dialect-decls.inc"
#include "toy-dialect-decls.inc"
#define GET_TYPEDEF_CLASSES
#include "toy-typedef-decls.inc"
#define GET_OP_CLASSES
#include "io-op-decls.inc"
#define GET_OP_CLASSES
#include "toy-op-decls.inc"

#include "io-dialect-defs.inc"
#include "toy-dialect-defs.inc"
#define GET_TYPEDEF_CLASSES
#include "toy-typedef-defs.inc"
#define GET_OP_CLASSES
#include "io-op-defs.inc"
#define GET_OP_CLASSES
#include "toy-op-defs.inc"

void io::IODialect::initialize() { addOperations<WriteOp>(); }

void toy::ToyDialect::initialize() {
  addTypes<MoneyType>();
  addOperations<
#define GET_OP_LIST
#include "toy-op-defs.inc"
      >();
}

using namespace mlir;

struct TwinPass : PassWrapper<TwinPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TwinPass)
  StringRef flag;
  LogicalResult (*lower)(Operation *);

  TwinPass(StringRef flag, LogicalResult (*lower)(Operation *)) : flag(flag), lower(lower) {}
  StringRef getArgument() const override { return flag; }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect, io::IODialect, LLVM::LLVMDialect, math::MathDialect>();
  }
  void runOnOperation() override {
    if (failed(lower(getOperation())))
      signalPassFailure();
  }
};

struct Registration {
  Registration(StringRef flag, LogicalResult (*lower)(Operation *)) {
    registerPass([=] { return std::make_unique<TwinPass>(flag, lower); });
  }
};

#include "twins.inc"

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "twins", "1",
          [](DialectRegistry *registry) { registry->insert<io::IODialect, toy::ToyDialect>(); }};
}
