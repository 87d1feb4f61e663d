// Runs code of the tool's that the tool itself might never have run, on IR that it may not be fit
// for. The code is left at the first sign that the tool could notice: a fault, an exception, a
// diagnostic, a write to a file, the loading of a dialect, or a hang. What it had allocated is
// lost.
#pragma once

#include "../support/faults.h"
#include "../x86_64/diverting.h"

#include <sys/syscall.h>
#include <time.h>

// A tool that was built with a sanitizer has these.
extern "C" __attribute__((weak, visibility("default"))) void __asan_handle_no_return(),
    __lsan_disable(), __lsan_enable();

namespace rewritedbg {

class Trial {
public:
  /// A thread's way out of its trial. The gate holds it, so all of a process's probes know it.
  using Exit = void (*)();
  static inline Exit *(*exitOfThread)() = nullptr;

  /// Returns whether the work came to its end. It needs a `Guard`, and a `survives` around it.
  template <typename Work>
  static bool of(const Work &work) {
    Setting<int> keeping(errno, 0);
    Setting<Exit> trying(*exitOfThread(),
                         [] { ifThere(__asan_handle_no_return), rewritedbgLeave(rescue); });
    Guard::isFatal = isFatal;
    ifThere(__lsan_disable), timer.start();
    bool hasThrown = false, hasReturned = survives([&] {
                              try {
                                work();
                              } catch (...) {
                                hasThrown = true;
                              }
                            });
    timer.stop(), ifThere(__lsan_enable);
    return hasReturned && !hasThrown;
  }

  /// Does not return if this thread is in a trial.
  static void leave() {
    if (Exit exit = exitOfThread ? *exitOfThread() : nullptr)
      exit();
  }

  /// Of the latest trial.
  static bool hasHung() { return timer.hasHung; }

  /// Call it before code is tried whose file may be new.
  static void watchNewFiles() { Diverter::divertWrites(leave); }

  /// A child of fork has none of its parent's timers.
  static void forked() { timer.id = -1; }

private:
  /// A thread that was only kept waiting hears one tick, so a hang is told by the count of them.
  struct Timer {
    static constexpr long firstNanoseconds = 100'000'000, laterNanoseconds = 2'000'000;
    static constexpr unsigned ticksOfHang = 50;
    int id;
    unsigned ticks;
    bool hasHung;

    Timer() : id(-1) {}
    ~Timer() {
      if (id >= 0)
        syscall(SYS_timer_delete, id);
    }

    void start() {
      if (id < 0) {
        sigevent event = {};
        event.sigev_notify = SIGEV_THREAD_ID, event.sigev_signo = SIGFPE;
        event._sigev_un._tid = syscall(SYS_gettid);
        syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &id);
      }
      ticks = 0, hasHung = false;
      set({{0, laterNanoseconds}, {0, firstNanoseconds}});
    }

    void stop() { set({}); }
    void set(itimerspec times) { syscall(SYS_timer_settime, id, 0, &times, nullptr); }
  };

  static bool isFatal(siginfo_t *cause, void *interrupted) {
    if (cause->si_code == SI_TIMER) {
      // The allocator should not be left halfway, so there it waits for a better moment.
      if (++timer.ticks < Timer::ticksOfHang * (isInAllocator(interrupted) ? 4 : 1))
        return false;
      timer.ticks = 0, timer.hasHung = true;
    }
    return ifThere(__asan_handle_no_return), true;
  }

  static bool isInAllocator(void *interrupted) {
    Dl_info here, allocator;
    return dladdr(instructionOf(interrupted), &here) && dladdr((void *)malloc, &allocator) &&
           here.dli_fbase == allocator.dli_fbase;
  }

  static void ifThere(void (*function)()) {
    if (function)
      function();
  }

  static inline thread_local Timer timer;
};

} // namespace rewritedbg
