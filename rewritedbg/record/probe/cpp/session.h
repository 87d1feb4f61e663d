// What one thread needs to record a pipeline or a conversion, and what it is in the middle of.
#pragma once

#include "conversion/conversion.h"
#include "options.h"
#include "rewriting/rewriting.h"
#include "support/faults.h"

namespace rewritedbg {

/// What a crash or an exception that the tool survives leaves unfinished.
struct Activity {
  /// Whether what runs now is wanted in the trace.
  bool shown = true;
  /// The innermost pass or driver, if it is shown. It is one of the next two.
  Follower *follower = nullptr;
  Conversion *conversion = nullptr;
  Rewriting *rewriting = nullptr;
  /// Whether the driver in hand has called a folder, a pattern or a helper, and that has not
  /// returned.
  bool isTrying = false;
  /// Whether a plain rewriter's listener tells of its work.
  bool isListening = false;
  /// For holding rewrites back: whether one is under way, and whether this pass may do all its own.
  bool isInRewrite = false, isSpared = false;
  /// The target of a conversion that has not yet ordered its patterns.
  const ConversionTarget *starting = nullptr;
  /// The op that the innermost pass runs on.
  Op *anchor = nullptr;
};

struct Session : Trace, Activity {
  explicit Session(Options &options) : options(options) {
    shown = options.onlyPass.empty();
    mirror.onlyFunction = options.onlyFunction;
    // A debugger would stop at each fault of a printer.
    tables.declared = options.stopPattern.empty() ? &options.declared : nullptr;
    tables.spell.keepsConstants = options.keepsConstants;
  }

  Options &options;
  /// The op that a pass manager is about to run its first pass on, perhaps on another thread.
  std::atomic<Op *> awaited = nullptr;
  /// The op that an error is being made for, and where.
  Op *erring = nullptr;
  Id erringAt = 0;
  /// The first of those that passes have added, and that may still be there.
  Handler innerHandler;
  bool isVerifying = false;
  /// Set by another thread, which has found itself running a pass on this module.
  std::atomic<bool> hasStrays = false;
  uint64_t contextsDied = 0;
  unsigned filesTold = 0;
  bool isBusy = false, isShared = false, isBroken = false;
  Map<uint64_t, bool> passesSeen;
  /// For each converter and type, the callback that answered.
  Map<uint64_t, Address> answerers;
  Map<uint64_t, std::optional<bool>> disabled;
  /// How many ops the latest pass left in the op that it ran on.
  struct {
    Id op, step, count;
  } counted = {};

  bool isShowing() const { return shown && !(follower && follower->deaf); }

  void beginTurn() {
    out.notice("turn", Id(options.process));
    sites.files.tell(out);
  }

  void pause() { follower && !follower->deaf ? follower->pause() : edits.settle(); }

  /// With neither, nothing is followed.
  void follow(Rewriting *inner, Conversion *innerConversion = nullptr) {
    rewriting = inner, conversion = innerConversion;
    follower = inner ? static_cast<Follower *>(inner) : innerConversion;
    isTrying = isListening = false;
  }

  void goBackTo(const Activity &outer) {
    static_cast<Activity &>(*this) = outer;
    if (!follower)
      mirror.made.clear();
    if (rewriting)
      rewriting->resume();
  }

  bool isDisabled(const Pattern &pattern) {
    if (!options.disables)
      return false;
    auto &known = disabled[digest(pattern.name())];
    if (!known && *(known = options.isDisabled(pattern)))
      tables.pattern(pattern); // So that rewritedbg knows that the name was met.
    return *known;
  }

  void dropMirror() {
    mirror.clear();
    edits.clear();
    mirror.top = nullptr;
  }

  std::string messageOf(const Diagnostic &diagnostic) {
    return diagnostic.message([&](const Attribute *attribute) { return tables.spell(attribute); });
  }

  /// Its state cannot be trusted any more, so it ends with the last events that were whole.
  template <size_t N>
  __attribute__((noinline)) void giveUp(const char (&why)[N]) {
    isBroken = true;
    out.rollBack();
    out.notice(why);
    out.commit();
  }
};

/// Set only on a thread that records, while a pass manager or a conversion runs.
inline thread_local Session *current = nullptr;

/// Null also during the probe's own work, so that what that has MLIR do is not recorded.
inline Session *session() {
  Session *found = current;
  return found && !found->isBroken && !found->out.shared->isAtWork ? found : nullptr;
}

/// Does some of the probe's work. Everything that reads the tool's IR goes through here.
template <typename Work>
void watch(Session *session, const Work &work) {
  if (!session || session->isBroken)
    return;
  session->out.shared->isAtWork = true;
  if (!survives(work))
    session->giveUp("fault");
  else if (session->out.hasFailed())
    session->isBroken = true;
  else if (session->mirror.isWhole())
    session->out.commit();
  session->out.shared->isAtWork = false;
}

/// Lasts while a hook has called the user's code; with no `base`, while a driver's own runs.
class Calling {
public:
  Calling(Session *session, const Address *base)
      : setting(session ? session->sites.base : unused, base) {}

private:
  const Address *unused = nullptr;
  Setting<const Address *> setting;
};

/// The conversion in hand, unless its edits are not being followed.
inline Conversion *heardIn(Session *session) {
  Conversion *run = session ? session->conversion : nullptr;
  return run && !run->deaf ? run : nullptr;
}

} // namespace rewritedbg
