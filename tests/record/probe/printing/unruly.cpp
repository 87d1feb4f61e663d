// A dialect whose one op does whatever its `trouble` says when it is printed.
#include "mlir/IR/OpImplementation.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"

#include <cassert>
#include <unistd.h>
#include <vector>

using namespace mlir;

struct UnrulyOp : Op<UnrulyOp, OpTrait::VariadicOperands, OpTrait::VariadicResults> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(UnrulyOp)
  using Op::Op;

  static StringRef getOperationName() { return "unruly.op"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  void print(OpAsmPrinter &printer) {
    StringRef trouble = (*this)->getAttrOfType<StringAttr>("trouble");
    if (trouble == "segfault")
      *static_cast<volatile int *>(nullptr) = 0;
    assert(trouble != "assertion");
    if (trouble == "library assertion")
      std::vector<int>().front();
    if (trouble == "exception")
      throw 1;
    if (trouble == "abort")
      abort();
    if (trouble == "fatal error")
      llvm::report_fatal_error("the printer gave up");
    if (trouble == "chatter")
      llvm::errs() << "printing\n";
    if (trouble == "warning")
      emitWarning("printing");
    if (trouble == "error")
      emitOpError("cannot be printed");
    if (trouble == "dialect")
      getContext()->getOrLoadDialect("shape");
    while (trouble == "loop")
      delete[] new volatile char[100];
    while (trouble == "wait")
      pause();
    while (trouble == "flood")
      printer << "more";
    if (trouble == "memo")
      (*this)->setAttr("memo", UnitAttr::get(getContext()));
    if (trouble == "leak")
      for (int each : (*this)->getAttrOfType<DenseIntElementsAttr>("data").getValues<int>())
        printer << " " << each;
    if (trouble == "glimpse")
      printer << " " << (*this)->getAttrOfType<DenseIntElementsAttr>("data").getValues<int>()[999];
    printer << " with `" << trouble << "` {" << (*this)->getOperands() << "}";
  }
};

struct UnrulyDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(UnrulyDialect)

  explicit UnrulyDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<UnrulyDialect>()) {
    addOperations<UnrulyOp>();
  }

  static StringRef getDialectNamespace() { return "unruly"; }
};

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "unruly", "1",
          [](DialectRegistry *registry) { registry->insert<UnrulyDialect>(); }};
}
