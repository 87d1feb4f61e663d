// How MLIR lays out a pass and its options.
#pragma once

#include "../support/faults.h"
#include "printing.h"

namespace rewritedbg {

struct Pass {
  Text className() { return callVirtual(2); }

  /// As on the command line, if it has a flag.
  Text name() { return callVirtual(4).empty() ? className() : callVirtual(4); }

  /// The pass that runs a nested pipeline is no pass to a user.
  bool isAdaptor() { return className().find("detail::OpToOpPassAdaptor") != Text::npos; }

  bool reconcilesCasts() { return startsWith(className(), "ReconcileUnrealizedCasts"); }

  /// As in a textual pipeline, with only the options that were set.
  std::string spelled() {
    std::string set;
    for (Option *option : options())
      if (option->isSet)
        set += ' ' + Stream::of([&](Stream *to) { option->virtuals[3](option, to); });
    return std::string(name()) + (set.empty() ? "" : '{' + set.substr(1) + '}');
  }

private:
  struct Option {
    void (**virtuals)(Option *, Stream *);
    bool isSet;
  };

  Text callVirtual(int slot) { return at<StringRef (**)(Pass *)>(this, 0)[slot](this); }

  Span<Option *> options() {
    static ptrdiff_t offset = 0;
    if (!offset && mlir::printPass &&
        Stream::of([&](Stream *to) { mlir::printPass(this, to, false); }).find('=') != Text::npos)
      offset = findOptions();
    return offset ? at<StdVector<Option *>>(this, offset).items() : Span<Option *>();
  }

  /// What comes before the list depends on the build. It is the last one that points to members of
  /// the class of the pass itself, which follow it after one more word.
  ptrdiff_t findOptions() {
    ptrdiff_t found = 0, limit = 1024;
    for (ptrdiff_t offset = 8; offset + 32 <= limit; offset += 8) {
      auto &list = at<StdVector<Option *>>(this, offset);
      uintptr_t first = uintptr_t(list.first), bytes = uintptr_t(list.last) - first;
      if (first < 1 << 16 || first % 8 || !bytes || bytes > 1024 || list.limit < list.last ||
          uintptr_t(list.limit) - first > 2048)
        continue;
      ptrdiff_t member = 0; // Unused room in a list may hold anything.
      survives([&] { member = intptr_t(*list.first) - intptr_t(this); });
      if (member >= offset + 32 && member < 1 << 16)
        found = offset, limit = std::min(limit, member);
    }
    return found;
  }
};

} // namespace rewritedbg
