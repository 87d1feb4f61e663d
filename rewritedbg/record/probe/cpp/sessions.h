// Gives each pipeline a session for as long as it runs.
//
// The pipelines of all threads and processes take turns at one spool. One that finds that taken
// gets a spool of its own instead of waiting, since the tool may need them to run side by side.
#pragma once

#include "mlir/self_check.h"
#include "session.h"

#include <sys/syscall.h>

namespace rewritedbg {

class Sessions {
public:
  /// Never destroyed, as hooks run until the very end.
  static Sessions &all() {
    static Sessions *const made = new Sessions;
    return *made;
  }

  std::atomic<uint64_t> contextsDied = 0;

  /// With no options, nothing more is recorded. `unfit` hears why this build cannot be.
  void attach(Options *newOptions, void (*newUnfit)(const char *)) {
    std::lock_guard<std::mutex> held(lock);
    for (Session *each : std::exchange(sessions, {}))
      if (!each->isBusy)
        each->dropMirror(), delete each;
    options = newOptions, unfit = newUnfit, hasFailed = false;
  }

  /// A child of fork has only the thread that forked it, and must not write where its parent does.
  void forked() {
    new (&lock) std::mutex;
    for (Session *each : std::exchange(sessions, {}))
      each->isBroken = true, each->isBusy = false;
  }

  /// Null if nothing is to be recorded.
  Session *take(Op *op) {
    std::lock_guard<std::mutex> held(lock);
    // Other threads may be at work on the rest of a module.
    Op *module = syscall(SYS_gettid) == getpid() ? op->outermost() : op;
    if (!options || hasFailed || !fits(module))
      return nullptr;
    // One that knows the module can go on with its history.
    Session *taken = takeIdle([&](Session *each) { return each->mirror.top == module; });
    auto isShared = [](Session *each) { return each->isShared; };
    if (!taken && !anyOf(sessions, isShared))
      add(true);
    if (!taken)
      taken = takeIdle(isShared);
    if (!taken && (hasFailed = anyOf(sessions, [](Session *each) { return each->out.hasError(); })))
      return nullptr;
    if (!taken && !(taken = takeIdle([](Session *) { return true; })))
      taken = takeIdle([made = add(false)](Session *each) { return each == made; });
    for (Session *each : sessions) // Only one hears of its ops being freed.
      if (!each->isBusy && each->mirror.top == module)
        each->dropMirror();
    if (taken && taken->mirror.top != module)
      taken->dropMirror(), taken->mirror.top = module;
    mayKnowOps = true;
    return taken;
  }

  /// The one that recorded a module last, if it can have the turn. It waits for no lock.
  Session *resume(Op *module) {
    std::unique_lock<std::mutex> held(lock, std::try_to_lock);
    return held ? takeIdle([&](Session *each) { return each->mirror.top == module; }) : nullptr;
  }

  void giveBack(Session *session) {
    std::lock_guard<std::mutex> held(lock);
    if (std::exchange(session->isBusy, false))
      session->out.endTurn();
    hasFailed |= session->out.hasError();
    if (session->isBroken)
      eraseIf(sessions, [&](Session *each) { return each == session; });
  }

  /// To survive a crash, a pass manager may run its passes on a thread that it waits for.
  Session *awaiting(Op *op) {
    std::lock_guard<std::mutex> held(lock);
    for (Session *each : sessions)
      if (each->awaited == op)
        return each;
    for (Session *each : sessions) // Its threads were not kept in check.
      for (Op *around = op; each->isBusy && around; around = around->parent())
        each->hasStrays = each->hasStrays || each->mirror.top == around;
    return nullptr;
  }

  /// Tells the sessions that wait for their module's next pipeline of what is freed meanwhile.
  template <typename Subject>
  void freeing(Subject *subject) {
    if (!mayKnowOps.load(std::memory_order_relaxed))
      return;
    std::lock_guard<std::mutex> held(lock);
    for (Session *each : sessions)
      if (!each->isBusy && each->mirror.top)
        static_cast<void *>(each->mirror.top) == subject ? each->dropMirror()
                                                         : each->mirror.freeing(subject);
    mayKnowOps = anyOf(sessions, [](Session *each) { return each->mirror.top; });
  }

  /// Whether any session but the one in hand may know of an op.
  bool haveOthers() const { return count.load(std::memory_order_relaxed) > 1; }

private:
  /// Whether this build can be read.
  bool fits(Op *op) {
    if (fit == Unknown) {
      const char *misfit = "its ops";
      bool canTell = true;
      for (Text rest = options->needs; !rest.empty();)
        if (Text name = takeUpTo(' ', rest); !Symbol::has(name))
          return fit = Bad, unfit(("the probe cannot get at its " + std::string(name)).c_str()),
                 false;
      survives([&] {
        canTell = SelfCheck::canUse(op);
        misfit = canTell ? SelfCheck::misfit(op) : nullptr;
      });
      fit = !canTell ? Unknown : misfit ? Bad : Good;
      if (misfit)
        unfit(("it lays out " + std::string(misfit) + " in an unknown way").c_str());
    }
    return fit == Good;
  }

  Session *add(bool isShared) {
    Session *made = sessions.emplace_back(new Session(*options));
    count = sessions.size();
    if ((made->isShared = isShared))
      made->out.path = options->folder + "/events";
    else if (!made->out.create(options->folder + "/events-XXXXXX"))
      made->out.path.clear();
    return made;
  }

  template <typename Test>
  Session *takeIdle(Test isWanted) {
    for (Session *each : sessions)
      if (!each->isBusy && isWanted(each) && each->out.takeTurn())
        return each->isBusy = true, each;
    return nullptr;
  }

  std::mutex lock;
  std::vector<Session *> sessions;
  std::atomic<size_t> count = 0;
  std::atomic<bool> mayKnowOps = false;
  /// Once a spool is full or cannot be written, no other takes its place.
  bool hasFailed = false;
  Options *options = nullptr;
  void (*unfit)(const char *) = nullptr;
  enum { Unknown, Good, Bad } fit = Unknown;
};

/// Set while this thread runs a pass that is not being recorded, whose module others may be
/// editing.
inline thread_local bool isInStrayPass = false;

/// Lasts as long as a pass manager or a driver runs.
class Scope {
public:
  explicit Scope(Op *op, bool mayBegin = true) {
    if (mayBegin && !current && !rescue && !isInStrayPass) {
      guard.emplace();
      // One that is added before `main` runs from the loader's code, which cannot be unwound.
      [[maybe_unused]] static int once = atexit([] { dying(Death::Exit); });
      if ((taken = current = Sessions::all().take(op)))
        watch(taken, [&] {
          taken->innerHandler = {};
          taken->beginTurn();
          if (std::exchange(taken->filesTold, Symbol::files) != Symbol::files)
            taken->out.notice("functions", Json{quoted(Symbol::found())});
        });
    }
    if (!(recording = session()))
      return;
    watch(recording, [&] { recording->pause(); });
    before = *recording, depth = recording->steps.depth;
    base = std::exchange(recording->sites.base, nullptr);
    if (uint64_t died = Sessions::all().contextsDied; taken && died != taken->contextsDied)
      watch(taken, [&] { taken->contextsDied = died, taken->tables.forgetAddresses(); });
  }

  Scope(const Scope &) = delete;

  ~Scope() {
    if (recording && (recording->anchor != before.anchor ||
                      recording->follower != before.follower || recording->steps.depth != depth))
      watch(recording, [&] { recover(); });
    if (recording)
      recording->sites.base = base;
    if (!taken)
      return;
    watch(taken, [&] {
      taken->tables.writeResources();
      taken->mirror.made.clear();
    });
    current = nullptr;
    Sessions::all().giveBack(taken);
  }

  /// This thread's work ends here.
  static void dying(Death death) {
    if (Session *recording = session())
      return watch(recording, [&] { recording->crashed(death); });
    if (Session *idle = current || !translated ? nullptr : Sessions::all().resume(translated)) {
      watch(idle, [&] { idle->beginTurn(), idle->crashed(death); });
      Sessions::all().giveBack(idle);
    }
  }

  /// The module that this thread is translating, if any.
  static inline thread_local Op *translated = nullptr;
  /// Null if this is not recorded.
  Session *recording = nullptr;

private:
  /// The passes and the conversions in hand never ended, and the marks that they made still stand.
  void recover() {
    recording->out.event("crash", "a pass crashed, and the pass manager caught it", Ids(), false,
                         Json{"null"}, false, false, std::exchange(recording->sites.lastCrash, 0));
    static_cast<Activity &>(*recording) = before;
    recording->steps.depth = depth;
    recording->edits.clear();
    if (taken)
      taken->dropMirror();
  }

  std::optional<Guard> guard;
  Session *taken = nullptr;
  Activity before;
  const Address *base = nullptr;
  Id depth = 0;
};

} // namespace rewritedbg
