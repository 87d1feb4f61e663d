// Spells the fields of events. `bound` is the most that a field takes, with its comma.
#pragma once

#include "../support/containers.h"

#include <charconv>

#define ALWAYS_INLINE __attribute__((always_inline)) inline

namespace rewritedbg {

using Id = uint32_t;
using Ids = Few<Id>;

/// Text that is JSON already.
struct Json {
  Text text;
};

/// Groups in which one of a single value is written as that value alone.
struct Packed {
  const Groups<Id> &groups;
};

/// How many bytes the UTF-8 character at the start has; 0 if there is none.
inline size_t characterBytes(Text text) {
  uint8_t first = text[0], second = text.size() > 1 ? text[1] : 0;
  size_t bytes = first < 0xc2 ? 0 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : first < 0xf5 ? 4 : 0;
  bool isOutOfRange = (first == 0xe0 && second < 0xa0) || (first == 0xed && second > 0x9f) ||
                      (first == 0xf0 && second < 0x90) || (first == 0xf4 && second > 0x8f);
  if (!bytes || bytes > text.size() || isOutOfRange)
    return 0;
  return anyOf(text.substr(1, bytes - 1), [](char each) { return (each & 0xc0) != 0x80; }) ? 0
                                                                                           : bytes;
}

inline std::string quoted(Text text) {
  std::string json = "\"";
  json.reserve(text.size() + 2);
  auto isSpecial = [](uint8_t each) {
    return each < ' ' || each > '~' || each == '"' || each == '\\';
  };
  while (true) {
    size_t taken = std::find_if(text.begin(), text.end(), isSpecial) - text.begin();
    json += text.substr(0, taken);
    if ((text = text.substr(taken)).empty())
      return std::move(json += '"');
    const char *digits = "0123456789abcdef";
    if (uint8_t each = text[0]; taken = 1, each < 0x80)
      json += {'\\', 'u', '0', '0', digits[each / 16], digits[each % 16]};
    else if (size_t bytes = characterBytes(text))
      json += text.substr(0, taken = bytes);
    else
      json += "\\ufffd";
    text.remove_prefix(taken);
  }
}

inline size_t bound(Id) { return 12; }
__attribute__((noinline)) inline char *putLong(char *to, Id number) {
  return std::to_chars(to, to + 10, number).ptr;
}
ALWAYS_INLINE char *put(char *to, Id number) {
  return number < 10 ? (*to = '0' + number, to + 1) : putLong(to, number);
}

inline size_t bound(Json json) { return json.text.size() + 1; }
ALWAYS_INLINE char *put(char *to, Json json) {
  return std::copy_n(json.text.data(), json.text.size(), to);
}

inline size_t bound(bool) { return 6; }
inline char *put(char *to, bool flag) { return put(to, Json{flag ? "true" : "false"}); }

/// A word of the vocabulary, which needs no escaping.
inline size_t bound(const char *word) { return strlen(word) + 3; }
ALWAYS_INLINE char *put(char *to, const char *word) {
  return put(put(put(to, Json{"\""}), Json{word}), Json{"\""});
}

template <typename PutItem>
char *putList(char *to, size_t count, PutItem putItem) {
  for (size_t index = 0; index < count; ++index)
    *to = index ? ',' : '[', to = putItem(to + 1, index);
  return count ? put(to, Json{"]"}) : put(to, Json{"[]"});
}

inline size_t bound(Span<const Id> ids) { return 3 + ids.size() * bound(Id()); }
inline char *put(char *to, Span<const Id> ids) {
  return putList(to, ids.size(), [&](char *to, size_t index) { return put(to, ids[index]); });
}

inline size_t bound(Span<const uintptr_t> addresses) { return 3 + addresses.size() * 21; }
inline char *put(char *to, Span<const uintptr_t> addresses) {
  return putList(to, addresses.size(), [&](char *to, size_t index) {
    return std::to_chars(to, to + 20, addresses[index]).ptr;
  });
}

inline size_t bound(const Groups<Id> &groups) { return bound(groups.items) + 3 * groups.size(); }
inline char *put(char *to, const Groups<Id> &groups, bool isPacked = false) {
  return putList(to, groups.size(), [&](char *to, size_t index) {
    Span<const Id> group = groups[index];
    return isPacked && group.size() == 1 ? put(to, group[0]) : put(to, group);
  });
}

inline size_t bound(Packed packed) { return bound(packed.groups); }
inline char *put(char *to, Packed packed) { return put(to, packed.groups, true); }

} // namespace rewritedbg
