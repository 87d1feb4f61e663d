// Hands events to rewritedbg through a file. spool.py reads it, and describes its layout.
#pragma once

#include "json.h"

#include <atomic>
#include <cerrno>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

namespace rewritedbg {

class Spool {
public:
  /// How far the numbering has got. Those who take turns at one spool go on with each other's.
  struct Counts {
    Id texts, shapes, patterns, nodes, values, sites, steps, root, errors;
    /// While rewrites are held back: how many were let through, and where the last began.
    Id rewrites, stepsBeforeRewrite;
  } counts = {};

  /// Mapped from the file, so whatever is here outlives the process, however it dies.
  struct Shared {
    /// Events up to `committed` refer to nothing that comes later, and only those are read.
    std::atomic<uint64_t> committed, flushed;
    /// Once all that was flushed is `taken`, the file's space is used again, from `base` on.
    std::atomic<uint64_t> taken, base;
    /// Those of single events, such as weights that were asked for. They are no sign of a loop.
    uint64_t largeBytes;
    uint32_t writer, error;
    /// Whether the probe's own code is running.
    volatile uint64_t isAtWork;
    Counts counts;
    alignas(8) char buffer[1 << 16];
  } *shared = nullptr;

  /// So that no loop fills the disk. The `error` is then `isFull`.
  static constexpr uint64_t mostBytes = uint64_t(2) << 30;
  static constexpr uint32_t isFull = EFBIG;

  std::string path;

  /// False if another has the turn. The file is open only meanwhile, as a program may close it.
  bool takeTurn() {
    file = open(path.c_str(), O_RDWR | O_CLOEXEC);
    if (file >= 0 && !flock(file, LOCK_EX | LOCK_NB) && map() && !shared->error) {
      resume();
      if (std::exchange(shared->writer, getpid()))
        notice("died", bool(shared->isAtWork));
      shared->isAtWork = false;
      return true;
    }
    close(file);
    return false;
  }

  void endTurn() {
    shared->writer = 0;
    flock(file, LOCK_UN); // A child that was forked meanwhile has the file too.
    close(file);
  }

  /// Makes a spool that no other knows of.
  bool create(std::string pattern) {
    int made = mkostemp(pattern.data(), O_CLOEXEC);
    bool hasRoom = made >= 0 && !posix_fallocate(made, 0, sizeof(Shared));
    close(made);
    path = pattern;
    return hasRoom;
  }

  /// Whether any who took a turn at it could not write on.
  bool hasError() const { return shared && shared->error; }
  bool hasFailed() const { return buffer != shared->buffer; }

  /// Empties the buffer, so that the next event needs no heap.
  void makeRoom() { flush(Text(buffer, at - buffer)), at = buffer; }

  void commit() {
    if (buffer == shared->buffer) {
      shared->counts = counts;
      shared->committed.store(position(), std::memory_order_release);
    }
  }

  /// How many bytes have been written, by all who took turns.
  uint64_t position() const {
    return shared->flushed.load(std::memory_order_relaxed) + (at - buffer);
  }

  /// What is written from here on stays within reach, unless it grows large.
  uint64_t hold() { return held = position(); }

  /// Null if it has been flushed.
  char *reach(uint64_t position) const {
    uint64_t flushed = shared->flushed.load(std::memory_order_relaxed);
    return position >= flushed && buffer == shared->buffer ? buffer + (position - flushed)
                                                           : nullptr;
  }

  /// Takes back all from a place that is within reach.
  void rewind(char *place) { at = place, commit(); }

  /// Drops what was written since the last commit.
  void rollBack() {
    shared->isAtWork = false; // If the stack has run out, that is not the probe's doing.
    if (!hasFailed())
      resume();
  }

  /// One event, with its fields in the order of trace/events.py.
  template <size_t N, typename... Fields>
  ALWAYS_INLINE void event(const char (&tag)[N], const Fields &...fields) {
    line("[", tag, fields...);
  }

  /// Something for the relay to know, and not for the trace. relay.py has their fields.
  template <size_t N, typename... Fields>
  __attribute__((noinline)) void notice(const char (&tag)[N], const Fields &...fields) {
    line("\1[", tag, fields...);
  }

private:
  template <typename... Fields>
  ALWAYS_INLINE void line(Text opening, const char *tag, const Fields &...fields) {
    size_t most = (bound(tag) + ... + bound(fields)) + 4;
    bool fits = __builtin_expect(most <= size_t(buffer + sizeof shared->buffer - at), true);
    char *to = put(put(fits ? at : beginOverflow(most), Json{opening}), tag);
    ((*to = ',', to = put(to + 1, fields)), ...);
    to = put(to, Json{"]\n"});
    fits ? void(at = to) : endOverflow(to);
  }

  void resume() {
    counts = shared->counts;
    shared->flushed = std::min<uint64_t>(shared->flushed, shared->committed);
    buffer = shared->buffer, at = buffer + (shared->committed - shared->flushed);
  }

  bool map() {
    if (!shared)
      if (void *mapped = mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
          mapped != MAP_FAILED)
        shared = static_cast<Shared *>(mapped);
    return shared;
  }

  void flush(Text text) {
    if (buffer != shared->buffer)
      return;
    if (shared->taken == shared->flushed)
      shared->base = shared->flushed.load();
    Setting<int> keeping(errno, 0);
    off_t place = sizeof(Shared) + shared->flushed - shared->base;
    for (size_t done = 0; done < text.size();) {
      ssize_t more = pwrite(file, text.data() + done, text.size() - done, place + done);
      if (more <= 0 && errno != EINTR) {
        shared->error = errno ? errno : ENOSPC;
        return discardFromNowOn();
      }
      done += std::max<ssize_t>(more, 0);
    }
    shared->flushed += text.size();
    if (shared->flushed - shared->largeBytes > mostBytes)
      shared->error = isFull, discardFromNowOn();
  }

  void discardFromNowOn() {
    spare.resize(sizeof shared->buffer);
    at = buffer = spare.data();
  }

  /// An event that may not fit in the buffer is spelled elsewhere, and flushed after it.
  __attribute__((noinline)) char *beginOverflow(size_t size) { return overflow = new char[size]; }

  __attribute__((noinline)) void endOverflow(char *end) {
    size_t size = end - overflow;
    char *kept = reach(held);
    if (!kept || kept > at || at - kept + size > sizeof shared->buffer / 2)
      kept = at;
    std::string rest(kept, at);
    if (buffer == shared->buffer) // The rest is about to move.
      shared->committed = std::min<uint64_t>(shared->committed, position() - rest.size());
    flush(Text(buffer, kept - buffer));
    at = std::copy(rest.begin(), rest.end(), buffer);
    if (size <= sizeof shared->buffer)
      at = std::copy(overflow, end, at);
    else
      shared->largeBytes += size, flush(Text(overflow, size));
    delete[] overflow;
  }

  uint64_t held = 0;
  int file = -1;
  char *buffer = nullptr, *at = nullptr, *overflow = nullptr;
  std::string spare;
};

} // namespace rewritedbg
