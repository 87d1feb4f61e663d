// Has MLIR's own printer spell things.
#pragma once

#include "../printing/trial.h"
#include "ir.h"

namespace rewritedbg {

/// Passes for an llvm::raw_ostream, whose fields are all zero when it has no buffer.
struct Stream {
private:
  void **virtuals = table();
  uint64_t fields[15] = {};

public:
  std::string text;
  /// A trial ends here.
  size_t mostBytes = SIZE_MAX;

  template <typename Print>
  static std::string of(const Print &print) {
    Stream stream;
    print(&stream);
    return std::move(stream.text);
  }

private:
  static void write(Stream *self, const char *data, size_t size) {
    if (self->text.size() + size > self->mostBytes)
      Trial::leave();
    self->text.append(data, size);
  }
  static size_t position(Stream *self) { return self->text.size(); }
  static size_t nothing() { return 0; }

  static void **table() {
    static const struct Table {
      void *slots[16];
      Table() {
        std::fill_n(slots, 16, reinterpret_cast<void *>(nothing));
        slots[9] = reinterpret_cast<void *>(write);
        slots[10] = reinterpret_cast<void *>(position);
      }
    } made;
    return const_cast<void **>(made.slots);
  }
};

struct PrintingFlags {
  PrintingFlags() { mlir::makeFlags(this); }

  uint64_t fields[32];
};

/// One serves a whole context, so that `distinct` attributes stay distinct, if the linker has kept
/// what that needs.
class Printer {
public:
  explicit Printer(void *context) {
    PrintingFlags flags;
    // The tool may have been told otherwise, for its own output.
    mlir::useGenericForm(&flags, false);
    if (mlir::elideLargerThan)
      mlir::elideLargerThan(&flags, INT64_MAX);
    if (mlir::showLocations)
      mlir::showLocations(&flags, false, false);
    if (hasState)
      mlir::makeAsmState(state, context, &flags, nullptr, nullptr);
  }

  Printer(const Printer &) = delete;
  ~Printer() {
    if (hasState)
      mlir::destroyAsmState(state);
  }

  std::string operator()(Type type) {
    return Stream::of([&](Stream *to) {
      hasState &&mlir::printTypeWithState ? mlir::printTypeWithState(&type, to, state)
                                          : mlir::printType(&type, to);
    });
  }

  std::string operator()(const Attribute *attribute) {
    return Stream::of([&](Stream *to) {
      hasState &&mlir::printAttributeWithState
          ? mlir::printAttributeWithState(&attribute, to, state, false)
          : mlir::printAttribute(&attribute, to, false);
    });
  }

  /// Its values have no names.
  void operator()(Op *op, Stream *to) { mlir::printOpWithState(op, to, state); }

  /// Types begin as attributes do.
  static void *contextOf(const void *subject) { return at<Attribute>(subject, 0).context(); }

private:
  const bool hasState = mlir::makeAsmState && mlir::destroyAsmState;
  uint64_t state[8];
};

} // namespace rewritedbg
