// The few containers that the standard library has no fast form of.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace rewritedbg {

using Text = std::string_view;

inline bool startsWith(Text text, Text start) { return text.substr(0, start.size()) == start; }

/// Takes the next piece off a text, and the separator after it.
inline Text takeUpTo(char separator, Text &rest) {
  Text piece = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(piece.size() + 1, rest.size()));
  return piece;
}

/// Laid out as LLVM's ArrayRef.
template <typename Item>
struct Span {
  Item *data = nullptr;
  size_t count = 0;

  Item *begin() const { return data; }
  Item *end() const { return data + count; }
  size_t size() const { return count; }
  bool empty() const { return !count; }
  Item &operator[](size_t index) const { return data[index]; }
  Span from(size_t first) const {
    return first < count ? Span{data + first, count - first} : Span();
  }
  Span first(size_t most) const { return {data, std::min(most, count)}; }
};

template <typename Item>
Span<Item> tail(std::vector<Item> &items, size_t first) {
  return Span<Item>{items.data(), items.size()}.from(first);
}

template <typename Items, typename Test>
bool anyOf(const Items &items, Test test) {
  for (auto &&item : items)
    if (test(item))
      return true;
  return false;
}

template <typename Items, typename Item>
bool contains(const Items &items, const Item &wanted) {
  return anyOf(items, [&](const auto &item) { return item == wanted; });
}

template <typename Items, typename Test>
void eraseIf(Items &items, Test test) {
  items.erase(std::remove_if(items.begin(), items.end(), test), items.end());
}

/// A list of plain items that needs no heap while it is short.
template <typename Item>
class Few {
public:
  Few() {}
  Few(std::initializer_list<Item> items) { addAll(items); }
  Few(const Few &other) { addAll(other); }
  Few &operator=(const Few &other) { return clear(), addAll(other), *this; }
  ~Few() {
    if (data != own)
      delete[] data;
  }

  Item add(Item item) {
    if (count == room)
      grow();
    return data[count++] = item;
  }

  template <typename Items>
  void addAll(const Items &items) {
    for (Item item : items)
      add(item);
  }

  void clear() { count = 0; }
  const Item *begin() const { return data; }
  const Item *end() const { return data + count; }
  size_t size() const { return count; }
  bool empty() const { return !count; }
  Item operator[](size_t index) const { return data[index]; }
  operator Span<const Item>() const { return {data, count}; }

private:
  __attribute__((noinline)) void grow() {
    Item *larger = new Item[room *= 2];
    std::copy_n(data, count, larger);
    if (data != own)
      delete[] data;
    data = larger;
  }

  Item own[6], *data = own;
  uint32_t count = 0, room = 6;
};

/// A list of lists.
template <typename Item>
struct Groups {
  Few<Item> items;
  Few<uint32_t> ends;

  static Groups oneEach(Span<const Item> items) {
    Groups groups;
    for (Item item : items)
      groups.items.add(item), groups.endGroup();
    return groups;
  }

  void endGroup() { ends.add(items.size()); }
  size_t size() const { return ends.size(); }
  Span<const Item> operator[](size_t index) const {
    uint32_t first = index ? ends[index - 1] : 0;
    return {items.begin() + first, ends[index] - first};
  }
};

/// A hash table whose keys are addresses or hashes. No key is 0, and none is ever removed.
template <typename Key, typename Item>
class Map {
public:
  Item *find(Key key) {
    Slot *slot = count ? &slotFor(key) : nullptr;
    return slot && slot->key ? &slot->item : nullptr;
  }

  Item lookup(Key key) {
    Item *found = find(key);
    return found ? *found : Item();
  }

  /// The reference lasts until the next new key.
  Item &operator[](Key key) {
    if (2 * count >= slots.size())
      grow();
    Slot &slot = slotFor(key);
    count += !slot.key;
    slot.key = key;
    return slot.item;
  }

  bool empty() const { return !count; }
  void clear() { slots.clear(), count = 0; }

private:
  struct Slot {
    Key key = {};
    Item item = {};
  };

  Slot &slotFor(Key key) {
    size_t mask = slots.size() - 1, index = uint64_t(key) * 0x9e3779b97f4a7c15 >> 32 & mask;
    while (slots[index].key && slots[index].key != key)
      index = (index + 1) & mask;
    return slots[index];
  }

  __attribute__((noinline)) void grow() {
    for (Slot &slot : std::exchange(slots, std::vector<Slot>(count ? 4 * count : 16)))
      if (slot.key)
        slotFor(slot.key) = std::move(slot);
  }

  std::vector<Slot> slots;
  size_t count = 0;
};

/// Gives a variable a value until the end of the scope.
template <typename Item>
class Setting {
public:
  Setting(Item &variable, Item value)
      : variable(variable), earlier(std::exchange(variable, std::move(value))) {}
  ~Setting() { variable = std::move(earlier); }

private:
  Item &variable, earlier;
};

/// Refers to a function object, and is laid out as LLVM's function_ref.
template <typename Signature>
struct Callback;

template <typename Result, typename... Arguments>
struct Callback<Result(Arguments...)> {
  Result (*call)(const void *, Arguments...) = nullptr;
  const void *object = nullptr;

  template <typename Function>
  static Callback to(const Function &function) {
    auto call = [](const void *object, Arguments... arguments) -> Result {
      return (*static_cast<const Function *>(object))(arguments...);
    };
    return {call, &function};
  }

  explicit operator bool() const { return call; }
  Result operator()(Arguments... arguments) const { return call(object, arguments...); }
};

} // namespace rewritedbg
