// A map from the addresses of ops or blocks. What lies together in memory lies together here,
// so a walk over the IR misses the processor's cache far less than with a hash table.
#pragma once

#include "arena.h"

#include "llvm/ADT/DenseMap.h"
#include <array>

namespace rewritedbg {

template <typename Key, typename Item>
class AddressMap {
public:
  explicit AddressMap(Arena &memory) : memory(memory) {}

  Item *lookup(Key *key) const {
    auto found = pages.find(pageOf(key));
    return found == pages.end() ? nullptr : (*found->second)[slotOf(key)];
  }

  Item *&operator[](Key *key) {
    auto &page = pages[pageOf(key)];
    if (!page)
      page = new (memory.Allocate<Page>()) Page();
    return (*page)[slotOf(key)];
  }

  void clear() { pages.clear(); }

private:
  static constexpr uintptr_t slotBytes = 64, slots = 512;
  static_assert(sizeof(Key) >= slotBytes, "no two keys may share a slot");
  using Page = std::array<Item *, slots>;

  static uintptr_t pageOf(Key *key) { return uintptr_t(key) / slotBytes / slots; }
  static uintptr_t slotOf(Key *key) { return uintptr_t(key) / slotBytes % slots; }

  llvm::DenseMap<uintptr_t, Page *> pages;
  Arena &memory;
};

} // namespace rewritedbg
