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
        survives(
            [&] { set += ' ' + Stream::of([&](Stream *to) { option->virtuals[3](option, to); }); });
    return std::string(name()) + (set.empty() ? "" : '{' + set.substr(1) + '}');
  }

private:
  struct Option {
    void (**virtuals)(Option *, Stream *);
    bool isSet;
  };

  Text callVirtual(int slot) { return at<StringRef (**)(Pass *)>(this, 0)[slot](this); }

  /// Where the list lies depends on the build. It is known by its first item: a member of the
  /// pass's own class, in which what all options share is not the first base.
  Span<Option *> options() {
    static ptrdiff_t found = 0;
    for (ptrdiff_t offset = 128; !found && offset < 448; offset += 8) {
      auto &list = at<StdVector<Option *>>(this, offset);
      uintptr_t bytes = uintptr_t(list.last) - uintptr_t(list.first);
      if (list.first && bytes && bytes <= 1024 && bytes % 8 == 0 && list.last <= list.limit)
        survives([&] { // Unused room in the pass may hold anything.
          ptrdiff_t member = intptr_t(*list.first) - intptr_t(this);
          if (member < offset + 64 || member > 4096)
            return;
          if (ptrdiff_t toTop = at<ptrdiff_t>((*list.first)->virtuals, -16);
              toTop < -64 && toTop > -1024)
            found = offset;
        });
    }
    return found ? at<StdVector<Option *>>(this, found).items() : Span<Option *>();
  }
};

} // namespace rewritedbg
