// How MLIR lays out a diagnostic, and what the driver's own say.
#pragma once

#include "../support/faults.h"
#include "printing.h"

namespace rewritedbg {

struct Diagnostic {
  enum Severity : uint32_t { Note, Warning, Error, Remark };

  struct Argument {
    uint64_t kind;
    const void *subject;
    size_t size;

    /// Null for any other argument.
    const Attribute *attribute() const {
      return uint32_t(kind) ? nullptr : static_cast<const Attribute *>(subject);
    }
  };

  Location location;
  Severity severity = Remark;
  SmallVector<Argument> arguments = {firstArguments, 0, 4};
  Argument firstArguments[4];
  /// Its strings and its notes. Zeros stand for empty lists of either kind.
  uintptr_t lists[6] = {};
  SmallVector<Argument> metadata = {reinterpret_cast<Argument *>(&metadata + 1), 0, 0};

  /// They are in a std::vector, or from late in MLIR 24 on in a SmallVector.
  Span<Diagnostic *> notes() const {
    uintptr_t first = lists[3], last = lists[4], limit = lists[5];
    bool isStandard = first <= last && last <= limit && limit - first < 1 << 20;
    return isStandard ? at<StdVector<Diagnostic *>>(lists + 3, 0).items()
                      : at<SmallVector<Diagnostic *>>(lists + 4, 0).items();
  }

  /// `spell` does the attributes, which may be huge.
  template <typename Spell>
  std::string message(const Spell &spell) const {
    std::string text;
    for (Argument &each : mlir::printArgument ? arguments.items() : Span<Argument>())
      text += each.attribute() ? spell(each.attribute())
                               : Stream::of([&](Stream *to) { mlir::printArgument(&each, to); });
    return text;
  }
};

/// Passes for an InFlightDiagnostic that no engine waits for, for a pattern to write its reason in.
struct Reason {
  explicit Reason(Location location) : diagnostic{location} {}

  /// To report it is then only to destroy it, with whatever allocator the tool has.
  ~Reason() {
    if (mlir::reportDiagnostic)
      mlir::reportDiagnostic(this);
  }

  void *engine = nullptr;
  Diagnostic diagnostic;
  uint64_t isThere = true, spare[16] = {};
};

struct DiagnosticEngine;

/// One of an engine's handlers. They are listed in the order of their ids, which are never reused.
struct Handler {
  const DiagnosticEngine *engine = nullptr;
  uint64_t id = 0;

  /// The newest is last in the list, which is how the list is found.
  static Handler added(const DiagnosticEngine *engine, uint64_t id) {
    for (ptrdiff_t offset = 40; !listOffset && offset < 192; offset += 8)
      survives([&] {
        auto &list = at<SmallVector<char>>(engine, offset);
        if (list.size && list.size <= list.room && list.room < 1 << 12 && lastOf(list) == id)
          listOffset = offset;
      });
    return {listOffset ? engine : nullptr, id};
  }

  /// Whether it, or one that came after it, is still there.
  bool isIn(const DiagnosticEngine *asked) const {
    auto &list = at<SmallVector<char>>(asked, listOffset);
    return engine == asked && list.size && lastOf(list) >= id;
  }

private:
  static uint64_t lastOf(const SmallVector<char> &list) {
    return at<uint64_t>(list.data, (sizeof id + measured.functionBytes()) * (list.size - 1));
  }

  static inline ptrdiff_t listOffset = 0;
};

inline bool saysOpIsIllegal(Text message) {
  return startsWith(message, "failed to legalize operation");
}

/// Until MLIR 19, an erased op whose result was still used had an error of its own.
inline bool saysOpWasErased(Text message) {
  return message.find("' marked as erased") != Text::npos;
}

inline bool saysDriverFailed(Text message) { return startsWith(message, "failed to "); }
inline bool pointsAtLiveUser(Text note) { return startsWith(note, "see existing live user"); }

} // namespace rewritedbg
