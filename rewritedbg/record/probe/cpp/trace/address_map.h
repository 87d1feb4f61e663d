// A map from the addresses of ops and blocks. What lies together in memory lies together here,
// so a walk over the IR misses the processor's cache far less than with a hash table.
#pragma once

#include "../support/arena.h"

namespace rewritedbg {

template <typename Item>
class AddressMap {
public:
  explicit AddressMap(Arena &memory) : memory(memory) {}

  Item *lookup(const void *key) {
    Item **page = pages.lookup(pageOf(key));
    return page ? page[slotOf(key)] : nullptr;
  }

  Item *&operator[](const void *key) {
    Item **&page = pages[pageOf(key)];
    if (!page)
      page = memory.allocate<Item *>(slots);
    return page[slotOf(key)];
  }

  void clear() { pages.clear(); }

private:
  /// No op or block is smaller than a slot.
  static constexpr uintptr_t slotBytes = 64, slots = 1 << 14;

  static uintptr_t pageOf(const void *key) { return 1 + uintptr_t(key) / slotBytes / slots; }
  static uintptr_t slotOf(const void *key) { return uintptr_t(key) / slotBytes % slots; }

  Map<uintptr_t, Item **> pages;
  Arena &memory;
};

} // namespace rewritedbg
