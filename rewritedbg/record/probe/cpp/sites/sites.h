// Numbers places in the tool's code. Only addresses are written: sites/ in Python works out which
// of them is the user's, and its file and line.
#pragma once

#include "../support/faults.h"
#include "loaded_files.h"

namespace rewritedbg {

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
  void crashed() {
    Stack stack;
    survives([&] {
      unwind([&](const Address *slot, Address address, bool isInterrupted) {
        if ((stack.count || isInterrupted) && !files.isProbes(address))
          stack.items[stack.count++] = address + isInterrupted; // As if it were a return address.
        return stack.count < Stack::most && !(stack.count && base && slot >= base);
      });
    });
    out.makeRoom();
    out.notice("crashed", lastCrash = ++out.counts.sites, stack.all());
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
