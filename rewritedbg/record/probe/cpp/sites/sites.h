// Numbers places in the tool's code. Only addresses are written: sites/ in Python works out which
// of them is the user's, and its file and line.
#pragma once

#include "../support/faults.h"
#include "loaded_files.h"

namespace rewritedbg {

/// A fatal error of LLVM's may end a tool by `exit`, in the middle of its work.
enum class Death { Signal, Exit };

class Sites {
public:
  explicit Sites(Spool &out) : out(out) {}

  LoadedFiles files;
  /// The return slot of the hook that has called the user's code. Null while a driver's own runs.
  const Address *base = nullptr;
  Id lastCrash = 0;

  /// What has called the hook in hand.
  ALWAYS_INLINE Id here() { return base ? caller() : 0; }

  /// An object's virtual functions, one of which is the body of a `pattern` or a `pass`.
  Id virtuals(const char *kind, const void *object, Address other = 0) {
    Stack entries;
    survives([&] { // A pattern in bytecode has none, and anything may be in their place.
      const Address *table = *static_cast<const Address *const *>(object);
      for (size_t slot = 2; !table[-2] && slot < 16 && files.isCode(table[slot]); ++slot)
        entries.items[entries.count++] = table[slot];
    });
    if (entries.count && other)
      entries.items[entries.count++] = other;
    return number(kind, entries.all());
  }

  /// The function that calls a `callback`, or the table of an op that has a `fold`.
  Id single(const char *kind, Address address) { return number(kind, {&address, !!address}); }

  /// Called by a signal handler, so it takes no memory and no lock of the tool's.
  void crashed(Death death) {
    Stack stack;
    survives([&] {
      forEachDyingFrame(death, [&](const StackFrame &frame) {
        if (!files.isProbes(frame.address)) // Each as if it were a return address.
          stack.items[stack.count++] = frame.address + frame.isInterrupted;
        return true;
      });
    });
    out.makeRoom();
    out.notice("crashed", lastCrash = ++out.counts.sites, stack.all());
  }

  /// From the one that died up to the hook that called it, for as long as `visit` returns true.
  template <typename Visit>
  void forEachDyingFrame(Death death, const Visit &visit) const {
    size_t count = 0;
    unwind([&](const StackFrame &frame) {
      bool isFirst = death == Death::Signal ? frame.isInterrupted : !files.isProbes(frame.address);
      if (!count && !isFirst)
        return true;
      return visit(frame) && ++count < Stack::most && !(base && frame.slot >= base);
    });
  }

private:
  __attribute__((noinline)) Id caller() {
    Stack stack;
    if (!stacks.read(RETURN_SLOT, base, stack))
      return 0;
    Address *end = std::remove_if(stack.items, stack.items + stack.count,
                                  [&](Address each) { return files.isProbes(each); });
    return number("stack", {stack.items, size_t(end - stack.items)});
  }

  Id number(const char *kind, Span<const Address> addresses) {
    if (addresses.empty())
      return 0;
    Hash hash;
    for (Address address : addresses)
      hash.add(address);
    Id &number = numbers[hash.value];
    if (!number) {
      files.tell(out);
      out.notice("site", number = ++out.counts.sites, kind, addresses);
    }
    return number;
  }

  Spool &out;
  Stacks stacks;
  Map<uint64_t, Id> numbers;
};

} // namespace rewritedbg
