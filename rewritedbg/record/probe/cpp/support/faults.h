// The probe reads IR that a faulty pattern may have left in any state. If that makes it fault, it
// drops what it was doing, and the tool goes on. The tool's own faults reach the tool's handlers.
#pragma once

#include "../x86_64/rescue.h"
#include "containers.h"

#include <mutex>
#include <signal.h>

namespace rewritedbg {

/// Set while this thread does the probe's own work.
inline thread_local void *rescue = nullptr;

/// Returns whether the work came to its end. It needs a `Guard`.
template <typename Work>
bool survives(const Work &work) {
  Setting<void *> restoring(rescue, rescue);
  return rewritedbgTry(
      &work, [](const void *work) { (*static_cast<const Work *>(work))(); }, &rescue);
}

/// While any exists, faults come to the probe first.
class Guard {
public:
  Guard() {
    std::lock_guard<std::mutex> held(lock);
    if (!count++)
      for (int number : signals)
        if (!isOurs(number))
          takeOver(number), earliest[number] = theirs[number];
  }

  ~Guard() {
    std::lock_guard<std::mutex> held(lock);
    if (!--count)
      for (int number : signals)
        if (isOurs(number))
          sigaction(number, &earliest[number], nullptr);
  }

  /// To survive a crash, a pass manager puts handlers of its own before the guard's, and later puts
  /// back what it found. This goes before those in turn.
  class Foremost {
  public:
    Foremost() {
      std::lock_guard<std::mutex> held(lock);
      for (int number : signals)
        if (!isOurs(number))
          takeOver(number), taken.add(number);
    }

    ~Foremost() {
      std::lock_guard<std::mutex> held(lock);
      for (int number : taken)
        if (isOurs(number))
          sigaction(number, &theirs[number], nullptr), theirs[number] = earliest[number];
    }

  private:
    Few<int> taken;
  };

  /// Hears of the tool's own faults, before the tool does.
  static inline void (*onFault)() = nullptr;
  /// Says whether the probe's work is to be dropped for a signal, where it may not be a fault's.
  static inline bool (*isFatal)(siginfo_t *, void *interrupted) = nullptr;

private:
  static void takeOver(int number) {
    struct sigaction ours = {};
    ours.sa_sigaction = handle;
    ours.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(number, &ours, &theirs[number]);
  }

  static bool isOurs(int number) {
    struct sigaction now;
    return !sigaction(number, nullptr, &now) && now.sa_sigaction == handle;
  }

  static void handle(int number, siginfo_t *cause, void *interrupted) {
    if (rescue)
      return !isFatal || isFatal(cause, interrupted) ? abandon(interrupted, rescue) : void();
    if (onFault) {
      sigset_t own, blocked;
      sigemptyset(&own), sigaddset(&own, number);
      pthread_sigmask(SIG_UNBLOCK, &own, &blocked); // It may fault in its turn.
      onFault();
      pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
    }
    // An instruction that faulted does so again, so the tool's handler sees just what it would
    // have.
    sigaction(number, &theirs[number], nullptr);
    for (int each : signals) // A handler that jumps away skips the end of `Foremost`.
      if (theirs[each].sa_sigaction != earliest[each].sa_sigaction)
        sigaction(each, &theirs[each], nullptr), theirs[each] = earliest[each];
    if (cause->si_code <= 0)
      raise(number);
  }

  static constexpr int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
  static inline struct sigaction theirs[NSIG], earliest[NSIG];
  static inline std::mutex lock;
  static inline int count = 0;
};

} // namespace rewritedbg
