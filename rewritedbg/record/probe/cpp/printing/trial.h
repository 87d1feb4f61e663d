// Runs code of the tool's that the tool itself might never have run, on IR that it may not be fit
// for. The code is left at the first sign that the tool could notice: a fault, a diagnostic, a
// write to a file, the loading of a dialect, or too much time. What it had allocated is lost.
#pragma once

#include "../support/faults.h"
#include "../x86_64/diverting.h"

#include <sys/syscall.h>
#include <time.h>

namespace rewritedbg {

class Trial {
public:
  /// A thread's way out of its trial. The gate holds it, so all of a process's probes know it.
  using Exit = void (*)();
  static inline Exit *(*exitOfThread)() = nullptr;

  /// Returns whether the work came to its end.
  template <typename Work>
  static bool of(const Work &work) {
    Setting<int> keeping(errno, 0);
    Setting<Exit> trying(*exitOfThread(), [] { rewritedbgLeave(rescue); });
    Guard::isOverdue = false;
    bool hasEnded = survives([&] { timer.set(true), work(), timer.set(false); });
    if (!hasEnded)
      survives([] { timer.set(false); });
    return hasEnded;
  }

  /// Does not return if this thread is in a trial.
  static void leave() {
    if (Exit exit = exitOfThread ? *exitOfThread() : nullptr)
      exit();
  }

  static bool wasOverdue() { return Guard::isOverdue; }

  /// Call it before code is tried whose file may be new.
  static void watchNewFiles() {
    static std::mutex lock;
    std::lock_guard<std::mutex> held(lock);
    Diverter::divertWrites(leave);
  }

  /// A child of fork has none of its parent's timers.
  static void forked() { timer.id = -1; }

private:
  /// Counts the thread's own CPU time, so a busy machine does not set it off.
  struct Timer {
    static constexpr long firstNanoseconds = 200'000'000, laterNanoseconds = 1'000'000;
    int id;

    Timer() : id(-1) {}
    ~Timer() {
      if (id >= 0)
        syscall(SYS_timer_delete, id);
    }

    void set(bool isOn) {
      if (id < 0) {
        sigevent event = {};
        event.sigev_notify = SIGEV_THREAD_ID, event.sigev_signo = SIGFPE;
        event._sigev_un._tid = syscall(SYS_gettid);
        syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &id);
      }
      itimerspec times = {{0, isOn * laterNanoseconds}, {0, isOn * firstNanoseconds}};
      syscall(SYS_timer_settime, id, 0, &times, nullptr);
    }
  };

  static inline thread_local Timer timer;
};

} // namespace rewritedbg
