// How MLIR lays out a diagnostic, and what the driver's own say.
#pragma once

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
  StdVector<char *> strings = {};
  StdVector<Diagnostic *> notes = {};
  SmallVector<Argument> metadata = {reinterpret_cast<Argument *>(&metadata + 1), 0, 0};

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
