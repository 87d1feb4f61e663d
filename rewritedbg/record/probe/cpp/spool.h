// Hands events to rewritedbg through a file. spool.py reads it, and describes its layout.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include <array>
#include <atomic>
#include <cerrno>
#include <fcntl.h>
#include <string>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

namespace rewritedbg {

using Id = uint32_t;
using Ids = llvm::SmallVector<Id, 6>;

/// The values that stand for one other. If that is one value, it is written bare.
struct Group : Ids {};

/// Text that is JSON already.
struct Json {
  llvm::StringRef text;
};

inline std::string quoted(llvm::StringRef text) {
  auto isPlain = [](char each) { return llvm::isPrint(each) && each != '"' && each != '\\'; };
  if (llvm::all_of(text, isPlain))
    return std::string(1, '"').append(text.data(), text.size()) += '"';
  std::string json;
  llvm::raw_string_ostream(json) << llvm::json::Value(
      llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text));
  return json;
}

class Spool {
public:
  /// Mapped from the file, so whatever is here outlives the process, however it dies.
  struct Shared {
    std::atomic<uint64_t> written, flushed;
    uint64_t writer, error;
    /// The processes of one run take turns, and go on with each other's numbering.
    uint64_t texts, shapes, patterns, nodes, values, steps, root, errors;
    /// Once all that was flushed is `taken`, the file's space is used again, from `base` on.
    std::atomic<uint64_t> taken, base, processes, unused;
    char buffer[1 << 16];
  } *shared = nullptr;

  Id process = 0;

  bool open(const std::string &folder) {
    events = ::open((folder + "/events").c_str(), O_RDWR | O_CLOEXEC);
    sightings = ::open((folder + "/sightings").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    void *mapped = mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED, events, 0);
    shared = mapped == MAP_FAILED ? nullptr : static_cast<Shared *>(mapped);
    return shared;
  }

  void takeTurn() {
    while (flock(events, LOCK_EX) && errno == EINTR) {
    }
    shared->writer = getpid();
    at = shared->buffer + (std::max<uint64_t>(shared->written, shared->flushed) - shared->flushed);
  }

  void endTurn() {
    shared->writer = 0;
    flock(events, LOCK_UN);
  }

  /// One event, with its fields in the order of trace/events.py.
  template <size_t N, typename... Fields>
  LLVM_ATTRIBUTE_ALWAYS_INLINE void event(const char (&tag)[N], const Fields &...fields) {
    size_t most = (bound(tag) + ... + bound(fields)) + 2;
    bool fits = most <= size_t(std::end(shared->buffer) - at);
    char *to = LLVM_LIKELY(fits) ? at : beginOverflow(most);
    to = put(put(to, Json{"["}), tag);
    ((*to = ',', to = put(to + 1, fields)), ...);
    to = put(to, Json{"]\n"});
    at = LLVM_LIKELY(fits) ? to : endOverflow(to);
    uint64_t flushed = shared->flushed.load(std::memory_order_relaxed);
    shared->written.store(flushed + (at - shared->buffer), std::memory_order_release);
  }

  /// Names a pattern, a pass or a function that was met.
  void sighted(const char *kind, llvm::StringRef name, llvm::StringRef root = "", int benefit = 0) {
    std::string line = "[" + quoted(kind) + "," + quoted(name) + "," + quoted(root) + "," +
                       std::to_string(benefit) + "," + std::to_string(shared->written) + "]\n";
    if (write(sightings, line.data(), line.size()) != ssize_t(line.size()))
      shared->error = errno ? errno : ENOSPC;
  }

private:
  void flush() {
    ssize_t size = at - shared->buffer;
    if (shared->taken == shared->flushed)
      shared->base = shared->flushed.load();
    errno = ENOSPC; // A short write sets no error of its own.
    if (pwrite(events, shared->buffer, size, sizeof(Shared) + shared->flushed - shared->base) ==
        size)
      shared->flushed += size;
    else
      shared->error = errno;
    at = shared->buffer;
  }

  /// An event that may not fit in the buffer is spelled elsewhere, and then put there in pieces.
  LLVM_ATTRIBUTE_NOINLINE char *beginOverflow(size_t size) {
    overflow.resize(size);
    return overflow.data();
  }

  LLVM_ATTRIBUTE_NOINLINE char *endOverflow(char *end) {
    llvm::StringRef text(overflow.data(), end - overflow.data());
    for (; !text.empty(); text = text.substr(sizeof shared->buffer)) {
      flush();
      at = llvm::copy(text.take_front(sizeof shared->buffer), at);
    }
    return at;
  }

  // For each kind of field, how to write it, and the most that it takes with its comma.

  static size_t bound(Id) { return 12; }
  LLVM_ATTRIBUTE_ALWAYS_INLINE static char *put(char *to, Id number) {
    if (number < 10)
      return *to = '0' + number, to + 1;
    return putLong(to, number);
  }

  /// Most of a trace is numbers, so they are copied from a table, three digits at a time.
  static char *putLong(char *to, Id number) {
    static constexpr auto digits = [] {
      std::array<char, 3 * 1000 + 4> all = {};
      for (Id each = 0; each < 1000; ++each)
        for (Id place = 3, rest = each; place--; rest /= 10)
          all[3 * each + place] = '0' + rest % 10;
      return all;
    }();
    auto group = [&](Id value, size_t zeros) {
      memcpy(to, &digits[3 * value + zeros], 4);
      to += 3 - zeros;
    };
    Id first = number < 1000 ? number : number / 1000;
    if (LLVM_UNLIKELY(first >= 1000))
      to = putLong(to, first);
    else
      group(first, (first < 10) + (first < 100));
    if (number >= 1000)
      group(number % 1000, 0);
    return to;
  }

  static size_t bound(bool) { return 6; }
  static char *put(char *to, bool flag) { return put(to, Json{flag ? "true" : "false"}); }

  static size_t bound(Json json) { return json.text.size() + 1; }
  LLVM_ATTRIBUTE_ALWAYS_INLINE static char *put(char *to, Json json) {
    return std::copy_n(json.text.data(), json.text.size(), to);
  }

  /// A word of the vocabulary, which needs no escaping.
  static size_t bound(const char *word) { return strlen(word) + 3; }
  LLVM_ATTRIBUTE_ALWAYS_INLINE static char *put(char *to, const char *word) {
    return put(put(put(to, Json{"\""}), Json{word}), Json{"\""});
  }

  static char *put(char *to, const Group &group) {
    return group.size() == 1 ? put(to, group[0]) : put(to, static_cast<const Ids &>(group));
  }

  template <typename Item>
  static size_t bound(const llvm::SmallVectorImpl<Item> &items) {
    size_t most = 3;
    for (const Item &item : items)
      most += bound(item);
    return most;
  }

  template <typename Item>
  static char *put(char *to, const llvm::SmallVectorImpl<Item> &items) {
    *to++ = '[';
    llvm::interleave(items, [&](const Item &item) { to = put(to, item); }, [&] { *to++ = ','; });
    return put(to, Json{"]"});
  }

  int events = -1, sightings = -1;
  char *at = nullptr;
  std::string overflow;
};

} // namespace rewritedbg
