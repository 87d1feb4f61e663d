// Finds out which of a type converter's callbacks answers. Each is given a relay, for good: that
// calls it and says so, and is as safe on any thread as the callback itself.
#pragma once

#include "../mlir/driver.h"
#include "loaded_files.h"

#include <array>
#include <mutex>

namespace rewritedbg {

class Answerers {
public:
  /// The latest to answer on this thread. An outer type's answers after those inside it.
  static inline thread_local Address latest = 0;

  static void listenTo(TypeConverter &converter, const LoadedFiles &files) {
    Span<StdFunction> callbacks = converter.callbacks();
    if (callbacks.empty() || files.isProbes(callbacks[callbacks.size() - 1].invoker) ||
        anyOf(callbacks, [&](StdFunction &each) { return !isSound(each, files); }))
      return;
    static std::mutex lock;
    std::lock_guard<std::mutex> held(lock);
    static const auto relays = makeRelays(std::make_index_sequence<most>());
    for (StdFunction &each : callbacks) {
      size_t index = std::find(relayed, relayed + count, each.invoker) - relayed;
      if (index < most && !files.isProbes(each.invoker)) {
        count = std::max(count, index + 1);
        relayed[index] = each.invoker;
        __atomic_store_n(&each.invoker, Address(relays[index]), __ATOMIC_RELEASE);
      }
    }
  }

private:
  static constexpr size_t most = 256;

  /// An optional LogicalResult.
  struct Answer {
    bool converts, isGiven;
  };
  using Invoker = Answer (*)(void *, void *, void *, void *);

  static bool isSound(const StdFunction &callback, const LoadedFiles &files) {
    return files.isCode(callback.manager) && files.isCode(callback.invoker);
  }

  __attribute__((noinline)) static Answer relay(void *a, void *b, void *c, void *d, size_t index) {
    Answer answer = Invoker(relayed[index])(a, b, c, d);
    latest = answer.isGiven ? relayed[index] : 0;
    return answer;
  }

  template <size_t... indexes>
  static std::array<Invoker, most> makeRelays(std::index_sequence<indexes...>) {
    return {relayOf<indexes>...};
  }

  template <size_t index>
  static Answer relayOf(void *a, void *b, void *c, void *d) {
    return relay(a, b, c, d, index);
  }

  static inline Address relayed[most];
  static inline size_t count = 0;
};

} // namespace rewritedbg
