// How MLIR hands an op to the code that prints it.
//
// That code writes through an OpAsmPrinter, which lives only during Operation::print. To borrow
// one, the probe prints a dummy: an op of its own making, whose printing function is the
// probe's.
#pragma once

#include "printing.h"

namespace rewritedbg {

/// An OpAsmPrinter. Its functions are all virtual.
struct AsmPrinter {
  void **virtuals;

  template <typename... Arguments>
  void call(int slot, Arguments... arguments) {
    reinterpret_cast<void (*)(AsmPrinter *, Arguments...)>(virtuals[slot])(this, arguments...);
  }
};

/// The virtual functions of an op's name.
struct OpHooks {
  enum { Print = 7, Verify, Count = 32 };

  static void print(Op *op, AsmPrinter *printer) {
    using Function = void(const OpName *, Op *, AsmPrinter *, StringRef defaultDialect);
    at<Function **>(op->name, 0)[Print](op->name, op, printer, {"", 0});
  }

  /// All but what depends on the ops inside it, which would cost as much as they do.
  static bool verify(Op *op) {
    return at<bool (**)(const OpName *, Op *)>(op->name, 0)[Verify](op->name, op);
  }
};

class DummyOp {
public:
  static bool canBeUsed() {
    return mlir::printOpWithState && mlir::makeAsmState && mlir::destroyAsmState;
  }

  /// In no block, it is printed as a whole file is: once to gather aliases, and again below those.
  DummyOp(Location location, Block *block, Callback<void(AsmPrinter *)> use) : use(use) {
    op.location = location, op.block = block;
    op.name = reinterpret_cast<const OpName *>(&name);
  }

  Op op = {};

private:
  static void print(void *, Op *op, AsmPrinter *printer) {
    reinterpret_cast<DummyOp *>(op)->use(printer);
  }
  static size_t nothing() { return 0; }

  static void **table() {
    static const struct Table {
      void *slots[OpHooks::Count];
      Table() {
        std::fill_n(slots, OpHooks::Count, reinterpret_cast<void *>(nothing));
        slots[OpHooks::Print] = reinterpret_cast<void *>(print);
      }
    } made;
    return const_cast<void **>(made.slots);
  }

  struct {
    void **virtuals = table();
    uint64_t fields[15] = {};
  } name;
  Callback<void(AsmPrinter *)> use;
};

/// Where a printer's functions are in its table. That differs between versions.
struct PrinterSlots {
  enum { Count = 48 };
  /// Those that are about ops come last, in this order.
  enum {
    Location,
    RegionArgument,
    Operand,
    OperandTo,
    Successor,
    SuccessorAndUses,
    Dictionary,
    DictionaryWithKeyword,
    OtherOp,
    GenericOp,
    Region,
    ShadowArguments,
    AffineMap,
    AffineExpression,
  };

  /// 0 for one that it lacks.
  int type = 0, attribute = 0, untypedAttribute = 0, namedAttribute = 0, firstForOps = 0;

  /// Measures them the first time. Null if this build's are not as expected.
  static const PrinterSlots *of(Printer &print, rewritedbg::Location location) {
    static const std::optional<PrinterSlots> known = measure(print, location);
    return known ? &*known : nullptr;
  }

private:
  static std::optional<PrinterSlots> measure(Printer &print, rewritedbg::Location location) {
    PrinterSlots slots;
    Stream stream;
    bool fits = false;
    auto look = [&](AsmPrinter *printer) { fits = slots.find(printer, stream.text); };
    Block block = {};
    DummyOp dummy(location, &block, Callback<void(AsmPrinter *)>::to(look));
    Trial::watchNewFiles();
    if (DummyOp::canBeUsed() && Trial::of([&] { print(&dummy.op, &stream); }) && fits)
      return slots;
    return {};
  }

  /// Some are known by their names. Two of the others are checked by what they print.
  bool find(AsmPrinter *printer, std::string &text) {
    auto slotOf = [&](const Symbol &function) -> int {
      void **found = std::find(printer->virtuals, printer->virtuals + Count, function.address);
      return function.address ? (found - printer->virtuals) % Count : 0;
    };
    type = slotOf(mlir::printerOfTypes), attribute = slotOf(mlir::printerOfAttributes);
    untypedAttribute = slotOf(mlir::printerOfUntypedAttributes);
    namedAttribute = slotOf(mlir::printerOfNamedAttributes);
    int lastForAll = slotOf(mlir::printerEndOfCycle);
    // Three about line breaks come before those for ops, unless they are for all.
    firstForOps = lastForAll + (mlir::printerOfLineBreaks ? 1 : 4);
    if (!type || !attribute || !untypedAttribute || !lastForAll)
      return false;
    struct {
      rewritedbg::Region region = {{uintptr_t(&region.list), &region.list}};
    } empty;
    text.clear();
    printer->call(firstForOps + Operand, nullptr);
    printer->call(firstForOps + Region, &empty.region, true, true, false);
    return startsWith(text, "<<NULL VALUE>>{");
  }
};

} // namespace rewritedbg
